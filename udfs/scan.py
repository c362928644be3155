"""Reads the high items of scattered rows as one flat list.

A loop over each short row would end in a mispredicted branch, which costs more than the row does.
So rows are copied a vector at a time, and whoever uses them loops over the copy.
"""

from typing import NamedTuple

import numpy as np

from .jit import Array, helper, inlined, unsigned
from .machine import LANES, copy_backwards, fill_lanes, prefetch
from .memory import Memory
from .rows import LOOKAHEAD, Rows

BLOCK = 2048  # entries; few enough to stay in the first-level cache


class Scan(NamedTuple):
    items: Array
    owners: Array  # for each item, its row's place in the selection
    # For bitmaps: the rows of one word, and that word for every item.
    word_rows: Array
    column: Array


def new_scan(items: int, memory: Memory) -> Scan:
    room = BLOCK + items + LANES  # a block ends with a whole row
    return Scan(
        memory.empty(room, np.uint32),
        memory.empty(room, np.uint32),
        np.empty(64, np.uint32),
        memory.empty(items, np.int64),
    )


@helper
def gather(rows: Rows, selected: Array, first: int, lowest: int, scan: Scan) -> tuple[int, int]:
    """Copy the items from `lowest` up, of a block of the selected rows from `first` on.

    Returns where the next block starts, and how many items this one has.
    """
    index, filled = first, 0
    while index < len(selected) and filled < BLOCK:
        _fetch_ahead(rows, selected, index)
        row = selected[unsigned(index)]
        start, end = rows.starts[row], rows.starts[row + 1]
        while True:
            copied = min(copy_backwards(rows.items, end, lowest, scan.items, filled), end - start)
            fill_lanes(scan.owners, filled, index)
            if copied < LANES:
                break
            end, filled = end - LANES, filled + LANES  # so the next copy need not wait for this one
        index, filled = index + 1, filled + copied
    return index, filled


@inlined
def _fetch_ahead(rows: Rows, selected: Array, index: int) -> None:
    last = len(selected) - 1
    prefetch(rows.starts, selected[unsigned(min(index + 2 * LOOKAHEAD, last))] + 1)
    end = rows.starts[selected[unsigned(min(index + LOOKAHEAD, last))] + 1]
    prefetch(rows.items, end - 1)
    prefetch(rows.items, end - LANES)
