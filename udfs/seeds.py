"""Frequent pairs that were counted before the search began."""

from typing import NamedTuple

import numpy as np

from .jit import Array, inlined
from .patterns import group_starts


class Seeds(NamedTuple):
    """Rank r is followed by partners[starts[r]:starts[r + 1]], ascending, with these counts."""

    starts: Array  # empty if the search is to count pairs itself
    partners: Array  # uint32
    counts: Array  # int64
    exact: bool  # if not, they were counted under fewer restrictions, and are upper bounds


NO_SEEDS = Seeds(np.empty(0, np.int64), np.empty(0, np.uint32), np.empty(0, np.int64), False)


def new_seeds(first: Array, second: Array, counts: Array, ranks: int, exact: bool) -> Seeds:
    """Pairs of ranks, in any order. One with a rank of -1 is dropped."""
    order = np.lexsort([second, first])
    order = order[(first[order] >= 0) & (second[order] >= 0)]
    starts = group_starts(first[order], ranks)
    return Seeds(starts, second[order].astype(np.uint32), counts[order], exact)


@inlined
def has_seeds(seeds: Seeds) -> bool:
    return len(seeds.starts) > 0


@inlined
def is_barren(seeds: Seeds, rank: int) -> bool:
    """Whether the seeds show that no frequent pair starts with `rank`."""
    return has_seeds(seeds) and seeds.starts[rank] == seeds.starts[rank + 1]
