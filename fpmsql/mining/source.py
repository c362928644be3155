"""A call's data, as the SQL steps prepared it."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ..arrays import field, to_numpy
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


def read_source(call: pa.StructScalar, data: pa.StructScalar) -> Source:
    segment_starts = starts_of(field(call["segments"], "baskets", np.int64))
    weights = np.ones(segment_starts[-1], np.int64)
    weights[field(call["weights"], "basket", np.int32)] = field(call["weights"], "weight", np.int64)
    return Source(
        _read_tidmap(data),
        Population(weights, segment_starts),
        field(call["segments"], "threshold", np.int64).copy(),
        _read_pairs(data, segment_starts),
    )


def read_lists(lists: pa.ListScalar) -> tuple[Array, Array]:
    """A list of lists of integers, as starts and values. SQL gives NULL for an empty one."""
    if not lists.is_valid:
        return np.zeros(1, np.int64), to_numpy(None, np.uint32)
    starts = to_numpy(lists.values.offsets, f"i{lists.values.offsets.type.byte_width}")
    values = to_numpy(lists.values.values, np.uint32)[starts[0] : starts[-1]]
    return starts.astype(np.int64) - starts[0], values


def _read_tidmap(data: pa.StructScalar) -> TidMap:
    starts, baskets = read_lists(data["baskets"])
    times = read_lists(data["times"])[1] if "times" in data else baskets[:0]
    return TidMap(to_numpy(data["codes"].values, np.int32).copy(), starts, baskets, times)


def _read_pairs(data: pa.StructScalar, segment_starts: Array) -> Pairs | None:
    if "pairs" not in data or not data["pairs_in_sql"].as_py():
        return None
    pairs = data["pairs"]
    return Pairs(
        np.searchsorted(segment_starts, field(pairs, "first_basket", np.int32)),
        field(pairs, "first", np.int32),
        field(pairs, "second", np.int32),
        field(pairs, "count", np.int64),
    )
