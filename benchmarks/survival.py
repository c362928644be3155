"""How soon an explosion is refused or a search is stopped, and what either leaves behind."""

import contextlib
import gc
import resource
import tempfile
import threading
import time

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

import fpmsql

from .measure import in_own_process, print_header, print_row, resident_megabytes
from .scale import ALL_BUT_ONE
from .workloads import DATASETS, load

CAP_BYTES, PATIENCE_SECONDS = 2 << 30, 15
EXPLOSIONS = [
    "itemsets(t, tid, item",
    "itemsets(t, tid, item, target := 'closed'",
    "itemsets(t, tid, item, target := 'generators'",
    "itemsets(t, tid, item, algorithm := 'apriori'",
    "itemsets(t, tid, item, algorithm := 'apriori', target := 'closed'",
    "rules(t, tid, item, min_confidence := 0.9",
    "sequences(t, tid, item, pos",
    "sequences(t, tid, item, pos, algorithm := 'apriori'",
    "sequences(t, tid, item, pos, target := 'closed'",
    "sequences(t, tid, item, pos, max_gap := 5",
    "basket_sequences(t, tid, item, pos // 3",
    "sequence_rules(t, tid, item, pos, min_confidence := 0.9",
]


def report() -> None:
    _explosions()
    _endings()


def _explosions() -> None:
    tables = {"one basket of 30": pa.table({"tid": [1] * 30, "item": range(30), "pos": range(30)})}
    tables |= {"connect": load("connect")} if DATASETS else {}
    print_header("At 1%, under a cap of 2 GB", *tables)
    with tempfile.TemporaryDirectory() as folder:
        for name, table in tables.items():
            pq.write_table(table, f"{folder}/{name}")
        for call in EXPLOSIONS:
            outcomes = (in_own_process(_explode, f"{folder}/{name}", call) for name in tables)
            print_row(f"{call})", *outcomes)


def _explode(path: str, call: str) -> str:
    resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))
    statement = f"CREATE OR REPLACE TABLE result AS FROM fpm.{call}, min_support := 0.01)"
    con = fpmsql.connect().execute("SET enable_progress_bar = false")
    con.execute("CREATE TABLE t AS FROM read_parquet(?) LIMIT 5", [path]).execute(statement)
    con.execute("CREATE OR REPLACE TABLE t AS FROM read_parquet(?)", [path])
    timer, start = threading.Timer(PATIENCE_SECONDS, con.interrupt), time.perf_counter()
    timer.start()
    try:
        outcome = f"result of {con.execute(statement).fetchall()[0][0]:,}"
    except duckdb.InvalidInputException:
        outcome = "advice"
    except duckdb.InterruptException:
        outcome = "still searching"
    timer.cancel()
    return f"{outcome}, {time.perf_counter() - start:.1f} s"


def _endings() -> None:
    """How soon a search ends, and whether a thousand that are cut short leave anything behind."""
    con = fpmsql.connect().execute(f"CREATE TABLE t AS {ALL_BUT_ONE.format(60)}")
    endless = "fpm.itemsets(t, tid, item, min_count := 1, max_patterns := 1e18, target := 'closed')"
    delays, sizes = [], []
    for number in range(1001):
        with con.cursor() as cursor, contextlib.suppress(duckdb.Error):
            if number % 3 == 0:
                cursor.execute(f"FROM {endless} LIMIT 1").fetchall()
            elif number % 3 == 1:
                cursor.execute(
                    f"SELECT max(if(size > 1, error('enough'), 0)) FROM {endless}"
                ).fetchall()
            else:
                threading.Timer(0.06, cursor.interrupt).start()
                start = time.perf_counter()
                try:
                    cursor.execute(f"SELECT count(*) FROM {endless}").fetchall()
                finally:
                    delays.append(time.perf_counter() - start - 0.06)
        if number in (100, 1000):
            time.sleep(1)  # for the last search's threads to end
            gc.collect()
            sizes.append(round(resident_megabytes()))
    print_header(
        "Queries cut short", "MB after 100", "MB after 1,000", "Longest wait for an interrupt, s"
    )
    print_row("LIMIT, error and interrupt in turn", *sizes, max(delays))
