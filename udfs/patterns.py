"""Lists of patterns in flat arrays, and the pages that kernels write them to."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .jit import Array, inlined, kernel
from .memory import Memory

PAGE_ROWS = 1 << 17  # handing a page to SQL costs about a millisecond, whatever its size
ITEMS_PER_ROW = 16  # on average; a page of longer patterns holds fewer
JOINS = 1 << 30  # added to an item of a basket sequence that shares the step of the one before


def starts_of(sizes: Array) -> Array:
    """Where lists of these sizes start when laid end to end, and where the last one ends."""
    starts = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=starts[1:])
    return starts


def ranges(starts: Array, sizes: Array) -> Array:
    """The ranges [start, start + size), one after another."""
    ends = np.cumsum(sizes)
    return np.repeat(starts - ends + sizes, sizes) + np.arange(ends[-1] if len(ends) else 0)


def group_starts(sorted_keys: Array, groups: int) -> Array:
    """Where each of the keys 0 to `groups` - 1 starts, and where the last one ends."""
    return np.searchsorted(sorted_keys, np.arange(groups + 1))


class Patterns(NamedTuple):
    """Pattern p is items[starts[p]:starts[p + 1]]. Items are codes, which sort as the items do."""

    starts: Array  # int64
    items: Array  # int32
    counts: Array  # int64
    segments: Array  # int32

    @property
    def rows(self) -> int:
        return len(self.counts)

    @property
    def sizes(self) -> Array:
        return np.diff(self.starts)

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self)

    def take(self, rows: Array) -> "Patterns":
        sizes = self.starts[rows + 1] - self.starts[rows]
        items = self.items[ranges(self.starts[rows], sizes)]
        return Patterns(starts_of(sizes), items, self.counts[rows], self.segments[rows])

    def where(self, keep: Array) -> "Patterns":
        return self if keep.all() else self.take(np.flatnonzero(keep))

    def between(self, start: int, stop: int) -> "Patterns":
        """A copy of the rows from `start` up to `stop`."""
        starts = self.starts[start : stop + 1]
        return Patterns(
            starts - starts[0],
            self.items[starts[0] : starts[-1]].copy(),
            self.counts[start:stop].copy(),
            self.segments[start:stop].copy(),
        )

    def tally(self, flags: Array) -> Array:
        """For each pattern, how many of `flags`, one per element of `items`, are set."""
        return np.diff(starts_of(flags)[self.starts])

    def holding_any(self, codes: Array) -> Array:
        """Flags for the patterns that hold one of `codes`."""
        return self.tally(np.isin(self.items & (JOINS - 1), codes)) > 0


NO_PATTERNS = Patterns(
    np.zeros(1, np.int64), np.empty(0, np.int32), np.empty(0, np.int64), np.empty(0, np.int32)
)


def from_matrix(items: Array, counts: Array, segments: Array) -> Patterns:
    """Patterns of one size, a row each."""
    starts = np.arange(len(items) + 1) * items.shape[1]
    return Patterns(
        starts, items.astype(np.int32).ravel(), counts.copy(), segments.astype(np.int32)
    )


def concatenate(parts: Sequence[Patterns]) -> Patterns:
    parts = [NO_PATTERNS, *parts]
    return Patterns(
        starts_of(np.concatenate([part.sizes for part in parts])),
        np.concatenate([part.items for part in parts]),
        np.concatenate([part.counts for part in parts]),
        np.concatenate([part.segments for part in parts]),
    )


class Page(NamedTuple):
    """Room for patterns, of which the first filled[0] are written."""

    patterns: Patterns
    filled: Array

    def drain(self) -> Patterns:
        rows, self.filled[0] = self.filled[0], 0
        return self.patterns.between(0, rows)


def new_page(memory: Memory, longest: int, rows: int = PAGE_ROWS) -> Page:
    rows = min(rows, max(memory.limit >> 13, 256))
    patterns = Patterns(
        memory.zeros(rows + 1, np.int64),
        memory.empty(rows * min(longest, ITEMS_PER_ROW) + longest + 1, np.int32),
        memory.empty(rows, np.int64),
        memory.empty(rows, np.int32),
    )
    return Page(patterns, np.zeros(1, np.int64))


@inlined
def has_room(page: Page, size: int) -> bool:
    row, patterns = page.filled[0], page.patterns
    return row < len(patterns.counts) and patterns.starts[row] + size <= len(patterns.items)


@inlined
def add_row(page: Page, size: int, count: int, segment: int) -> int:
    """Add a pattern, and return where its items go."""
    row, patterns = page.filled[0], page.patterns
    start = patterns.starts[row]
    patterns.starts[row + 1] = start + size
    patterns.counts[row] = count
    patterns.segments[row] = segment
    page.filled[0] = row + 1
    return start


@kernel
def relabel(items: Array, labels: Array) -> None:
    for index in range(len(items)):
        items[index] = labels[np.uint32(items[index])]
