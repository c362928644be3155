"""A call's data, as the SQL steps prepared it."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..udfs.clock import Clock
from ..udfs.jit import Array
from ..udfs.ranking import find_ranks
from ..udfs.seeds import NO_SEEDS, Seeds, new_seeds
from ..udfs.tidmap import NO_CODE, Population, TidMap, holding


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
    clock: Clock = field(default_factory=Clock)

    @property
    def totals(self) -> Array:
        return self.population.totals

    def without(self, codes: Array) -> "Source":
        kept = np.where(np.isin(self.tidmap.codes, codes), NO_CODE, self.tidmap.codes)
        return replace(self, tidmap=self.tidmap._replace(codes=kept))

    def recoded(self, codes: Array) -> "Source":
        """With codes[c] in place of each code c."""
        codes, pairs = np.append(codes, NO_CODE).astype(np.int32), self.pairs
        if pairs is not None:
            pairs = pairs._replace(first=codes[pairs.first], second=codes[pairs.second])
        return replace(
            self, tidmap=self.tidmap._replace(codes=codes[self.tidmap.codes]), pairs=pairs
        )

    def holding_any(self, codes: Array) -> "Source":
        """Only the baskets that hold one of `codes`; the others get the weight 0."""
        weights = self.population.each_weight * holding(self.tidmap, codes, self.population.size)
        return replace(self, population=self.population._replace(weights=weights))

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
