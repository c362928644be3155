"""The gap limits of a sequence search."""

from typing import NamedTuple

import numpy as np

from .jit import Array

NO_LIMIT = np.empty(0, np.uint32)


class Clock(NamedTuple):
    """The gap limits, as arrays by time. One that is not set is empty."""

    earliest_next: Array = NO_LIMIT  # min_gap
    latest_next: Array = NO_LIMIT  # max_gap
    latest_last: Array = NO_LIMIT  # max_span
    max_skip: int = -1

    @property
    def is_free(self) -> bool:
        return self.allows_skips and len(self.earliest_next) == len(self.latest_last) == 0

    @property
    def allows_skips(self) -> bool:
        """Whether a match still holds without one of its middle events."""
        return len(self.latest_next) == 0 and self.max_skip < 0

    @property
    def allows_late_start(self) -> bool:
        """Whether it holds without its first. Adding months can undo the order of two times."""
        return _is_ascending(self.latest_last)

    @property
    def is_greedy(self) -> bool:
        """Whether the earliest match of a prefix is as good as any."""
        no_upper_limit = self.allows_skips and len(self.latest_last) == 0
        return no_upper_limit and _is_ascending(self.earliest_next)


def _is_ascending(values: Array) -> bool:
    return bool((values[1:] >= values[:-1]).all())
