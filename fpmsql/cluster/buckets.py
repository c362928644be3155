"""Takes each bucket through the SQL steps, once, and gives all buckets the same item codes."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import duckdb
import numpy as np
import pyarrow as pa

from ..arguments import GapOptions
from ..arrays import struct_array
from ..calls import Call
from ..connection import register
from ..mining import takeover
from ..mining.engine import LocalEngine
from ..mining.source import Source
from ..udfs.jit import Array
from ..udfs.ranking import count_items
from ..udfs.tidmap import NO_CODE
from .layout import basket_segments, in_segments, without_uncoded
from .pool import Pool, log_shuffle
from .regroup import Run, bucket_slots, read_bucket
from .scratch import Scratch, Stored, discard

ROWS_PER_BASKET = 2  # a basket itself takes as much memory as this many of its rows


class Bucket(NamedTuple):
    """It numbers its items and segments by itself."""

    source: Stored
    tallies: str
    rows: int


class Census(NamedTuple):
    """Parquet files about all the data."""

    segments: str
    items: str  # those that may be frequent, with their counts in each segment


def prepare_buckets(pool: Pool, runs: list[Run], call: Call) -> list[Bucket]:
    gaps = {name: gap for name, gap in call.options.items() if name in GapOptions.__optional_keys__}
    columns = {role: [role] for role in call.columns}
    steps = Call(call.function, ["coded"], columns, gaps | {"min_count": 1, "pairs": "kernel"})
    paths = [run.path for run in runs]
    arguments = [(paths, slots, steps) for slots in bucket_slots(pool, runs, call)]
    prepared = pool.run(_prepare, arguments)
    buckets = [bucket for bucket in prepared if bucket is not None]
    log_shuffle("buckets", [bucket.rows for bucket in buckets], sum(run.size for run in runs))
    for path in paths:
        path.unlink()
    return buckets


def take_census(scratch: Scratch, buckets: list[Bucket], call: Call) -> Census:
    tallies = [bucket.tallies for bucket in buckets]
    thresholds = [call.options.get("min_support"), call.options.get("min_count")]
    least = [float(str(threshold or 0)) for threshold in thresholds]
    with scratch.database() as con:
        con.execute("CREATE TABLE segments AS FROM segment_totals(?)", [tallies])
        con.execute("CREATE TABLE items AS FROM item_totals(?, segments, ?, ?)", [tallies, *least])
        return Census(*(scratch.save(name, con.table(name)) for name in Census._fields))


def recode_buckets(pool: Pool, buckets: list[Bucket], census: Census) -> list[Stored]:
    sources = pool.finish(_recode, [(bucket, census) for bucket in buckets])
    discard(bucket.source for bucket in buckets)
    return sources


def _prepare(scratch: Scratch, runs: list[Path], slots: range, call: Call) -> Bucket | None:
    entries = read_bucket(scratch, runs, slots)
    if len(entries) == 0:
        return None
    for role in {"segment", "pos"} - set(call.columns):
        entries = entries.append_column(role, pa.nulls(len(entries), pa.bool_()))
    with scratch.database() as con:
        con.register("entries", entries)
        con.execute("CREATE TABLE items AS FROM numbered_items(entries)")
        con.execute("CREATE VIEW coded AS FROM coded_entries(entries, items)")
        source = _source_of(con, call)
        con.register("counts", _item_counts(scratch, source))
        con.register("totals", _table(n=np.arange(len(source.totals)), total=source.totals))
        tallies = scratch.save("tallies", con.sql("FROM tallies(entries, items, counts, totals)"))
    return Bucket(scratch.store("bucket", [source])[0], tallies, len(entries))


def _source_of(con: duckdb.DuckDBPyConnection, call: Call) -> Source:
    """What the call's SQL steps prepare. Its items must be small integers, and become the codes."""
    sources = []

    def keep(engine: LocalEngine, named: Mapping[str, Array], labels: Array) -> takeover.Pages:
        sources.append(engine.source.recoded(labels))
        return iter(())

    with takeover.of(register(con), keep):
        call.run(con).fetchall()
    return sources.pop()


def _item_counts(scratch: Scratch, source: Source) -> pa.Table:
    """Each item's count in each segment, and how many rows its baskets have."""
    tidmap, population, memory = source.tidmap, source.population, scratch.runtime().memory
    sizes = np.bincount(tidmap.baskets, minlength=population.size) + ROWS_PER_BASKET
    by_size = population._replace(weights=sizes * (population.each_weight > 0))
    items, sized = (
        count_items(tidmap, baskets, np.ones_like(source.thresholds), memory)
        for baskets in (population, by_size)
    )
    return _table(n=items["segment"], code=items["code"], count=items["count"], rows=sized["count"])


def _table(**columns: Array) -> pa.Table:
    return pa.Table.from_struct_array(struct_array(**columns))


def _recode(scratch: Scratch, bucket: Bucket, census: Census) -> Stored:
    source: Source = bucket.source.load()
    with scratch.database() as con:
        items = con.execute("FROM new_codes(?, ?)", [bucket.tallies, census.items]).fetchnumpy()
        segments = con.execute(
            "FROM new_segments(?, ?)", [bucket.tallies, census.segments]
        ).fetchnumpy()
    codes = np.full(source.tidmap.codes.max(initial=0) + 1, NO_CODE)
    codes[items["old"]] = items["new"]
    source = without_uncoded(source.recoded(codes))
    numbers = segments["new"][basket_segments(source.population)]
    weights, count = source.population.each_weight, int(segments["segments"][0])
    recoded = in_segments(source.tidmap, weights, numbers, count, source.clock, scratch.runtime())
    return scratch.store("source", [recoded])[0]
