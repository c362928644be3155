"""From Parquet files to buckets of whole baskets, whatever files a basket's rows are in.

Workers stream the files into runs that are sorted by slot, a hash of the basket's id. Only then is
the data's true size known, and each bucket is given a range of slots.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ..arrays import from_numpy, to_numpy
from ..calls import Call
from ..connection import read_sql, register
from ..quoting import literal
from ..request import GAPS
from .pool import HEADROOM, Pool
from .scratch import Scratch

ROLES = ("segment", "tid", "item", "pos", "weight")
SLOTS = 1 << 16
ROWS_PER_BATCH = 1 << 13
MOST_ROWS_PER_READ = 1 << 25  # which bounds the work that is lost with a worker
RUN_SHARE = 1 / 8  # of a task's memory; sorting copies a run twice
# What the SQL steps need for a bucket: this much a row, and this many copies of its columns.
BYTES_PER_ROW, COPIES = 80, 4
BYTES_PER_GAP = 60  # a row, for the reach of its position under one gap limit


class Run(NamedTuple):
    path: Path
    rows: int
    size: int


def write_runs(pool: Pool, path: str, call: Call, columns: list[str]) -> tuple[list[Run], int]:
    """The runs of files that have these `columns`, and the number of rows left out."""
    path = path if "://" in path else str(Path(path).expanduser().absolute())
    with pool.scratch.database() as con:
        files = con.execute("FROM file_sizes(?)", [path]).fetchall()
    share = math.ceil(sum(rows for _, rows in files) / pool.threads)
    step = min(max(share, 1), MOST_ROWS_PER_READ)
    if "file_row_number" in map(str.lower, columns):  # it hides the number that files are cut by
        parts = [f"whole_file({literal(path)}, {literal(file)})" for file, _ in files]
    else:
        parts = [
            f"part_of_file({literal(path)}, {literal(file)}, {first}, {first + step})"
            for file, rows in files
            for first in range(0, rows, step)
        ]
    reading = replace(call, table=["part"])
    written = pool.finish(_write_runs, [(part, reading) for part in parts])
    return [run for runs, _ in written for run in runs], sum(skipped for _, skipped in written)


def bucket_slots(pool: Pool, runs: list[Run], call: Call) -> list[range]:
    gaps = sum(call.options.get(gap) is not None for gap in GAPS)
    needed = sum(_memory_for(run.rows, run.size) + gaps * BYTES_PER_GAP * run.rows for run in runs)
    count = min(math.ceil(needed / pool.task_bytes / pool.threads) * pool.threads, SLOTS)
    return [range(SLOTS * n // count, SLOTS * (n + 1) // count) for n in range(count)]


def read_bucket(scratch: Scratch, runs: list[Path], slots: range) -> pa.Table:
    """Raises MemoryError before it has read much more than was planned, as for a vast basket."""
    parts, needed = [], 0
    for path in runs:
        with pa.memory_map(str(path)) as file:
            run = pa.ipc.open_file(file).get_batch(0)
            bounds = np.array([slots.start, slots.stop], np.int32)
            start, stop = np.searchsorted(to_numpy(run["slot"]), bounds).tolist()
            part = run.slice(start, stop - start).drop_columns("slot")
            needed += _memory_for(len(part), part.nbytes)
            if needed > HEADROOM * scratch.memory_limit:
                raise MemoryError
            parts.append(pa.concat_batches([part]))  # a copy, so that the file can be closed
    return pa.Table.from_batches(parts)


def _memory_for(rows: int, size: int) -> int:
    return BYTES_PER_ROW * rows + COPIES * size


def _write_runs(scratch: Scratch, part: str, call: Call) -> tuple[list[Run], int]:
    roles = ", ".join(call.expression(r) if r in call.columns else "fpm._absent()" for r in ROLES)
    with scratch.database() as con:
        register(con).execute(read_sql("cluster_entries"))
        con.execute(f"CREATE VIEW part AS FROM {part}")
        con.execute(f"CREATE VIEW chosen AS {call.source()}")
        [(skipped,)] = con.execute(f"FROM skipped_rows(chosen, {roles})").fetchall()
        entries = con.sql(f"FROM slotted_entries(chosen, {roles}, {SLOTS})")
        batches = entries.select("slot", *call.columns).to_arrow_reader(ROWS_PER_BATCH)
        groups = _gathered(batches, RUN_SHARE * scratch.memory_limit)
        return [_write_run(scratch, group) for group in groups], skipped


def _gathered(batches: Iterable[pa.RecordBatch], size: float) -> Iterator[list[pa.RecordBatch]]:
    group, filled = [], 0
    for batch in batches:
        group.append(batch)
        filled += batch.nbytes
        if filled >= min(size, 1 << 30):  # Arrow's text offsets have 32 bits
            yield group
            group, filled = [], 0
    if filled:
        yield group


def _write_run(scratch: Scratch, batches: list[pa.RecordBatch]) -> Run:
    run, path = pa.concat_batches(batches), scratch.new_path("run")
    batches.clear()
    run = run.take(from_numpy(np.argsort(to_numpy(run["slot"], np.uint16), kind="stable")))
    with pa.ipc.new_file(str(path), run.schema) as file:
        file.write_batch(run)
    return Run(path, len(run), run.nbytes)
