"""The first k rows of each segment, with no threshold to start from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import struct_array, to_numpy
from ..udfs.goal import UNLIMITED, Bars
from ..udfs.jit import Array
from ..udfs.memory import Memory
from ..udfs.patterns import NO_PATTERNS, PAGE_ROWS, Patterns
from ..udfs.rules import Rules
from .engine import Engine
from .query import Query
from .tables import collect

Result = TypeVar("Result", Patterns, Rules)


def best_patterns(engine: Engine, query: Query, k: int) -> Patterns:
    """For a search whose patterns are final. Each page of them lifts the bar for the next."""
    query = _racing(query, k).aiming(top_k=k)
    best = _lead(map(query.keep, engine.depth_first(query)), query.bars, k, engine.runtime.memory)
    if engine.uses_trie:  # it counts a whole level at once, so it needs the bar from the start
        best = _lead(map(query.keep, engine.search(query)), query.bars, k, engine.runtime.memory)
    return best


def best_derived(
    engine: Engine, query: Query, k: int, derive: Callable[[Patterns], Result]
) -> Result:
    """For rows that are derived from candidates with at least their count.

    `derive` gives the first k of them. If the most frequent candidates give too few, take more.
    """
    memory, floors = engine.runtime.memory, query.bars.current["count"]
    wanted = 4 * k
    while True:
        attempt = replace(_racing(query, wanted), bars=Bars(floors))
        candidates = _lead(
            engine.depth_first(attempt), attempt.bars, wanted, memory, keeps_ties=True
        )
        if engine.uses_trie:
            candidates = collect(engine.search(attempt), memory)
        best = derive(candidates)
        is_full = np.bincount(best.segments, minlength=len(floors)) == k
        if (is_full | (attempt.bars.current["count"] == floors)).all():
            return best
        wanted = 4 * max(wanted, int(np.bincount(candidates.segments).max()))


def first_patterns(table: Patterns, k: int) -> Patterns:
    return table.take(_first_rows(k, table.segments, [-table.counts, table.sizes, _key(table)]))


def first_rules(rules: Rules, k: int) -> Rules:
    confidence = rules.counts / rules.antecedents.counts
    keys = [-rules.counts, -confidence, _key(rules.antecedents), _key(rules.consequents)]
    return rules.take(_first_rows(k, rules.segments, keys))


def _racing(query: Query, k: int) -> Query:
    """Small pages bring the bar up to date often."""
    rows = min(max(k * len(query.bars.current), 256), PAGE_ROWS)
    return replace(query.aiming(frequent_first=True), page_rows=rows)


def _lead(
    pages: Iterable[Patterns], bars: Bars, k: int, memory: Memory, keeps_ties: bool = False
) -> Patterns:
    """The first k patterns of each segment; with `keeps_ties`, all that have the last one's count."""
    best = NO_PATTERNS
    for batch in _batches(pages, lambda: best.rows // 4):
        table = collect([best, *batch], memory)
        best = (
            table.take(_first_rows(k, table.segments, [-table.counts]))
            if keeps_ties
            else first_patterns(table, k)
        )
        lasts = np.flatnonzero(_places(best.segments) == k - 1)
        sizes = UNLIMITED if keeps_ties else best.sizes[lasts]
        bars.lift(best.segments[lasts], best.counts[lasts], sizes)
        if keeps_ties:
            best = table.where(table.counts >= bars.current["count"][table.segments])
    return best


def _batches(pages: Iterable[Patterns], least_rows: Callable[[], int]) -> Iterator[list[Patterns]]:
    batch, rows = [], 0
    for page in pages:
        batch.append(page)
        rows += page.rows
        if rows > least_rows():
            yield batch
            batch, rows = [], 0
    yield batch


def _first_rows(k: int, segments: Array, keys: Sequence[Array | pa.Array]) -> Array:
    """The first k rows of each segment in the ascending order of `keys`, segment by segment."""
    columns = {f"key{number}": key for number, key in enumerate([segments, *keys])}
    indices = pc.sort_indices(struct_array(**columns), [(name, "ascending") for name in columns])
    order = to_numpy(indices, np.int64)
    return order[_places(segments[order]) < k]


def _places(sorted_segments: Array) -> Array:
    return np.arange(len(sorted_segments)) - np.searchsorted(sorted_segments, sorted_segments)


def _key(patterns: Patterns) -> pa.Array:
    """Big-endian codes compare as bytes just as the lists compare in SQL."""
    buffers = [None, pa.py_buffer(4 * patterns.starts), pa.py_buffer(patterns.items.astype(">i4"))]
    return pa.Array.from_buffers(pa.large_binary(), patterns.rows, buffers)
