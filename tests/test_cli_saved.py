"""--into, and `refresh`, which can do nothing but mine."""

import json
from pathlib import Path

import pytest
from cli_support import SALES, enter_shop, files, refusal, run, sql, succeed

from fpmsql.quoting import literal

SAVE = f"itemsets {SALES} --min-count 3 --into p"
SAVED = [(["bread"], 1, 3, 0.75)]


@pytest.fixture(autouse=True)
def shop(tmp_path, monkeypatch):
    enter_shop(tmp_path, monkeypatch)
    succeed(SAVE)


def comment():
    return json.loads(sql("SELECT comment FROM duckdb_tables() WHERE table_name = 'p'")[0][0])


def set_comment(text):
    sql(f"COMMENT ON TABLE p IS {literal(text)}")


def test_the_comment_records_the_call():
    assert comment() == {
        "format_version": 1,
        "function": "itemsets",
        "table": ["sales"],
        "columns": {"tid": ["order_id"], "item": ["product"]},
        "options": {"min_count": 3},
        "where": None,
        "rules": None,
    }


def test_into_overwrites_only_when_told_and_never_its_input():
    assert "--replace" in refusal(f"itemsets {SALES} --min-count 1 --into P")
    assert "the input" in refusal(f"itemsets {SALES} --min-count 1 --into sales --replace")
    refusal(f"itemsets {SALES} --min-count 1 --max-patterns 2 --into p --replace")
    assert sql("FROM p") == SAVED
    succeed(f"itemsets {SALES} --min-count 1 --into p --replace")
    assert len(sql("FROM p")) == 7


def test_refresh_mines_todays_data_with_the_same_call():
    succeed(
        f"{SAVE} --replace --excluding jam --where", "order_id IN (SELECT 1 UNION FROM range(6))"
    )
    before = comment()
    sql("INSERT INTO sales VALUES (5, 'x', 'tea', 1), (5, 'x', 'jam', 1), (9, 'x', 'tea', 1)")
    assert succeed("refresh shop.duckdb p").err == "Refreshed p: 2 rows."
    assert sql("SELECT items, count FROM p ORDER BY ALL") == [(["bread"], 3), (["tea"], 3)]
    assert comment() == before


@pytest.mark.parametrize("text", ["", "my notes", "[1]", "7", "{}", "[" * 5000])
def test_refresh_needs_a_recorded_call(text):
    set_comment(text)
    assert "not made by --into" in refusal("refresh shop.duckdb p")


READS = "(SELECT count(*) FROM read_text('private.txt')) = 1"


@pytest.mark.parametrize(
    ("setup", "changes", "cause"),
    [
        ("", {"format_version": 2}, "version 2"),
        ("", {"function": "help(); DROP TABLE sales; --"}, "no function"),
        ("", {"options": {"min_count := 1); DROP TABLE sales; --": 1}}, "no option"),
        ("", {"options": {"min_count": "1); DROP TABLE sales; --"}}, "must be a number"),
        ("", {"options": {"min_count": {"a": 1}}}, "not a valid call"),
        ("", {"options": 5}, "not a valid call"),
        ("", {"output": "made.csv"}, "not a valid call"),
        ("", {"columns": {"tid": ["order_id"], "item": [READS]}}, "not found"),
        ("", {"columns": {"tid": [1], "item": ["product"]}}, "not a valid call"),
        ("", {"where": "true) SELECT 1; COPY sales TO 'made.csv'; --"}, "one SQL condition"),
        ("", {"where": READS}, "only read this database"),
        ("", {"where": "EXISTS (WITH d AS (DELETE FROM sales RETURNING 1) FROM d)"}, ""),
        ("", {"where": "EXISTS (FROM enable_logging(storage_path := 'made'))"}, "locked"),
        ("", {"table": ["private.txt"]}, ""),
        (f"CREATE VIEW v AS FROM sales WHERE {READS}", {"table": ["v"]}, "only read"),
        (f"CREATE MACRO m() AS {READS}", {"where": "m()"}, "only read"),
        ("CREATE SEQUENCE s", {"where": "nextval('s') > 0"}, "read-only"),
    ],
)
def test_a_crafted_database_gets_nothing_done(setup, changes, cause):
    Path("private.txt").write_text("order_id,product\n1,secret\n")
    sql(setup or "SELECT 1")
    set_comment(json.dumps(comment() | changes))
    assert cause in refusal("refresh shop.duckdb p")
    assert sql("FROM p") == SAVED
    assert len(sql("FROM sales")) == 7
    assert files() == ["private.txt", "shop.duckdb"]


@pytest.mark.parametrize("function", ["txid_current()", "current_database()", "lower(x)", "len(x)"])
def test_a_macro_in_a_functions_place_changes_nothing(function):
    sql(f"CREATE SEQUENCE s; CREATE MACRO {function} AS nextval('s')")
    run("refresh shop.duckdb p")
    assert sql("SELECT nextval('s')") == [(1,)]
    assert sql("FROM p") == SAVED


def test_refresh_follows_a_link_and_keeps_an_enum():
    sql("CREATE TYPE food AS ENUM ('tea', 'jam', 'bread')")
    sql("ALTER TABLE sales ALTER product TYPE food")
    Path("link.duckdb").symlink_to("shop.duckdb")
    succeed("refresh link.duckdb p")
    assert sql("FROM p") == SAVED
    assert sql("SELECT typeof(items) FROM p") == [("ENUM('tea', 'jam', 'bread')[]",)]


def test_a_report_shows_the_call():
    pytest.importorskip("plotly")
    succeed("report shop.duckdb p --output p.html")
    assert "order_id" in Path("p.html").read_text("utf-8")
