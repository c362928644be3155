"""The same baskets as users have them: other types, orders, layouts and sizes."""

import tempfile
from functools import partial

import duckdb

from fpmsql.data.quest import quest

from .measure import best, connect, mine, print_header, print_row, timed
from .workloads import Workload, load

SEARCH = Workload("quest-sparse", "itemsets", "all", 40)
OUTPUT = Workload("quest-dense", "itemsets", "all", 3200, "output")
KINDS = {
    "shuffled rows": "SELECT tid, item FROM t ORDER BY hash(tid, item)",
    "a list column": "SELECT tid, list(item) AS item FROM t GROUP BY tid",
    "BIGINT ids and items": "SELECT tid * 1000003::BIGINT AS tid, item::BIGINT AS item FROM t",
    "text items": "SELECT tid, 'product ' || item AS item FROM t",
    "UUID items": "SELECT tid, md5(item::TEXT)::UUID AS item FROM t",
    "text ids": "SELECT 'order ' || tid AS tid, item FROM t",
    "UUID ids": "SELECT md5(tid::TEXT)::UUID AS tid, item FROM t",
    "two-column ids": "SELECT (tid % 100, tid // 100) AS tid, item FROM t",
}
CALLS = {
    "itemsets": "fpm.itemsets(t, tid, item, min_support := 0.1)",
    "rules": "fpm.rules(t, tid, item, min_support := 0.1)",
    "sequences": "fpm.sequences(t, tid, item, pos, min_support := 0.1)",
    "pair_counts": "fpm.pair_counts(t, tid, item, min_support := 0.1)",
    "item_counts": "fpm.item_counts(t, tid, item, min_support := 0.1)",
}


def report() -> None:
    for workload in (SEARCH, OUTPUT):
        print_header(workload.name, "Seconds", "Reading and storing", "Beyond that, to integers")
        with connect(load(workload.data)) as con:
            _kinds(con, workload)
    print_header("Milliseconds by input rows", *CALLS)
    for baskets in (10, 100, 10_000):
        with connect(quest(baskets, 10, items=50, patterns=30)) as con:
            runs = [best(partial(mine, con, call), repeats=15) for call in CALLS.values()]
            print_row(f"about {10 * baskets:,}", *(round(1000 * run.seconds) for run in runs))


def _kinds(con: duckdb.DuckDBPyConnection, workload: Workload) -> None:
    whole, plain = _with_plain_cost(con, workload, "t")
    print_row("sorted integers", whole, plain, 1.0)

    def compare(name: str, source: str) -> None:
        seconds, own = _with_plain_cost(con, workload, source)
        print_row(name, seconds, own, (seconds - own + plain) / whole)

    for name, query in KINDS.items():
        con.execute(f"CREATE OR REPLACE TABLE other AS {query}")
        compare(name, "other")
    with tempfile.TemporaryDirectory() as folder:
        con.table("t").write_parquet(f"{folder}/t.parquet")
        compare("a Parquet file", f"'{folder}/t.parquet'")


def _with_plain_cost(
    con: duckdb.DuckDBPyConnection, workload: Workload, source: str
) -> tuple[float, float]:
    """The call's time, and DuckDB's own to read the input and, on one thread, store the rows."""
    call = workload.call(columns=f"{source}, tid, item")
    whole = best(partial(mine, con, call), repeats=4).seconds
    con.execute(f"CREATE OR REPLACE TABLE found AS FROM {call}")
    reading = partial(con.execute, f"SELECT max(hash(tid, item)) FROM {source}")
    plain = best(partial(timed, reading)).seconds
    con.execute("SET threads = 1")
    plain += best(partial(mine, con, "found")).seconds
    con.execute("RESET threads")
    return whole, plain
