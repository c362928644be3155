"""Takes prepared baskets apart, and puts those of several buckets together."""

from typing import NamedTuple

import numpy as np

from ..mining.source import Source
from ..scheduler import Runtime
from ..udfs.clock import NO_LIMIT, Clock
from ..udfs.jit import Array
from ..udfs.patterns import ranges, starts_of
from ..udfs.tidmap import NO_CODE, Population, TidMap, sort_lists


class Piece(NamedTuple):
    """Baskets, one after another."""

    sizes: Array  # these three are per basket
    weights: Array
    segments: Array
    codes: Array  # and these two per entry
    times: Array  # empty for itemsets
    clock: Clock

    def take(self, baskets: Array, starts: Array) -> "Piece":
        entries = ranges(starts[baskets], self.sizes[baskets])
        return Piece(
            self.sizes[baskets],
            self.weights[baskets],
            self.segments[baskets],
            self.codes[entries],
            self.times[entries] if len(self.times) else self.times,
            self.clock,
        )

    def keeping(self, is_kept: Array) -> "Piece":
        """Only the flagged entries, and the part of the clock that they need."""
        times = self.times[is_kept] if len(self.times) else self.times
        clock = self.clock
        if any(map(len, clock[:3])):
            used, times = np.unique(times, return_inverse=True)
            clock = _clock_of(used, clock)
        return self._replace(
            sizes=np.diff(starts_of(is_kept)[starts_of(self.sizes)]).astype(np.int32),
            codes=self.codes[is_kept],
            times=times.astype(np.uint32),  # wide enough to be laid end to end
            clock=clock,
        )


def basket_segments(population: Population) -> Array:
    sizes = np.diff(population.segment_starts)
    return np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)


def in_segments(
    tidmap: TidMap, weights: Array, segments: Array, count: int, clock: Clock, runtime: Runtime
) -> Source:
    """Baskets in any order. Each segment also gets an empty one, which changes no count.

    So no segment is missing, and an item of all these baskets is not taken to be in all others.
    """
    segments = np.append(segments, np.arange(count))
    order = np.argsort(segments, kind="stable")
    numbers = np.empty(len(order), np.uint32)
    numbers[order] = np.arange(len(order))
    weights = np.append(weights, np.ones(count, np.int64))[order]
    tidmap = tidmap._replace(baskets=numbers[tidmap.baskets], times=tidmap.times.copy())
    return Source(
        sort_lists(tidmap, runtime.memory, runtime.for_each),
        Population(weights, starts_of(np.bincount(segments))),
        np.ones(count, np.int64),
        clock=clock,
    )


def without_uncoded(source: Source) -> Source:
    """Under max_skip the entries that have no code stay, as they are steps."""
    if source.clock.max_skip >= 0:
        return source
    codes, starts, baskets, times = source.tidmap
    is_coded, sizes = codes != NO_CODE, np.diff(starts)
    is_kept = np.repeat(is_coded, sizes)
    times = times[is_kept] if len(times) else times
    tidmap = TidMap(codes[is_coded], starts_of(sizes[is_coded]), baskets[is_kept], times)
    return Source(tidmap, source.population, source.thresholds, clock=source.clock)


def as_piece(source: Source) -> Piece:
    (codes, starts, baskets, times), population = source.tidmap, source.population
    order = _grouping_order(baskets)
    return Piece(
        np.bincount(baskets, minlength=population.size),
        population.each_weight,
        basket_segments(population),
        np.repeat(codes, np.diff(starts))[order],
        times[order] if len(times) else times,
        source.clock,
    )


def as_source(pieces: list[Piece], segment_count: int, runtime: Runtime) -> Source:
    """Empties `pieces`. No sequence is in two of them, so their clocks are laid end to end."""
    offsets = starts_of(np.array([max(map(len, piece.clock[:3])) for piece in pieces])).tolist()

    def joined(arrays: list[Array]) -> Array:
        return np.concatenate(
            [array + offset for array, offset in zip(arrays, offsets, strict=False)]
        )

    times = joined([piece.times for piece in pieces])
    clock = Clock(
        joined([piece.clock.earliest_next for piece in pieces]),
        joined([piece.clock.latest_next for piece in pieces]),
        joined([piece.clock.latest_last for piece in pieces]),
        pieces[0].clock.max_skip,
    )
    sizes, weights, segments, codes = (np.concatenate([p[n] for p in pieces]) for n in range(4))
    pieces.clear()
    baskets = np.repeat(np.arange(len(sizes), dtype=np.uint32), sizes)
    order = _grouping_order(codes - NO_CODE)
    lengths = np.bincount(codes - NO_CODE)
    present = np.flatnonzero(lengths)
    tidmap = TidMap(
        (present + NO_CODE).astype(np.int32),
        starts_of(lengths[present]),
        baskets[order],
        times[order] if len(times) else times,
    )
    return in_segments(tidmap, weights, segments, segment_count, clock, runtime)


def _grouping_order(keys: Array) -> Array:
    """A stable argsort, several times as fast as numpy's."""
    packed = keys.astype(np.int64)
    packed <<= 32
    packed |= np.arange(len(keys), dtype=np.uint32)
    packed.sort()
    return packed.astype(np.uint32)


def _clock_of(used: Array, clock: Clock) -> Clock:
    """The same limits, in terms of places in `used`."""

    def first_from(limit: Array) -> Array:
        return np.searchsorted(used, limit[used]).astype(np.uint32) if len(limit) else NO_LIMIT

    def last_up_to(limit: Array) -> Array:
        return first_from(limit + 1) - 1

    return Clock(
        first_from(clock.earliest_next),
        last_up_to(clock.latest_next),
        last_up_to(clock.latest_last),
        clock.max_skip,
    )
