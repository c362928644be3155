"""The names of tables, columns and files stay names in every command."""

import csv
import json
from importlib.util import find_spec
from pathlib import Path

import pytest
from cli_support import enter_shop, files, refusal, rows, sql, succeed

from fpmsql.quoting import identifier


@pytest.fixture(autouse=True)
def shop(tmp_path, monkeypatch):
    enter_shop(tmp_path, monkeypatch)


@pytest.mark.parametrize("name", ['it\'s "x"; DROP TABLE t; --', "~[1]*?{a}", "my.Ωé.csv"])
def test_an_odd_name_goes_through_every_command(name):
    database, item, saved = f"{name}.db", f"{name} item", f"{name} rules"
    columns = ("--tid", name, "--item", item)
    with Path(f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([(name, item), (1, name), (1, "tea"), (2, name)])

    succeed("load", database, f"{name}.csv", "--table", name, *columns)
    succeed("rules --min-count 1", database, name, *columns, "--containing", name, "--into", saved)
    assert succeed("refresh", database, saved).err == f"Refreshed {saved}: 2 rows."
    succeed("recommend", database, saved, name, *columns, "--output", f"{name}.json")
    assert json.loads(Path(f"{name}.json").read_bytes())[0]["antecedent"] == [name]
    succeed("sql", database, f"FROM {identifier(name)}", "--output", f"{name}.parquet")
    assert rows("profile", f"{name}.parquet", *columns)[0]["rows"] == 3
    assert rows("itemsets --top-k 1", f"{name}.csv", *columns)[0]["items"] == [name]
    assert rows("sequences --top-k 1", database, name, *columns, "--pos", name)[0]["count"] == 2

    assert sorted(sql("SHOW TABLES", str(Path(database).absolute()))) == [(name,), (saved,)]
    made = [f"{name}.{ending}" for ending in ("csv", "db", "json", "parquet")]
    assert files() == sorted([*made, "shop.duckdb"])
    if find_spec("plotly"):
        assert succeed("report", database, saved, "-o", f"{name}.html").err == f"Wrote {name}.html."


@pytest.mark.parametrize("schema", ["shop", "memory"])
def test_a_schema_may_have_the_name_of_a_database(schema):
    sql(f"CREATE SCHEMA shop.{schema}; CREATE TABLE shop.{schema}.t AS FROM wide")
    saving = succeed(f"itemsets shop.duckdb {schema}.t --top-k 1 --into {schema}.p")
    assert saving.err == f"Saved 1 row as {schema}.p."
    assert succeed(f"refresh shop.duckdb {schema}.p").err == f"Refreshed {schema}.p: 1 row."
    Path("shop.duckdb").rename("moved.duckdb")
    succeed(f"refresh moved.duckdb {schema}.p")


def test_the_exact_spelling_of_a_table_wins():
    sql('CREATE TABLE "É" AS SELECT 1 AS tid, 1 AS item; CREATE TABLE "é" AS FROM wide')
    assert rows("profile shop.duckdb É")[0]["items"] == 1
    assert rows("profile shop.duckdb é")[0]["items"] == 40


@pytest.mark.parametrize(("name", "cause"), [("a\\b.db", "backslash"), ("\udce9.db", "UTF-8")])
def test_a_database_that_duckdb_could_not_open_is_not_made(name, cause):
    assert cause in refusal("demo", name)
    assert files() == ["shop.duckdb"]
