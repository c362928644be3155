"""Looks given patterns up in the baskets."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..scheduler import Runtime
from ..udfs.index import build_index
from ..udfs.jit import Array
from ..udfs.matching import Matches, Matching, match
from ..udfs.ordering import build_events
from ..udfs.patterns import JOINS, PAGE_ROWS, Patterns, starts_of
from ..udfs.positions import locate
from ..udfs.ranking import count_items, find_ranks, rank_items
from ..udfs.rows import build_baskets
from ..udfs.tidmap import ALL_ONES, NO_CODE, Population, TidMap, sort_lists
from .source import Source

PATTERNS_PER_CHUNK = 4096


class Lookup:
    """`also` are codes to be indexed though no pattern holds them."""

    def __init__(
        self, source: Source, patterns: Patterns, runtime: Runtime, also: Array | None = None
    ) -> None:
        self.source, self.runtime = source, runtime
        used = patterns.items if also is None else np.append(patterns.items, also)
        codes = source.tidmap.codes
        tidmap = source.tidmap._replace(codes=np.where(np.isin(codes, used), codes, NO_CODE))
        items = count_items(
            tidmap, source.population, np.ones_like(source.thresholds), runtime.memory
        )
        self.items = rank_items(items, priorities=items["baskets"])
        self.baskets = build_baskets(
            tidmap, source.population, self.items, runtime.memory, runtime.for_each
        )
        ranks = find_ranks(self.items, np.repeat(patterns.segments, patterns.sizes), patterns.items)
        self.patterns = patterns._replace(
            items=ranks.astype(np.int32), counts=np.zeros_like(patterns.counts)
        )
        self.empty = np.flatnonzero((patterns.sizes == 0) & (patterns.segments >= 0))

    def counts(self) -> Array:
        for _ in self._match(lists_matches=False):
            pass
        self.patterns.counts[self.empty] = self.source.totals[self.patterns.segments[self.empty]]
        return self.patterns.counts

    def matches(self) -> Iterator[Matches]:
        """Every pattern and basket that holds it. An empty pattern is in all of its segment's."""
        bounds = self.source.population.segment_starts
        for pattern, segment in zip(self.empty, self.patterns.segments[self.empty], strict=True):
            for start in range(bounds[segment], bounds[segment + 1], PAGE_ROWS):
                baskets = np.arange(
                    start, min(start + PAGE_ROWS, bounds[segment + 1]), dtype=np.int32
                )
                yield Matches(np.full(len(baskets), pattern, np.int32), baskets)
        yield from self._match(lists_matches=True)

    def sequence_matches(self) -> Iterator[tuple[Matches, Array, Array]]:
        """With the times of each match. Only sequences that hold a pattern's items are read."""
        source, memory = self.source, self.runtime.memory
        events = build_events(
            source.tidmap,
            source.population,
            self.items,
            source.clock,
            memory,
            self.runtime.checkpoint,
            with_times=True,
        )
        for candidates in self.matches():
            yield locate(events, self.patterns, candidates, memory)

    def _match(self, lists_matches: bool) -> Iterator[Matches]:
        filled = np.flatnonzero(self.patterns.sizes)
        rarest = np.minimum.reduceat(self.patterns.items, self.patterns.starts[filled])
        order = np.argsort(rarest, kind="stable")[np.count_nonzero(rarest < 0) :]
        matching = Matching(
            self.baskets, self.patterns, filled[order], rarest[order], lists_matches
        )
        return self.runtime.share(
            len(order),
            PATTERNS_PER_CHUNK,
            lambda chunks: match(matching, chunks, self.runtime.memory),
        )


def count_sequences(source: Source, patterns: Patterns, runtime: Runtime) -> Array:
    if (patterns.items >= JOINS).any():
        source, patterns = _with_steps_as_items(source, patterns, runtime)
    weights, counts = source.population.each_weight, np.zeros_like(patterns.counts)
    unweighted = replace(source, population=source.population._replace(weights=np.sign(weights)))
    for found, _, _ in Lookup(unweighted, patterns, runtime).sequence_matches():
        np.add.at(counts, found.patterns, weights[found.baskets])
    return counts


def _with_steps_as_items(
    source: Source, patterns: Patterns, runtime: Runtime
) -> tuple[Source, Patterns]:
    """Each set of items that is a step of a pattern becomes an item, found where they all are."""
    memory, tidmap, starts_step = runtime.memory, source.tidmap, patterns.items < JOINS
    starts = np.append(np.flatnonzero(starts_step), len(starts_step))
    zeros = np.zeros(len(starts) - 1, np.int64)
    steps = Patterns(starts, patterns.items & (JOINS - 1), zeros, zeros.astype(np.int32))
    is_set, codes = steps.sizes > 1, steps.items[starts[:-1]]
    sets = steps.where(is_set)
    _, firsts, numbers = np.unique(build_index(sets, sets.segments, memory)[1], True, True)
    first_code = max(tidmap.codes.max(initial=0), steps.items.max()) + 1
    codes[is_set] = first_code + numbers

    memory.require(40 * len(tidmap.baskets))
    moments, places = np.unique(tidmap.baskets.astype(np.int64) << 32 | tidmap.times, False, True)
    by_moment = Source(
        sort_lists(
            tidmap._replace(baskets=places.astype(np.uint32), times=tidmap.times[:0]),
            memory,
            runtime.for_each,
        ),
        Population(ALL_ONES, np.array([0, len(moments) + 1])),
        np.ones(1, np.int64),
    )
    holders, found = [np.empty(0, np.int32)], [np.empty(0, np.int64)]
    for matches in Lookup(by_moment, sets.take(firsts), runtime).matches():
        holders.append(matches.patterns)
        found.append(memory.adopt(moments[matches.baskets]))
    owners = np.concatenate(holders)
    events = np.concatenate(found)[np.argsort(owners)]
    extended = TidMap(
        np.append(tidmap.codes, first_code + np.arange(len(firsts))).astype(np.int32),
        starts_of(np.append(np.diff(tidmap.starts), np.bincount(owners, minlength=len(firsts)))),
        np.append(tidmap.baskets, (events >> 32).astype(np.uint32)),
        np.append(tidmap.times, events.astype(np.uint32)),
    )
    recoded = patterns._replace(starts=starts_of(patterns.tally(starts_step)), items=codes)
    return replace(source, tidmap=sort_lists(extended, memory, runtime.for_each)), recoded
