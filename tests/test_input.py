"""What may stand for src, tid and item, and what is said about mistakes."""

import duckdb
import pandas as pd
import pyarrow as pa
import pytest
from support import patterns_of, rows_of

WANTED = {("a",): 3, ("b",): 2, ("a", "b"): 2}


@pytest.fixture
def con(con):
    return con.execute("""
        CREATE TABLE t AS SELECT *, TIMESTAMP '2026-01-01' + to_hours(pos) AS ts
        FROM (VALUES (1, 'a', 1), (1, 'b', 2), (2, 'a', 1), (2, 'b', 2), (3, 'a', 1))
            v(tid, item, pos)
    """)


@pytest.mark.parametrize(
    ("setup", "arguments"),
    [
        ("CREATE VIEW v AS FROM t", "v, tid, item"),
        ("BEGIN; CREATE TEMP TABLE v AS FROM t", "v, tid, item"),
        ("CREATE SCHEMA s; CREATE TABLE s.v AS FROM t", "s.v, tid, item"),
        (
            'CREATE TABLE "a;b c" AS SELECT tid AS "x\'y", item AS "z""" FROM t',
            '\'"a;b c"\', "x\'y", "z"""',
        ),
        ("CREATE TABLE items AS SELECT tid AS item, item AS tid FROM t", "items, item, tid"),
        (
            "CREATE TABLE baskets AS SELECT tid AS weight, item AS segment FROM t",
            "baskets, weight, segment",
        ),
        ("", "t, (tid % 2, tid // 2), lower(upper(item))"),
        ("", "t, 'order ' || tid, item"),
        ("", "t, md5(tid::VARCHAR)::UUID, [item, item, NULL]"),
        (
            "CREATE TABLE v AS SELECT list(item) AS l FROM t GROUP BY tid",
            "v, row_number() OVER (), l",
        ),
        ("CREATE TABLE v AS SELECT tid, [item]::VARCHAR[1] AS l FROM t", "v, tid, l"),
    ],
)
def test_sources_and_expressions(con, setup, arguments):
    con.execute(setup or "SELECT 1")
    assert patterns_of(con, f"fpm.itemsets({arguments}, min_count := 2)") == WANTED


def test_files_frames_and_one_shot_readers(con, tmp_path):
    table = con.sql("FROM t").to_arrow_table()
    con.execute(f"COPY t TO '{tmp_path}/t.parquet'")
    con.register("frame", pd.DataFrame(table.to_pydict()))
    con.register("reader", pa.RecordBatchReader.from_batches(table.schema, table.to_batches(2)))
    for source in (f"'{tmp_path}/t.parquet'", "frame", "reader"):
        assert patterns_of(con, f"fpm.itemsets({source}, tid, item, min_count := 2)") == WANTED


def test_a_random_view_is_read_once(con):
    con.execute(
        "CREATE VIEW v AS SELECT range AS tid, 'a' AS item FROM range(9999) WHERE random() < 0.5"
    )
    for source in ("itemsets(v, tid, item, top_k := 1)", "item_counts(v, tid, item)"):
        assert rows_of(con, f"SELECT support FROM fpm.{source}") == [(1.0,)]


def test_a_named_item_that_does_not_fit_matches_nothing(con):
    for named, rows in [
        ("[2]", 2),
        ("'2'", 2),
        ("[2.0]", 2),
        ("[1.5]", 0),
        ("['x']", 0),
        ("[NULL]", 0),
    ]:
        source = f"fpm.itemsets(t, tid, pos, min_count := 1, containing := {named})"
        assert len(patterns_of(con, source)) == rows


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("itemsets(t, tid, item)", "give min_support, min_count or top_k"),
        ("itemsets(t, tid, item, min_support := 10)", "use min_count"),
        ("itemsets(t, tid, item, min_support := 0)", r"fraction in \(0, 1\]"),
        ("itemsets(t, tid, item, min_support := 'nan'::DOUBLE)", "must be a number"),
        ("itemsets(t, tid, item, min_support := 'lots')", "must be a number"),
        ("itemsets(t, tid, item, min_count := 0.5)", "use min_support"),
        ("itemsets(t, tid, item, min_count := 2.5)", "whole number"),
        ("itemsets(t, tid, item, top_k := 0)", "top_k must be"),
        ("itemsets(t, tid, item, top_k := 5, target := 'maximal')", "needs min_support"),
        ("itemsets(t, tid, item, top_k := 5, target := 'shut')", "'closed'"),
        ("itemsets(t, tid, item, top_k := 5, min_size := 3, max_size := 2)", "above max_size"),
        ("itemsets(t, tid, item, top_k := 5, algorithm := 'eclat', caching := true)", "apriori"),
        ("itemsets(t, tid, item, min_count := 1, max_patterns := 2)", "max_patterns"),
        ("itemsets(t, 'tid', item, top_k := 5)", "drop the quotes"),
        ("itemsets(t, tid, 'item', top_k := 5)", "drop the quotes"),
        ("itemsets(t, ('tid', 'pos'), item, top_k := 5)", "drop the quotes"),
        ("itemsets(t, ['tid', 'pos'], item, top_k := 5)", "drop the quotes"),
        ("itemsets_by(t, 'pos', tid, item, top_k := 5)", "drop the quotes"),
        ("item_counts(t, 'tid', item)", "drop the quotes"),
        ("itemsets(t, tid, COLUMNS('item|pos'), top_k := 5)", "several columns"),
        ("itemsets(t, COLUMNS('tid|pos'), item, top_k := 5)", "several columns"),
        ("itemsets(t, tid, {'a': item, 'b': pos}, top_k := 5)", "STRUCT"),
        ("itemsets(t, tid, [(item, pos)], top_k := 5)", "STRUCT"),
        ("itemsets(t, tid, item, top_k := 5, weight := pos)", "same on all rows"),
        ("itemsets(t, tid, item, top_k := 5, weight := nullif(tid, 1))", "never NULL"),
        ("itemsets(t, tid, item, top_k := 5, weight := tid / 2)", "whole number"),
        ("itemsets(t, tid, item, top_k := 5, weight := -tid)", "0 or more"),
        ("itemsets(t, tid, item, top_k := 5, weight := 2 ** 52)", r"2\^53"),
        ("sequences(t, tid, item, ts::VARCHAR, top_k := 5)", "not text"),
        ("sequences(t, tid, item, ts::TIME, top_k := 5)", "not TIME"),
        ("sequences(t, tid, item, ts, top_k := 5, max_gap := 5)", "must be an INTERVAL"),
        ("sequences(t, tid, item, ts, top_k := 5, max_gap := '5 days')", "not the text"),
        ("sequences(t, tid, item, pos, top_k := 5, max_gap := INTERVAL 1 DAY)", "must be a number"),
        ("sequences(t, tid, item, pos, top_k := 5, min_gap := -1)", "negative"),
        ("sequences(t, tid, item, pos, top_k := 5, target := 'generators')", "target must be"),
        ("sequences(t, tid, item, pos, top_k := 5, starts_with := ['a', 'b'])", "one item"),
        ("basket_sequences(t, tid, item, pos, top_k := 5, algorithm := 'apriori')", "prefixspan"),
        ("rules(t, tid, item, top_k := 5, min_confidence := 80)", "fraction"),
    ],
)
def test_a_mistake_gets_one_line_and_the_connection_works_on(con, call, words):
    with pytest.raises(duckdb.InvalidInputException, match=words) as error:
        con.execute(f"FROM fpm.{call}").fetchall()
    assert "\n" not in str(error.value)
    assert patterns_of(con, "fpm.itemsets(t, tid, item, min_count := 2)") == WANTED


def test_a_name_given_as_a_parameter_is_quoted_text(con):
    with pytest.raises(duckdb.InvalidInputException, match="not a column"):
        con.execute("FROM fpm.itemsets(t, ?, item, min_count := 1)", ["tid"]).fetchall()


def test_a_column_may_have_quotes_in_its_name(con):
    con.execute("""CREATE VIEW odd AS SELECT tid AS "'id'", item AS "$1" FROM t""")
    assert patterns_of(con, """fpm.itemsets(odd, "'id'", "$1", min_count := 2)""") == WANTED


def test_a_large_fraction_is_not_rounded_onto_an_item(con):
    call = "FROM fpm.itemsets(t, tid, 9007199254740993, min_count := 1, containing := [{}])"
    assert rows_of(con, call.format("9007199254740993.0"))
    assert not rows_of(con, call.format("9007199254740992.6"))


def test_counts_beyond_32_bits(con):
    source = "(t, tid, item, min_support := 0.6, weight := 10000000000)"
    assert patterns_of(con, f"fpm.itemsets{source}") == {k: n * 10**10 for k, n in WANTED.items()}
    assert rows_of(con, f"SELECT total, lift FROM fpm.rules{source}") == [(3 * 10**10, 1.0)] * 2
