"""Which items each shard owns."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ..quoting import literal
from ..udfs.jit import Array
from .pool import Pool

SHARDS_PER_THREAD = 2


class Items(NamedTuple):
    """The frequent items, rarest first."""

    codes: Array
    counts: Array
    shards: Array


def plan_shards(pool: Pool, allowed: Array, threshold: int, whole: bool) -> Items:
    """Decide the shards of the `allowed` codes, and save the plan for the workers."""
    with pool.scratch.database() as con:
        tallies = literal(pool.scratch.files("tallies"))
        con.execute(f"CREATE TABLE frequent AS FROM frequent_items({tallies}, {threshold})")
        found = con.execute(
            "SELECT code, count, rows FROM frequent ORDER BY count, code"
        ).fetchnumpy()
        codes, counts, rows = (column[np.isin(found["code"], allowed)] for column in found.values())
        shards = assign_shards(counts, rows, whole, pool.threads, pool.rows_per_task)
        con.register("owners", pa.table({"code": codes, "shard": shards.astype(np.int32)}))
        pool.scratch.save(
            con.sql("SELECT item, code, shard FROM frequent JOIN owners USING (code)"), "plan", 0
        )
    return Items(codes, counts, shards)


def assign_shards(
    counts: Array, rows: Array, whole: bool, threads: int, rows_per_task: int
) -> Array:
    """A shard for each item, so that shards get about equal work and fit a task.

    The items come rarest first. `rows` is the summed size of the baskets that hold each. A search
    scans those rows, or if they are not `whole`, the part of them that its later items make up.
    """
    later = np.cumsum(counts[::-1], dtype=np.float64)[::-1]
    work = rows * (1.0 if whole else later / later.max(initial=1))
    shards = max(SHARDS_PER_THREAD * threads, int(work.sum() // rows_per_task) + 1)
    places = (np.cumsum(work) - work / 2) * (shards / max(work.sum(), 1))
    return np.unique(places.astype(np.int64), return_inverse=True)[1]
