"""From the TIDMap to the frequent items of each segment, rarest first.

An item's rank stands for the item in one segment. So from here on no kernel has to keep segments
apart: baskets of different segments simply share no ranks.
"""

import numpy as np

from .jit import Array, inlined, kernel, record, signed
from .machine import window
from .memory import Memory
from .sorting import lower_bound
from .tidmap import NO_CODE, Population, TidMap

ITEM = record(
    count=np.int64,
    baskets=np.int32,  # how many, with neither repeats nor those of weight 0
    start=np.int32,  # its run of the TIDMap
    stop=np.int32,
    segment=np.int32,
    code=np.int32,
)


def count_items(tidmap: TidMap, population: Population, thresholds: Array, memory: Memory) -> Array:
    """An ITEM for each item and segment in which it is frequent, in the order of the TIDMap."""
    fewest_baskets = max(thresholds.min() // population.weights.max(initial=1), 1)
    most = np.minimum(np.diff(tidmap.starts) // fewest_baskets, len(thresholds)).sum()
    found = memory.empty(most, ITEM)
    lists = tidmap.codes, tidmap.starts, tidmap.baskets
    return found[: _count_items(*lists, population, thresholds, found)]


def rank_items(items: Array, priorities: Array) -> Array:
    """In order of segment, then priority, then count. An item's index is then its rank."""
    return items[np.lexsort([items["code"], items["count"], priorities, items["segment"]])]


def find_ranks(items: Array, segments: Array, codes: Array) -> Array:
    """The index in `items` of each code in its segment, or -1 if it is not there."""
    known = items["segment"].astype(np.int64) << 32 | items["code"]
    order = np.append(np.argsort(known), -1)
    wanted = segments.astype(np.int64) << 32 | codes
    places = np.searchsorted(known[order[:-1]], wanted)
    return np.where(np.append(known, -1)[order[places]] == wanted, order[places], -1)


@kernel
def _count_items(
    codes: Array,
    starts: Array,
    baskets: Array,
    population: Population,
    thresholds: Array,
    found: Array,
) -> int:
    total, firsts = 0, population.segment_starts
    for index in range(len(codes)):
        start, end = starts[index], starts[index + 1]
        while start < end and codes[index] != NO_CODE:
            segment = lower_bound(firsts, 1, len(thresholds), signed(baskets[start]) + 1) - 1
            stop = lower_bound(baskets, start, end, firsts[segment + 1])
            count, distinct = _tally(window(baskets, start, stop - start), population.weights)
            if count >= thresholds[segment]:
                item = found[total]
                item.count, item.baskets, item.start, item.stop = count, distinct, start, stop
                item.segment, item.code = segment, codes[index]
                total += 1
            start = stop
    return total


@inlined
def _tally(run: Array, weights: Array) -> tuple[int, int]:
    """The weight and the number of a run's baskets."""
    if len(weights) == 0:
        distinct = 1
        for place in range(len(run) - 1):
            distinct += run[place] != run[place + 1]
        return distinct, distinct
    count, distinct, previous = 0, 0, -1
    for basket in run:
        weight = weights[basket] * (basket != previous)
        count, distinct, previous = count + weight, distinct + (weight > 0), signed(basket)
    return count, distinct
