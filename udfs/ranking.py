"""From the TIDMap to the frequent items of each segment, rarest first.

An item's rank stands for the item in one segment. So from here on no kernel has to keep segments
apart: baskets of different segments simply share no ranks.
"""

from typing import NamedTuple

import numpy as np

from .jit import Array, inlined, kernel, record, unsigned
from .memory import Memory
from .patterns import group_starts

NO_CODE = -1  # NULL, an excluded item, or a value that is not in the data


class TidMap(NamedTuple):
    """List l says that item codes[l] is in baskets[starts[l]:starts[l + 1]], repeats and all."""

    codes: Array  # int32
    starts: Array  # int64
    baskets: Array  # uint32
    times: Array  # uint32; for sequences, the rank of each event's position


class Population(NamedTuple):
    """The baskets. Those of segment s are numbered from segment_starts[s] on."""

    weights: Array  # int64; a basket of weight 0 is left out
    segment_starts: Array

    @property
    def totals(self) -> Array:
        """The weight of each segment's baskets."""
        return np.add.reduceat(self.weights, self.segment_starts[:-1])


class Facts(NamedTuple):
    """What a scan of the TIDMap looks up by basket. The less there is, the more stays in cache."""

    weights: Array  # empty if all are 1
    segments: Array  # empty if there is one
    is_met: Array  # in the current list; all false between lists


ITEM = record(count=np.int64, baskets=np.int64, list=np.int32, segment=np.int32, code=np.int32)


class Ranking(NamedTuple):
    """Frequent items by rank, in order of segment, then priority, then count."""

    items: Array  # ITEM
    segment_starts: Array
    # The ranks that TIDMap list l stands for are by_list[list_starts[l]:list_starts[l + 1]].
    by_list: Array
    list_starts: Array


def basket_facts(population: Population, memory: Memory) -> Facts:
    weights, sizes = population.weights, np.diff(population.segment_starts)
    segments = np.repeat(np.arange(len(sizes), dtype=np.uint32), sizes * (len(sizes) > 1))
    return Facts(
        weights if (weights != 1).any() else weights[:0],
        memory.adopt(segments),
        memory.zeros(len(weights), np.bool_),
    )


def holding(tidmap: TidMap, codes: Array, basket_count: int) -> Array:
    """Flags for the baskets that hold at least one of `codes`."""
    holds = np.zeros(basket_count, np.bool_)
    for index in np.flatnonzero(np.isin(tidmap.codes, codes[codes != NO_CODE])):
        holds[tidmap.baskets[tidmap.starts[index] : tidmap.starts[index + 1]]] = True
    return holds


def count_items(tidmap: TidMap, population: Population, thresholds: Array, memory: Memory) -> Array:
    """An ITEM for each item and segment in which it is frequent, in the order of the TIDMap."""
    most = np.minimum(np.diff(tidmap.starts), len(thresholds)).sum()
    found = memory.empty(most, ITEM)
    tallies, touched = np.zeros(len(thresholds), ITEM), np.empty(len(thresholds), np.uint32)
    facts = basket_facts(population, memory)
    return found[: _count_items(tidmap, facts, thresholds, tallies, touched, found)]


def rank_items(
    items: Array, tidmap: TidMap, segments: int, priorities: Array | None = None
) -> Ranking:
    """Rank `items`. One with a lower priority comes first whatever its count."""
    keys = [items["code"], items["count"], priorities, items["segment"]]
    order = np.lexsort([key for key in keys if key is not None])
    by_list = np.empty(len(items), np.uint32)
    by_list[order] = np.arange(len(items))
    ranked = items[order]
    return Ranking(
        ranked,
        group_starts(ranked["segment"], segments),
        by_list,
        group_starts(items["list"], len(tidmap.codes)),
    )


def find_ranks(items: Array, segments: Array, codes: Array) -> Array:
    """The index in `items` of each code in its segment, or -1 if it is not there."""
    known = items["segment"].astype(np.int64) << 32 | items["code"]
    order = np.append(np.argsort(known), -1)
    wanted = segments.astype(np.int64) << 32 | codes
    places = np.searchsorted(known[order[:-1]], wanted)
    return np.where(np.append(known, -1)[order[places]] == wanted, order[places], -1)


@inlined
def weight_of(facts: Facts, basket: int) -> int:
    return facts.weights[basket] if len(facts.weights) else 1


@inlined
def segment_of(facts: Facts, basket: int) -> int:
    return facts.segments[basket] if len(facts.segments) else unsigned(0)


@inlined
def meets_first(facts: Facts, basket: int) -> bool:
    """Whether a basket counts, and the current list has not had it yet."""
    was_met, facts.is_met[basket] = facts.is_met[basket], True
    return not was_met and weight_of(facts, basket) > 0


@inlined
def forget(facts: Facts, baskets: Array) -> None:
    for basket in baskets:
        facts.is_met[basket] = False


@kernel
def _count_items(
    tidmap: TidMap, facts: Facts, thresholds: Array, tallies: Array, touched: Array, found: Array
) -> int:
    total = 0
    for index in range(len(tidmap.codes)):
        if tidmap.codes[index] == NO_CODE:
            continue
        listed, segments = tidmap.baskets[tidmap.starts[index] : tidmap.starts[index + 1]], 0
        for basket in listed:
            if meets_first(facts, basket):
                tally = tallies[segment_of(facts, basket)]
                if tally.baskets == 0:
                    touched[segments] = segment_of(facts, basket)
                    segments += 1
                tally.count += weight_of(facts, basket)
                tally.baskets += 1
        forget(facts, listed)
        for segment in touched[:segments]:
            tally = tallies[segment]
            if tally.count >= thresholds[segment]:
                tally.list, tally.segment, tally.code = index, segment, tidmap.codes[index]
                found[total] = tally
                total += 1
            tally.count = tally.baskets = 0
    return total
