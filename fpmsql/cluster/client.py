"""The client's part: runs the stages, and turns the workers' patterns into the call's rows."""

import uuid
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import duckdb
from distributed import Client

from ..calls import Call
from ..connection import read_sql
from ..errors import MiningError
from ..mining import takeover
from ..mining.dispatch import mine
from ..mining.engine import LocalEngine
from ..quoting import literal
from ..udfs.jit import Array
from .buckets import Census, prepare_buckets, recode_buckets, take_census
from .engine import ClusterEngine, Items
from .pool import Pool, open_pool
from .regroup import write_runs
from .scratch import Stored


def mine_on_cluster(
    con: duckdb.DuckDBPyConnection,
    client: Client,
    path: str,
    call: Call,
    catalog: str = "fpm",
    note_skipped: Callable[[int], None] = lambda rows: None,
) -> duckdb.DuckDBPyRelation:
    """The finished rows of `call`, whose table is a view of the Parquet files at `path`."""
    if str(call.options.get("pairs")).lower() == "sql":
        raise MiningError("a cluster counts pairs in the kernels: leave out pairs := 'sql'")
    table = f"mined_{uuid.uuid4().hex}"
    # A bad option fails here, at once.
    con.execute(f"CREATE TEMP TABLE {table} AS {replace(call, where='false').sql(catalog)}")
    with open_pool(client) as pool:
        runs, skipped = write_runs(pool, path, call, con.sql(call.source()).columns)
        note_skipped(skipped)
        if runs:
            buckets = prepare_buckets(pool, runs, call)
            census = take_census(pool.scratch, buckets, call)
            miner = partial(_mine, pool, recode_buckets(pool, buckets, census), census)
            with takeover.of(con, miner, catalog):
                con.execute(f"INSERT INTO {table} {_on_summary(call, census, catalog)}")
    return con.table(table)


def _on_summary(call: Call, census: Census, catalog: str) -> str:
    """The call, on a stand-in for the data that gives it the same thresholds and codes."""
    summary = read_sql("cluster_summary").format(
        segments=literal(census.segments), items=literal(census.items)
    )
    columns = {role: [role] for role in (*call.columns, "weight")}
    local = Call(call.function, ["summary"], columns, {**call.options, "pairs": "kernel"})
    return f"WITH summary AS ({summary}) {local.sql(catalog)}"


def _mine(
    pool: Pool,
    buckets: list[Stored],
    census: Census,
    summary: LocalEngine,
    named: Mapping[str, Array],
    labels: Array,
) -> takeover.Pages:
    with pool.scratch.database() as con:
        items = con.table_function("scratch_rows", [census.items])
        columns = items.select("code, n, count, rows").fetchnumpy()
    pool = replace(pool, checkpoint=summary.runtime.checkpoint)
    return mine(ClusterEngine(summary, pool, buckets, Items(*columns.values())), named, labels)
