"""Large inputs and large results. Each case has a process of its own, so its peak is its own."""

import tempfile
from pathlib import Path

import pyarrow.compute as pc
import pyarrow.parquet as pq

import fpmsql
from fpmsql.data.quest import quest

from .measure import in_own_process, mine, print_header, print_row, resident_megabytes

BASKETS_PER_FILE = 500_000  # of 10 items
EVENTS = "SELECT {} AS tid, (hash(range) % 50)::INTEGER AS item, range AS pos FROM range({})"
ALL_BUT_ONE = "SELECT tid, item FROM range({0}) a(tid), range({0}) b(item) WHERE tid <> item"
SHORT = "fpm.sequences(t, tid, item, pos, min_count := 1, max_size := 3)"
SEARCHES = {
    "itemsets": "fpm.itemsets(t, tid, item, min_support := 0.001)",
    "closed itemsets": "fpm.itemsets(t, tid, item, min_support := 0.001, target := 'closed')",
    "sequences": "fpm.sequences(t, tid, item, pos, min_support := 0.001)",
    "sequences, max_gap": "fpm.sequences(t, tid, item, pos, min_support := 0.001, max_gap := 3)",
}


def report() -> None:
    print_header("Case", "Input rows", "Result rows", "Seconds", "Peak MB", "Kernel bytes a row")
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder), 20)
        for files in (2, 6, 20):
            paths = [f"{folder}/{number}.parquet" for number in range(files)]
            for name, columns in [("itemsets", "tid, item"), ("sequences", "tid, item, pos")]:
                _isolated(name, f"SELECT {columns} FROM read_parquet({paths})", SEARCHES[name])
        for skew in (0, 1, 1.4):
            pq.write_table(quest(10**6, 10, 20_000, 20_000, skew=skew), path := f"{folder}/skewed")
            for name, call in SEARCHES.items():
                _isolated(f"{name}, skew {skew}", f"FROM read_parquet('{path}')", call)
        _isolated("one long sequence", EVENTS.format("1", 10**6), SHORT)
        _isolated(
            "a million short sequences, max_gap, all positions distinct",
            EVENTS.format("range // 3", 3 * 10**6),
            SEARCHES["sequences, max_gap"],
        )
        _isolated(
            "into a file, memory_limit 500MB",
            ALL_BUT_ONE.format(25),
            "fpm.itemsets(t, tid, item, min_count := 1, max_patterns := 1e8)",
            f"{folder}/large.duckdb",
        )


def write_files(folder: Path, count: int) -> None:
    """Each file holds the same baskets under new ids, which keeps the result the same size."""
    table = quest(BASKETS_PER_FILE, 10, items=2000)
    for number in range(count):
        tids = pc.add(table["tid"], pc.cast(number * BASKETS_PER_FILE, "int32"))
        pq.write_table(table.set_column(0, "tid", tids), folder / f"{number}.parquet")


def _isolated(name: str, source: str, call: str, database: str = ":memory:") -> None:
    print_row(name, *in_own_process(_run, source, call, database))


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
    seconds = min(run, mine(con, call, "count(*)", "TABLE")).seconds
    return f"{rows:,}", f"{run.answer[0]:,}", seconds, peak, run.kernel_megabytes * 2**20 / rows
