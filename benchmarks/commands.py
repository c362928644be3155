"""The command line, from start to finish: compiling, starting, writing and loading."""

import contextlib
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import duckdb

from fpmsql.loading import FileOptions, load

from . import workloads
from .measure import best, print_header, print_row, timed


def report() -> None:
    print_header("Command", "Seconds", "Against", "Seconds")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("small.csv").write_text("tid,item\n1,tea\n1,jam\n2,tea\n")
        Path("one.dat").write_text(" ".join(map(str, range(22))) + "\n")
        print_row("demo, the first ever", run_command("demo", 1, NUMBA_CACHE_DIR=folder), "", "")
        for command in [
            "--help",
            "rules small.csv --tid tid --min-count 1",
            "itemsets one.dat --min-count 1",  # 4,194,303 rows
            "itemsets one.dat --min-count 1 --output all.parquet",
        ]:
            print_row(command, run_command(command, 3), "", "")
        _loading()


def run_command(command: str, repeats: int, **environment: str) -> float:
    arguments = [sys.executable, "-m", "fpmsql", *command.split()]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}

    def run() -> None:
        subprocess.run(arguments, check=True, env=os.environ | environment, **quiet)

    return best(lambda: timed(run), repeats).seconds


def _loading() -> None:
    """Against DuckDB's reader making a table of the same fields, a column for each."""
    baskets = workloads.as_lists(workloads.load("quest-sparse"))
    width = max(map(len, baskets))
    for layout, mark, kind in [("fimi", " ", "INTEGER"), ("baskets", ",", "VARCHAR")]:
        Path("file").write_text("".join(mark.join(map(str, row)) + "\n" for row in baskets))
        columns = {f"c{number}": kind for number in range(width)}
        reader = f"'file', delim = '{mark}', columns = {columns}, null_padding = true"
        plain = f"CREATE OR REPLACE TABLE t AS FROM read_csv({reader}, auto_detect = false)"
        con = duckdb.connect()
        ours = best(
            partial(timed, partial(load, con, "file", "t", FileOptions(layout), replace=True))
        )
        theirs = best(partial(timed, partial(con.execute, plain)))
        print_row(f"loading 300,000 lines as {layout}", ours.seconds, "read_csv", theirs.seconds)
