"""Patterns that must all be in memory before the next stage can judge them."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..udfs.index import build_index, list_unknown_subsets
from ..udfs.jit import Array
from ..udfs.memory import Memory
from ..udfs.patterns import PAGE_ROWS, Patterns, concatenate, from_matrix, new_page
from .engine import Engine

BYTES_PER_PATTERN = 200  # with its copy while the table is joined, and its place in an index


def collect(pages: Iterable[Patterns], memory: Memory) -> Patterns:
    parts, size = [], 0
    for page in pages:
        parts.append(page)
        size += page.nbytes
        memory.require(3 * size)  # joining the pages copies them, and an index follows
    return Patterns(*map(memory.adopt, concatenate(parts)))


def paged(table: Patterns) -> Iterator[Patterns]:
    for start in range(0, table.rows, PAGE_ROWS):
        yield table.between(start, min(start + PAGE_ROWS, table.rows))


def with_single_items(engine: Engine, table: Patterns) -> Patterns:
    """`table`, and each of its items alone, counted on all the data."""
    keys = np.unique(np.repeat(table.segments.astype(np.int64), table.sizes) << 32 | table.items)
    singles = from_matrix((keys & 0xFFFFFFFF).reshape(-1, 1), np.zeros_like(keys), keys >> 32)
    return concatenate([table, singles._replace(counts=engine.count(singles))])


def index_with_subsets(engine: Engine, table: Patterns, depth: int) -> Array:
    """An index of `table`, and of the subsets up to `depth` items short that a search left out."""
    memory, newest = engine.runtime.memory, table
    index, _ = build_index(table, table.segments, memory)
    for _ in range(depth):
        newest = collect(engine.runtime.alone(_unknown_subsets(index, newest, memory)), memory)
        if newest.rows == 0:
            break
        newest = newest.take(np.unique(build_index(newest, newest.segments, memory)[1], True)[1])
        table = collect([table, newest._replace(counts=engine.count(newest))], memory)
        index, _ = build_index(table, table.segments, memory)
    return index


def _unknown_subsets(index: Array, table: Patterns, memory: Memory) -> Iterator[Patterns]:
    longest = int(table.sizes.max(initial=1))
    page, is_dropped = new_page(memory, longest**2), np.zeros(longest, np.bool_)
    row = 0
    while row < table.rows:
        row = list_unknown_subsets(index, table, row, is_dropped, page)
        yield page.drain()
