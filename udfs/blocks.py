"""Reads runs of the TIDMap side by side, a block of baskets at a time.

Turning the TIDMap into rows scatters its entries. Within a block they stay in the processor's
cache, so the time an entry takes does not grow with the data.
"""

from typing import NamedTuple

import numpy as np

from .jit import Array, helper, signed, unsigned
from .sorting import lower_bound

BLOCK_ENTRIES = 1 << 16
ENTRIES_PER_RUN = 16  # or a block would spend its time on going from run to run
BLOCKS_PER_PART = 32  # a kernel call


class Runs(NamedTuple):
    """The current block has baskets[starts[r]:stops[r]] of run r, which goes on up to ends[r]."""

    baskets: Array
    starts: Array  # int64
    stops: Array
    ends: Array


def new_runs(baskets: Array, starts: Array, ends: Array) -> Runs:
    return Runs(baskets, *(bounds.astype(np.int64) for bounds in (starts, starts, ends)))


def block_bounds(sizes: Array, basket_count: int) -> Array:
    """The first basket of each block, for runs of these sizes, and where the last block ends."""
    blocks = sizes.sum() // max(BLOCK_ENTRIES, ENTRIES_PER_RUN * len(sizes)) + 1
    return np.arange(blocks + 1) * basket_count // blocks


@helper
def skip_to(runs: Runs, basket: int) -> int:
    """Let the next block start at `basket`. Return how many entries that passes over."""
    skipped = 0
    for run in range(len(runs.ends)):
        stop = lower_bound(runs.baskets, runs.stops[run], runs.ends[run], basket)
        skipped, runs.stops[run] = skipped + stop - runs.stops[run], stop
    return skipped


@helper
def next_block(runs: Runs, first: int, places: Array, top: int) -> int:
    """Go on to the len(places) baskets from `first`, and lay their entries out from `top`.

    places[b - first] becomes the place of basket b's first entry. Returns where the last one's end.
    """
    for index in range(len(places)):
        places[index] = 0
    for run in range(len(runs.ends)):
        entry, end = runs.stops[run], runs.ends[run]
        runs.starts[run] = entry
        while entry < end and signed(runs.baskets[unsigned(entry)]) - first < len(places):
            places[unsigned(signed(runs.baskets[unsigned(entry)]) - first)] += 1
            entry += 1
        runs.stops[run] = entry
    for index in range(len(places)):
        places[index], top = top, top + places[index]
    return top
