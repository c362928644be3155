"""Registering, and calls in all the places where SQL allows them."""

from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest
from support import rows_of

import fpmsql
from fpmsql.data.shop import create_shop

TABLE = """
    CREATE TABLE t AS
    SELECT range // 6 AS tid, chr(97 + (hash(range) % 7)::INTEGER) AS item, range % 5 AS pos
    FROM range(600)
"""
MINERS = [
    "fpm.itemsets(t, tid, item, min_support := 0.07)",
    "fpm.itemsets(t, tid, item, top_k := 9, algorithm := 'apriori', target := 'closed')",
    "fpm.rules(t, tid, item, top_k := 30, min_lift := 1)",
    "fpm.sequences(t, tid, item, pos, min_support := 0.05, min_gap := 2, pairs := 'sql')",
    "fpm.tidmap(t, tid, item)",
    "fpm.measures(r)",
    "fpm.non_redundant(r)",
    "fpm.recommend(r, t, tid, item, k := 2)",
    "fpm.sequence_matches(r, antecedent, t, tid, item, pos, max_gap := 2)",
]


def everything(con):
    return [rows_of(con, f"WITH r AS (FROM {MINERS[2]}) FROM {miner}") for miner in MINERS]


def test_registering_writes_nothing_and_works_read_only(tmp_path):
    path = tmp_path / "shop.duckdb"
    duckdb.connect(path).execute(TABLE).close()
    before = path.read_bytes()
    for read_only in (False, True):
        with fpmsql.connect(path, read_only) as con:
            assert rows_of(con, f"FROM {MINERS[0]}")
    assert path.read_bytes() == before


@pytest.mark.parametrize("ending", ["COMMIT", "ROLLBACK; " + TABLE])
def test_registering_twice_inside_a_transaction(ending):
    con = duckdb.connect().begin().execute(TABLE)
    wanted = everything(fpmsql.register(fpmsql.register(con)))
    assert everything(con.execute(ending)) == everything(con.cursor()) == wanted


@pytest.mark.parametrize("taken", ["CREATE SCHEMA FPM", "ATTACH ':memory:' AS fpm"])
def test_a_users_own_fpm(taken):
    con = duckdb.connect().execute(taken).execute(TABLE)
    with pytest.raises(fpmsql.MiningError, match="catalog="):
        fpmsql.register(con)
    for catalog in ("mining", "other"):
        fpmsql.register(con, catalog=catalog)
        assert rows_of(con, f"FROM {catalog}.itemsets(t, tid, item, top_k := 1)")
        assert rows_of(con, f"FROM {catalog}.help()")[0][0] == f"{catalog}.basket_sequences"


def test_help_lists_every_function_with_an_example_that_runs(con):
    create_shop(con)
    public = """
        SELECT 'fpm.' || function_name FROM duckdb_functions()
        WHERE database_name = 'fpm' AND NOT starts_with(function_name, '_')
    """
    assert rows_of(con, "SELECT function FROM fpm.help()") == rows_of(con, public)
    for (example,) in rows_of(con, "SELECT example FROM fpm.help()"):
        assert con.execute(example).fetchone(), example


@pytest.mark.parametrize(
    "setting",
    [
        "default_order = 'DESC'",
        "default_null_order = 'NULLS FIRST'",
        "integer_division = true",
        "default_collation = 'nocase'",
        "ieee_floating_point_ops = false",
        "preserve_insertion_order = false",
        "arrow_large_buffer_size = true",
        "arrow_output_version = '1.4'; SET arrow_output_list_view = true",
        "arrow_output_version = '1.4'; SET produce_arrow_string_view = true",
        "arrow_lossless_conversion = true",
        "memory_limit = -1",
        "threads = 1",
    ],
)
def test_settings_change_nothing(con, setting):
    wanted = everything(con.execute(TABLE))
    assert everything(con.execute(f"SET {setting}")) == wanted


def test_items_follow_their_collation(con):
    con.execute("CREATE TABLE t (tid INT, item VARCHAR COLLATE nocase)")
    con.execute("INSERT INTO t VALUES (1, 'a'), (1, 'B'), (2, 'A'), (2, 'b'), (2, 'B')")
    source = "fpm.itemsets(t, tid, item, min_count := 2, containing := 'b')"
    found = f"SELECT lower(items::VARCHAR), count FROM {source}"
    assert rows_of(con, found) == [("[a, b]", 2), ("[b]", 2)]


def test_eight_threads_on_cursors_of_one_connection(con):
    wanted = everything(con.execute(TABLE))
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(everything, [con.cursor() for _ in range(8)])) == [wanted] * 8


def test_two_calls_in_one_statement(con):
    joined = f"SELECT a.* FROM {MINERS[0]} a JOIN {MINERS[1]} b USING (items, count)"
    assert rows_of(con.execute(TABLE), joined) == rows_of(con, f"FROM {MINERS[1]}")


@pytest.mark.parametrize(
    "call",
    [
        "itemsets(t, tid, item, min_count := {}",
        "rules(t, tid, item, min_count := {}",
        "sequences(t, tid, item, pos, min_count := {}",
        "itemsets(t, tid, item, min_count := 9, containing := [chr(97 + {} % 4)]",
        "itemsets(t, tid, item, min_count := 9, pairs := if({} > 9, 'sql', 'kernel')",
        "sequences(t, tid, item, pos, min_count := 9, max_gap := {} // 9",
        "itemsets(t, tid, item, min_support := {} / 600, top_k := 7",
        "rules(t, tid, item, min_support := 0.1, weight := tid % {}",
        "itemsets_by(t, tid % {}, tid, item, top_k := 2",
    ],
)
def test_lateral_and_prepared_calls(con, call):
    def given(value):
        return f"fpm.{call.format(value)})"

    con.execute(TABLE).execute(f"PREPARE p AS SELECT $1, * FROM {given('$1')}")
    values = (9, 20, 20, 500)
    wanted = sorted(row for n in values for row in rows_of(con, f"SELECT {n}, * FROM {given(n)}"))
    assert wanted
    assert sorted(row for n in values for row in rows_of(con, f"EXECUTE p({n})")) == wanted
    assert rows_of(con, f"FROM unnest({list(values)}) v(n), {given('n')}") == wanted


@pytest.mark.parametrize(
    "call",
    [
        "itemsets(part, tid, item, min_support := 0.2)",
        "rules(part, tid::VARCHAR, item, min_support := 0.2, algorithm := 'apriori')",
        "sequences(part, tid, item, pos, min_support := 0.2, max_gap := 2)",
        "basket_sequences(part, tid, item, pos // 2, top_k := 9)",
        "pair_counts(part, tid, item, min_support := 0.2)",
        "matches(known, antecedent, part, tid, item)",
        "recount(known, antecedent, part, tid, item)",
        "sequence_matches(known, antecedent, part, tid, item, pos)",
        "recommend(known, part, tid, item)",
    ],
)
def test_lateral_calls_on_different_rows(con, call):
    def on(value):
        return f"(WITH part AS (FROM t WHERE tid % 7 < {value}) FROM fpm.{call})"

    con.execute(TABLE).execute("CREATE TABLE known AS FROM fpm.rules(t, tid, item, top_k := 30)")
    values = (1, 2, 2, 5)
    wanted = sorted(row for n in values for row in rows_of(con, f"SELECT {n}, * FROM {on(n)}"))
    assert wanted
    assert rows_of(con, f"FROM unnest({list(values)}) v(n), {on('n')}") == wanted


def test_registering_runs_no_macro_of_the_database(tmp_path):
    with duckdb.connect(tmp_path / "strange.duckdb") as plain:
        plain.execute("CREATE MACRO txid_current() AS error('ran')")
        plain.execute("CREATE MACRO lower(text) AS error('ran')")
        plain.execute("CREATE MACRO duckdb_schemas() AS TABLE SELECT error('ran')")
    with fpmsql.connect(tmp_path / "strange.duckdb") as con:
        assert rows_of(con, "SELECT fpm._support(1, 2)") == [(0.5,)]
