"""The first k rows of each segment, with no threshold to start from."""

import itertools
from collections.abc import Callable, Iterable, Sequence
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
from .query import Query, Race
from .tables import collect

Result = TypeVar("Result", Patterns, Rules)


def best_patterns(engine: Engine, query: Query, k: int) -> Patterns:
    """For a search whose patterns are final."""
    return _run_race(engine, query.aiming(top_k=k), Race(k, keeps_ties=False))[0]


def best_derived(
    engine: Engine,
    query: Query,
    k: int,
    derive: Callable[[Patterns], Result],
    may_use_trie: bool = True,
) -> Result:
    """For rows that are derived from candidates with at least their count.

    `derive` gives the first k of them. If the most frequent candidates give too few, take more.
    """
    wanted = 4 * k
    while True:
        candidates, bars = _run_race(engine, query, Race(wanted, keeps_ties=True), may_use_trie)
        best = derive(candidates)
        is_full = np.bincount(best.segments, minlength=len(bars)) == k
        if (is_full | (bars == engine.thresholds)).all():
            return best
        wanted = 4 * max(wanted, int(np.bincount(candidates.segments).max()))


def _run_race(
    engine: Engine, query: Query, race: Race, may_use_trie: bool = True
) -> tuple[Patterns, Array]:
    """The winners, and each segment's final bar. Small pages bring the bar up to date often."""
    bars, memory = Bars(engine.thresholds), engine.runtime.memory
    rows = min(max(race.k * len(engine.thresholds), 256), PAGE_ROWS)
    query = replace(query.aiming(frequent_first=True), bars=bars, race=race, page_rows=rows)
    # Depth first, sequences come long and rare before short and frequent. So start with the short.
    shortest = max(query.goal.min_size, 2)
    for size in range(shortest, min(shortest + 2, query.goal.max_size)):
        if engine.request.is_ordered and (bars.current["count"] == engine.thresholds).any():
            lead(engine.depth_first(query.aiming(max_size=size)), query, memory)
    winners = lead(engine.depth_first(query), query, memory)
    # The trie counts a whole level at once, so it needs the bar from the start.
    if engine.request.asks_for_trie and may_use_trie:
        pages = engine.search(query)
        winners = collect(pages, memory) if race.keeps_ties else lead(pages, query, memory)
    return winners, bars.current["count"]


def lead(pages: Iterable[Patterns], query: Query, memory: Memory) -> Patterns:
    """The winners of the query's race. As they come in, they lift the bar for the search."""
    assert query.race is not None
    (k, keeps_ties), bars = query.race, query.bars
    parts, new_rows = [NO_PATTERNS], 0
    for page in itertools.chain(pages, [None]):
        if page is not None:
            parts.append(page if keeps_ties else query.keep(page))
            new_rows += parts[-1].rows
            if new_rows <= parts[0].rows // 4:
                continue
        table = collect(parts, memory)
        keys = [-table.counts] if keeps_ties else _pattern_keys(table)
        best = table.take(_first_rows(k, table.segments, keys))
        lasts = np.flatnonzero(_places(best.segments) == k - 1)
        bars.lift(
            best.segments[lasts], best.counts[lasts], UNLIMITED if keeps_ties else best.sizes[lasts]
        )
        is_tied = table.counts >= bars.current["count"][table.segments]
        parts, new_rows = [table.where(is_tied) if keeps_ties else best], 0
    return parts[0]


def first_patterns(table: Patterns, k: int) -> Patterns:
    return table.take(_first_rows(k, table.segments, _pattern_keys(table)))


def first_rules(rules: Rules, k: int) -> Rules:
    confidence = rules.counts / rules.antecedents.counts
    keys = [-rules.counts, -confidence, _key(rules.antecedents), _key(rules.consequents)]
    return rules.take(_first_rows(k, rules.segments, keys))


def _pattern_keys(table: Patterns) -> list[Array | pa.Array]:
    return [-table.counts, table.sizes, _key(table)]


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
