"""Large inputs and large results. Each case has a process of its own, so its peak is its own."""

import contextlib
import gc
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import duckdb
import pyarrow.compute as pc
import pyarrow.parquet as pq

import fpmsql
from fpmsql.data.quest import quest

from .measure import mine, print_header, print_row, resident_megabytes

BASKETS_PER_FILE = 500_000  # of 10 items
EVENTS = "SELECT {} AS tid, (hash(range) % 50)::INTEGER AS item, range AS pos FROM range({})"
ALL_BUT_ONE = "SELECT tid, item FROM range({0}) a(tid), range({0}) b(item) WHERE tid <> item"
SHORT = "fpm.sequences(t, tid, item, pos, min_count := 1, max_size := 3)"


def report() -> None:
    print_header("Case", "Input rows", "Result rows", "Seconds", "Peak MB", "Kernel bytes a row")
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder), 20)
        for files in (2, 6, 20):
            paths = [f"{folder}/{number}.parquet" for number in range(files)]
            for miner, columns in [("itemsets", "tid, item"), ("sequences", "tid, item, pos")]:
                source = f"SELECT {columns} FROM read_parquet({paths})"
                call = f"fpm.{miner}(t, {columns}, min_support := 0.001)"
                _isolated(f"{miner} at 0.1%", source, call)
        _isolated("one long sequence", EVENTS.format("1", 10**6), SHORT)
        _isolated("a million short sequences", EVENTS.format("range // 3", 3 * 10**6), SHORT)
        _isolated(
            "into a file, memory_limit 500MB",
            ALL_BUT_ONE.format(25),
            "fpm.itemsets(t, tid, item, min_count := 1, max_patterns := 1e8)",
            f"{folder}/large.duckdb",
        )


def report_endings() -> None:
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


def write_files(folder: Path, count: int) -> None:
    """Each file holds the same baskets under new ids, which keeps the result the same size."""
    table = quest(BASKETS_PER_FILE, 10, items=2000)
    for number in range(count):
        tids = pc.add(table["tid"], pc.cast(number * BASKETS_PER_FILE, "int32"))
        pq.write_table(table.set_column(0, "tid", tids), folder / f"{number}.parquet")


def _isolated(name: str, source: str, call: str, database: str = ":memory:") -> None:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        print_row(name, *process.submit(_run, source, call, database).result())


def _run(source: str, call: str, database: str) -> tuple[object, ...]:
    con = fpmsql.connect(
        database, config={} if database == ":memory:" else {"memory_limit": "500MB"}
    )
    con.execute("SET enable_progress_bar = false")
    con.execute(f"CREATE TABLE t AS FROM ({source}) LIMIT 10").execute(f"FROM {call}").fetchall()
    [(rows,)] = con.execute(f"CREATE OR REPLACE TABLE t AS {source}").fetchall()
    before = resident_megabytes()
    run = mine(con, call, "count(*)", "TABLE")
    peak = round(before + run.megabytes)
    return f"{rows:,}", f"{run.answer[0]:,}", run.seconds, peak, run.kernel_megabytes * 2**20 / rows
