"""The worked examples of cases.toml, and the published answers for public data sets."""

import csv
import re
import tomllib
from pathlib import Path

import duckdb
import pytest
from support import frozen, rows_of

from fpmsql.loading import FileOptions, load

GROUPS = tomllib.loads((Path(__file__).parent / "cases.toml").read_text())
CASES = [case for group in GROUPS.values() for case in group]


def transactions(text):
    parts = [re.fullmatch(r"(?:(\d+)\*)?(.*)", part.strip()) for part in text.split("|")]
    return enumerate(part[2].strip() for part in parts for _ in range(int(part[1] or 1)))


def events(text):
    for sid, sequence in transactions(text):
        for place, step in enumerate(re.finditer(r"(?:\((.*?)\)|([\w-]+))(?:@(\d+))?", sequence)):
            for item in (step[1] or step[2]).split():
                yield sid, None if item == "-" else item, int(step[3] or place)


def as_text(value, depth=0):
    if isinstance(value, tuple):
        joined = (":" if depth == 0 else " ").join(as_text(part, depth + 1) for part in value)
        return f"({joined})" if depth > 1 else joined
    return f"{value:.6g}" if isinstance(value, float) else str(value)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(con, case):
    for kind, key in [("baskets", "tid"), ("events", "sid")]:
        if kind in case:
            con.execute(f"CREATE TABLE t ({key} INTEGER, item VARCHAR, pos INTEGER)")
            con.executemany("INSERT INTO t VALUES (?, ?, ?)", list(events(case[kind])))
    con.execute(case.get("setup", "SELECT 1"))
    if "error" in case:
        with pytest.raises(duckdb.InvalidInputException, match=case["error"]):
            con.execute(case["query"]).fetchall()
    else:
        rows = map(frozen, con.execute(case["query"]).fetchall())
        assert sorted(map(as_text, rows)) == sorted(case["rows"])


def test_reference_workloads(con, datasets):
    with (datasets / "workloads.csv").open() as file:
        for row in csv.DictReader(file):
            load(con, str(datasets / row["file"]), "t", FileOptions("fimi"), replace=True)
            arguments = {
                "itemsets": f"target := '{row['option']}'",
                "sequences": f"pos, target := '{row['option']}'",
                "rules": f"min_confidence := {row['option']}",
            }[row["function"]]
            source = (
                f"fpm.{row['function']}(t, tid, item, {arguments}, min_count := {row['min_count']})"
            )
            wanted = int(row["rows"]), int(row["sum_of_counts"])
            assert rows_of(con, f"SELECT count(*), sum(count) FROM {source}") == [wanted], row


def test_published_rules_of_groceries(con, datasets):
    load(con, str(datasets / "groceries.csv"), "t", FileOptions("baskets"))
    for support, confidence, rules in [(0.001, 0.5, 5668), (0.006, 0.25, 463), (0.001, 0.8, 410)]:
        source = (
            f"fpm.rules(t, tid, item, min_support := {support}, min_confidence := {confidence})"
        )
        assert con.execute(f"CREATE OR REPLACE TABLE r AS FROM {source}").fetchall() == [(rules,)]
    assert rows_of(con, "SELECT count(*) FROM fpm.non_redundant(r)") == [(410 - 18,)]
