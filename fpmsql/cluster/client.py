"""The client's part: plans the stages, and turns the shards' patterns into the call's rows."""

import logging
import math
import uuid
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

import duckdb
from distributed import Client

from ..arguments import GapOptions, TrieOptions
from ..calls import Call
from ..connection import read_sql
from ..errors import MiningError
from ..mining import takeover
from ..mining.dispatch import mine
from ..mining.engine import LocalEngine
from ..quoting import literal
from ..udfs.jit import Array
from . import tasks
from .engine import ClusterEngine
from .plan import plan_shards
from .pool import Pool, open_pool

WORKER_OPTIONS = {
    "algorithm",
    "pairs",
    "routing",
    *TrieOptions.__optional_keys__,
    *GapOptions.__optional_keys__,
}

log = logging.getLogger("fpmsql.cluster")


def mine_on_cluster(
    con: duckdb.DuckDBPyConnection, client: Client, path: str, call: Call, catalog: str = "fpm"
) -> duckdb.DuckDBPyRelation:
    """The finished rows of `call`, whose table is a view of the Parquet files at `path`."""
    if "segment" in call.columns:
        raise MiningError("a cluster does not mine per segment: mine each segment's rows in turn")
    table = f"mined_{uuid.uuid4().hex}"
    replace(call, where="false").run(con, catalog).fetchall()  # a bad option fails here, at once
    with open_pool(client) as pool:
        buckets = _count_items(pool, path, call)
        # One basket of all the items, weighing the total, gives the call its thresholds and codes.
        summary = read_sql("cluster_summary").format(tallies=literal(pool.scratch.files("tallies")))
        columns = {role: [role] for role in (*call.columns, "weight")}
        local = Call(call.function, ["summary"], columns, {**call.options, "pairs": "kernel"})
        with takeover.of(con, partial(_mine, pool, call, buckets), catalog):
            con.execute(
                f"CREATE TEMP TABLE {table} AS WITH summary AS ({summary}) {local.sql(catalog)}"
            )
    return con.table(table)


def _count_items(pool: Pool, path: str, call: Call) -> int:
    """Group the rows into buckets and count each one's items. Return the number of buckets."""
    with pool.scratch.database() as con:
        files = con.execute(f"FROM file_sizes({literal(path)})").fetchall()
    rows = sum(size for _, size in files)
    size = max(min(pool.rows_per_task, math.ceil(rows / pool.threads)), 1)
    buckets = max(math.ceil(rows / size), 1)
    parts = [
        tasks.Partition(file if "://" in file else str(Path(file).absolute()), start, start + size)
        for file, file_rows in files
        for start in range(0, max(file_rows, 1), size)
    ]
    reading = replace(call, table=["part"])
    pool.finish(
        tasks.partition, [(number, part, reading, buckets) for number, part in enumerate(parts)]
    )
    pool.finish(tasks.count, [(bucket,) for bucket in range(buckets)])
    return buckets


def _mine(
    pool: Pool,
    call: Call,
    buckets: int,
    summary: LocalEngine,
    named: Mapping[str, Array],
    labels: Array,
) -> takeover.Pages:
    request, thresholds = summary.request, summary.thresholds
    pool = replace(pool, checkpoint=summary.runtime.checkpoint)
    # An itemset's own shard needs only the items that come after its first, unless it is judged.
    whole = request.is_ordered or request.target in ("closed", "maximal")
    items = plan_shards(pool, summary.source.tidmap.codes, int(thresholds[0]), whole)
    keeps_steps = request.max_skip is not None
    sizes: Counter[int] = sum(
        pool.finish(tasks.shard, [(bucket, whole, keeps_steps) for bucket in range(buckets)]),
        Counter(),
    )
    rows = list(sizes.values())
    log.info(
        "Shuffled %d rows into %d shards; the largest has %d",
        sum(rows),
        len(rows),
        max(rows, default=0),
    )
    options = {name: value for name, value in call.options.items() if name in WORKER_OPTIONS}
    worker_call = replace(call, options=options | {"min_count": int(thresholds[0])})
    return mine(ClusterEngine(summary, pool, worker_call, items, buckets), named, labels)
