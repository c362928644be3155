"""One search, in the kernels' terms."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..udfs.goal import UNLIMITED, Bars, Goal
from ..udfs.jit import Array
from ..udfs.patterns import PAGE_ROWS, Patterns


@dataclass(frozen=True)
class Query:
    """Items are codes. A restriction of None is no restriction; an empty one allows nothing."""

    goal: Goal
    bars: Bars
    containing: Array = field(default_factory=lambda: np.empty(0, np.int32))
    containing_any: Array | None = None
    first_among: Array | None = None  # for sequences: what a pattern's first item may be
    last_among: Array | None = None
    page_rows: int = PAGE_ROWS

    def aiming(self, **changes: Any) -> "Query":
        """The same query with a changed goal."""
        return replace(self, goal=self.goal._replace(**changes))

    def unsized(self, margin: int = 0) -> "Query":
        """For a search whose patterns are filtered afterwards."""
        max_size = min(self.goal.max_size + margin, UNLIMITED)
        return self.aiming(min_size=1, max_size=max_size, top_k=UNLIMITED)

    def keep(self, patterns: Patterns) -> Patterns:
        """The patterns of a wanted size."""
        sizes = patterns.sizes
        return patterns.where((sizes >= self.goal.min_size) & (sizes <= self.goal.max_size))


Search = Callable[[Query], Iterator[Patterns]]
