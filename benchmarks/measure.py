"""One timed run: of a SQL statement, or of any function."""

import gc
import re
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import duckdb
import pyarrow as pa

import fpmsql
from fpmsql.mining import dispatch
from fpmsql.udfs.memory import Memory


class Run(NamedTuple):
    seconds: float
    megabytes: float  # how far the process's resident memory rose; Linux only
    answer: Any
    kernel_seconds: float = 0  # the part after SQL has built the TIDMap
    kernel_megabytes: float = 0  # the peak of our own arrays


def timed(work: Callable[[], Any], summarise: Callable[[Any], Any] = lambda result: result) -> Run:
    gc.collect()
    gc.disable()  # it would dominate the peers that return Python objects
    before = _reset_peak()
    start = time.perf_counter()
    try:
        result = work()
    finally:
        seconds = time.perf_counter() - start
        gc.enable()
    return Run(seconds, _status("VmHWM") - before, summarise(result))


def connect(table: pa.Table, threads: int | None = None) -> duckdb.DuckDBPyConnection:
    """A connection that holds `table` as the DuckDB table t."""
    con = fpmsql.connect(config={"threads": threads} if threads else {})
    con.execute("SET enable_progress_bar = false").from_arrow(table).create("t")
    return con


def mine(
    con: duckdb.DuckDBPyConnection,
    source: str,
    summary: str = "count(*), sum(count)",
    kind: str = "TEMP TABLE",
) -> Run:
    """The whole statement, into a table, with nothing kept from an earlier run."""
    run_job, job_seconds = dispatch.run, [0.0]
    budgets = [Memory(0)]

    def watched_memory(limit: int) -> Memory:
        budgets.append(Memory(limit))
        return budgets[-1]

    def timed_job(*arguments: Any) -> Iterator[Any]:
        start = time.perf_counter()
        yield from run_job(*arguments)
        job_seconds.append(time.perf_counter() - start)

    with mock.patch.multiple(dispatch, run=timed_job, Memory=watched_memory):
        run = timed(
            lambda: con.execute(f"CREATE {kind} result AS FROM {source}"),
            lambda _: con.execute(f"SELECT {summary} FROM result").fetchone(),
        )
    con.execute("DROP TABLE result")
    return run._replace(kernel_seconds=sum(job_seconds), kernel_megabytes=budgets[-1].peak / 2**20)


def best(run: Callable[[], Run], repeats: int = 3, enough_seconds: float = 10) -> Run:
    """The fastest of a few runs. A long run is steady enough to stand alone."""
    runs = [run()]
    while len(runs) < repeats and (len(runs) < 2 or runs[-1].seconds < enough_seconds):
        runs.append(run())
    return min(runs)


def in_own_process(work: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def print_row(*cells: object) -> None:
    """A row of a Markdown table."""
    shown = (f"{cell:,.3g}" if isinstance(cell, float) and cell < 1000 else cell for cell in cells)
    print(
        "|",
        " | ".join(f"{c:,.0f}" if isinstance(c, float) else str(c) for c in shown),
        "|",
        flush=True,
    )


def print_header(*names: str) -> None:
    print()
    print_row(*names)
    print_row("---", *["--:"] * (len(names) - 1))


def resident_megabytes() -> float:
    return _status("VmRSS")


def _reset_peak() -> float:
    if Path("/proc/self/clear_refs").exists():
        Path("/proc/self/clear_refs").write_text("5")
    return resident_megabytes()


def _status(name: str) -> float:
    status = Path("/proc/self/status")
    found = status.exists() and re.search(rf"{name}:\s*(\d+)", status.read_text())
    return int(found[1]) / 1024 if found else float("nan")
