"""One search, in the kernels' terms."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from ..udfs.goal import MAXIMAL, UNLIMITED, Bars, Goal
from ..udfs.jit import Array
from ..udfs.patterns import JOINS, PAGE_ROWS, Patterns
from .source import Source


class Race(NamedTuple):
    """Only the first k patterns of each segment are wanted."""

    k: int
    keeps_ties: bool  # also all that have the count of the last


class Shard(NamedTuple):
    """Only the patterns that start with one of `own` are wanted. Itemsets may hold no `earlier`."""

    own: Array
    earlier: Array


@dataclass(frozen=True)
class Query:
    """Items are codes. A restriction of None is no restriction; an empty one allows nothing.

    A search uses the restrictions to cut its work, and may list more than they allow. `keep` is
    their definition.
    """

    goal: Goal
    bars: Bars
    containing: Array = field(default_factory=lambda: np.empty(0, np.int32))
    containing_any: Array | None = None
    # For sequences: the items that may come first, last, and anywhere but last.
    first_among: Array | None = None
    last_among: Array | None = None
    leading_among: Array | None = None
    needs_prefixes: bool = False  # with their counts in all the data, as sequence rules do
    race: Race | None = None
    shard: Shard | None = None
    row_limit: int = UNLIMITED  # more wanted patterns than this are sure to be refused
    page_rows: int = PAGE_ROWS

    @property
    def demands(self) -> list[Array]:
        """Sets of items. A wanted pattern holds an item of each."""
        choices = self.containing_any, self.first_among, self.last_among
        return [*self.containing.reshape(-1, 1), *(codes for codes in choices if codes is not None)]

    @property
    def is_restricted(self) -> bool:
        return bool(self.demands)

    def aiming(self, **changes: Any) -> "Query":
        """The same query with a changed goal."""
        return replace(self, goal=self.goal._replace(**changes))

    def unsized(self, margin: int = 0) -> "Query":
        """For a search whose patterns are candidates, to be judged and filtered afterwards."""
        max_size = min(self.goal.max_size + margin, UNLIMITED)
        return self.aiming(min_size=1, max_size=max_size, top_k=UNLIMITED)

    def narrow(self, source: Source) -> Source:
        """The baskets that could hold a wanted pattern, and the thresholds as they stand now."""
        for codes in [] if self.needs_prefixes else self.demands:
            source = source.holding_any(codes)
        if self.goal.target == MAXIMAL:  # judged against the threshold, however high the bar
            return source
        return replace(source, thresholds=self.bars.current["count"].copy())

    def keep(self, patterns: Patterns) -> Patterns:
        """The patterns that are wanted."""
        if self.goal.min_size == 1 and self.goal.max_size == UNLIMITED and not self.is_restricted:
            return patterns
        sizes = patterns.sizes
        is_wanted = (sizes >= self.goal.min_size) & (sizes <= self.goal.max_size)
        for codes in self.demands:
            is_wanted &= patterns.holding_any(codes)
        ends = (self.first_among, patterns.starts[:-1]), (self.last_among, patterns.starts[1:] - 1)
        for among, places in ends:
            if among is not None:
                is_wanted &= _step_holds(patterns, places, among)
        return patterns.where(is_wanted)


def _step_holds(patterns: Patterns, places: Array, codes: Array) -> Array:
    """Whether the steps at these places hold one of `codes`."""
    steps = np.cumsum(patterns.items < JOINS)
    return np.isin(steps[places], steps[np.isin(patterns.items & (JOINS - 1), codes)])
