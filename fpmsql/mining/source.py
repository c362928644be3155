"""A call's data, as the SQL steps prepared it."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ..arrays import field
from ..parking import Lists
from ..udfs.jit import Array
from ..udfs.patterns import starts_of
from ..udfs.ranking import NO_CODE, Population, TidMap, find_ranks, holding
from ..udfs.seeds import NO_SEEDS, Seeds, new_seeds


class Pairs(NamedTuple):
    """The frequent pairs that SQL counted, as codes."""

    segments: Array
    first: Array
    second: Array
    counts: Array


@dataclass(frozen=True)
class Source:
    tidmap: TidMap
    population: Population
    thresholds: Array  # per segment
    pairs: Pairs | None = None

    @property
    def totals(self) -> Array:
        """The weight of each segment's baskets."""
        return np.add.reduceat(self.population.weights, self.population.segment_starts[:-1])

    def without(self, codes: Array) -> "Source":
        kept = np.where(np.isin(self.tidmap.codes, codes), NO_CODE, self.tidmap.codes)
        return replace(self, tidmap=self.tidmap._replace(codes=kept))

    def holding_any(self, codes: Array) -> "Source":
        """Only the baskets that hold one of `codes`; the others get the weight 0."""
        weights = self.population.weights
        weights = weights * holding(self.tidmap, codes, len(weights))
        return replace(self, population=self.population._replace(weights=weights))

    def holding_all(self, codes: Array) -> "Source":
        source = self
        for code in codes:
            source = source.holding_any(np.array([code]))
        return source

    def seeds(self, ranked: Array, exact: bool, both_ways: bool = False) -> Seeds:
        """SQL's pairs in terms of the `ranked` items."""
        if self.pairs is None:
            return NO_SEEDS
        segments, first, second, counts = self.pairs
        first, second = find_ranks(ranked, segments, first), find_ranks(ranked, segments, second)
        if both_ways:
            first, second = np.append(first, second), np.append(second, first)
            counts = np.tile(counts, 2)
        return new_seeds(first, second, counts, len(ranked), exact)


def read_source(call: pa.StructScalar, lists: list[Lists]) -> Source:
    segment_starts = starts_of(field(call["segments"], "baskets", np.int64))
    weights = np.ones(segment_starts[-1], np.int64)
    weights[field(call["weights"], "basket", np.int32)] = field(call["weights"], "weight", np.int64)
    return Source(
        _read_tidmap(call["lists"], lists),
        Population(weights, segment_starts),
        field(call["segments"], "threshold", np.int64).copy(),
        _read_pairs(call["inputs"], segment_starts),
    )


def _read_tidmap(handles: pa.ListScalar, lists: list[Lists]) -> TidMap:
    order = np.argsort(field(handles, "parked", np.int64))
    starts = starts_of(_joined([part.sizes for part in lists], np.int64))
    baskets = _joined([part.baskets for part in lists], np.uint32)
    times = _joined([part.times for part in lists], np.uint32)
    lists.clear()  # what has been copied can go
    return TidMap(field(handles, "code", np.int32)[order], starts, baskets, times)


def _joined(parts: list[Array], dtype: type) -> Array:
    """Always read-only, as Arrow's arrays are: numba would compile again for a writable one."""
    joined = parts[0] if len(parts) == 1 else np.concatenate([np.empty(0, dtype), *parts])
    joined.flags.writeable = False
    return joined


def _read_pairs(inputs: pa.StructScalar, segment_starts: Array) -> Pairs | None:
    if "pairs" not in inputs or not inputs["pairs_in_sql"].as_py():
        return None
    pairs = inputs["pairs"]
    return Pairs(
        np.searchsorted(segment_starts, field(pairs, "first_basket", np.int32)),
        field(pairs, "first", np.int32),
        field(pairs, "second", np.int32),
        field(pairs, "count", np.int64),
    )
