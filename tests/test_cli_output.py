"""Each format holds the rows exactly, and users' text stays text."""

import csv
import io
import json
from pathlib import Path

import pytest
from cli_support import CLICKS, SALES, enter_shop, files, refusal, rows, sql, succeed

ODD = ['12" pan, steel', "Café\ncrème", "=1+1", "\x1b[2J\x9b2J\x7f", "[bold]x", ""]


@pytest.fixture(autouse=True)
def shop(tmp_path, monkeypatch):
    enter_shop(tmp_path, monkeypatch)
    sql(f"CREATE TABLE odd AS SELECT 1 AS tid, unnest('{json.dumps(ODD)}'::JSON::TEXT[]) AS item")


def read_csv(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def test_a_pipe_gets_csv_with_json_lists():
    header, *found = read_csv(succeed("itemsets shop.duckdb odd --min-count 1 --max-size 1").out)
    assert header == ["items", "size", "count", "support"]
    assert sorted(json.loads(row[0])[0] for row in found) == sorted(ODD)


def test_json_and_parquet_keep_values():
    query = "sql shop.duckdb 'SELECT item FROM odd'"
    for name in ("o.json", "o.jsonl", "o.parquet"):
        assert succeed(f"{query} --output {name}").err == f"Wrote 6 rows to {name}."
        assert sql(f"FROM '{name}'") == [(item,) for item in ODD]


@pytest.mark.parametrize("name", ["table", "csv", "json", "jsonl", "fimi", "spmf"])
def test_no_format_passes_an_escape_code(name):
    out = succeed(f"itemsets shop.duckdb odd --min-count 1 --max-size 1 --format {name}").out
    assert not {"\x1b", "\x9b", "\x7f"} & set(out)
    assert "[bold]x" in out


def test_errors_pass_no_escape_code():
    assert "\x1b" not in refusal("sql shop.duckdb", "SELECT error(chr(27) || '[2J')")


def test_no_csv_cell_is_a_formula():
    query = """SELECT '=1+1' AS "@a", ' -x' AS b, -1 AS c, -0.5 AS d, NULL AS e, '' AS e"""
    header, row = read_csv(succeed("sql :memory:", query).out)
    assert header[0] == "'@a"
    assert row == ["'=1+1", "' -x", "-1", "-0.5", "", ""]


def test_infinity_is_null_in_json():
    found = rows("sql :memory:", "SELECT 'inf'::DOUBLE AS a, ['nan'::DOUBLE, 1] AS b")
    assert found == [{"a": None, "b": [None, 1]}]


@pytest.mark.parametrize(
    ("value", "cell"),
    [
        ("[]::INT[]", "[]"),
        ("[7]", "[7]"),
        ("[7, NULL]", '"[7,null]"'),
        ("NULL::INT[]", ""),
        ("[[7], [8, 9]]", '"[[7],[8,9]]"'),
        ("[]::TEXT[]", "[]"),
        ("[NULL]::TEXT[]", "[null]"),
        ("['a']", '"[""a""]"'),
        ("['', 'é,']", '"["""",""é,""]"'),
        ("['a', NULL]", '"[""a"",null]"'),
        ("['\"', chr(9)]", r'"[""\"""",""\t""]"'),
        ("NULL::TEXT[]", ""),
        ("1 / 3", "0.3333333333333333"),
        ("1e-5", "1e-05"),
        ("1e16", "1e+16"),
        ("'inf'::DOUBLE", "inf"),
        ("NULL::DOUBLE", ""),
    ],
)
def test_csv_cells(value, cell):
    assert succeed("sql :memory:", f"SELECT {value} AS a").out == f"a\n{cell}\n"


@pytest.mark.parametrize("type", ["INTEGER", "HUGEINT"])
def test_an_integer_item_is_never_taken_for_a_marker(type):
    query = f"SELECT unnest([[-3, 4], [-1, 4], [-2]])::{type}[] AS items, 5 AS count"
    assert succeed("sql :memory: --format fimi", query).out == '-3 4 (5)\n"-1" 4 (5)\n"-2" (5)\n'


@pytest.mark.parametrize("size", [0, 1, 120_000])
def test_batches_join_up(size):
    query = f"FROM range({size}) t(n)"
    assert [row["n"] for row in rows("sql :memory:", query)] == list(range(size))
    assert succeed("sql :memory:", query).out == "".join(f"{n}\n" for n in ["n", *range(size)])


@pytest.mark.parametrize(
    ("command", "line"),
    [
        (f"itemsets {SALES} --format fimi", "bread jam (2)"),
        (f"itemsets {SALES} --format spmf", "bread jam #SUP: 2"),
        (f"sequences {CLICKS} --format fimi", "home pay (2)"),
        (f"sequences {CLICKS} --format spmf", "home -1 pay -1 #SUP: 2"),
        (f"sequences {CLICKS} --format spmf --steps", "home -1 pay -1 #SUP: 2"),
        (f"rules {SALES} --format spmf", "jam ==> bread #SUP: 2 #CONF: 1.0"),
        ("itemsets shop.duckdb odd --format fimi", r'"" "12\" pan, steel" (1)'),
    ],
)
def test_the_formats_of_other_miners(command, line):
    assert line in succeed(f"{command} --min-count 1 --max-size 2").out.splitlines()


def test_a_table_shows_the_top_rows_and_counts_the_rest():
    out = succeed(f"itemsets {SALES} --min-count 1 --format table --max-rows 2").out
    _, _, first, second, footer, *_ = out.splitlines()
    assert (first.split()[0], second.split()[0]) == ("[bread]", "[jam]")
    assert footer.startswith("5 more rows of 7")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--format parquet", "needs --output"),
        ("--output p.xlsx", "give --format"),
        ("--output nowhere/p.csv", "cannot write nowhere/p.csv"),
        ("--output shop.duckdb --format csv", "is the input"),
        ("--format csv --max-rows 3", "--max-rows"),
        ("--by store --output p.fimi", "segments"),
    ],
)
def test_impossible_output_is_refused(options, cause):
    assert cause in refusal(f"itemsets {SALES} --min-count 1 {options}")
    assert files() == ["shop.duckdb"]


def test_output_follows_a_link_and_keeps_the_files_mode():
    Path("real.csv").touch(0o600)
    Path("link.csv").symlink_to("real.csv")
    succeed("sql :memory: 'SELECT 1 AS a' --output link.csv")
    assert Path("real.csv").read_text() == "a\n1\n"
    assert Path("real.csv").stat().st_mode & 0o777 == 0o600
