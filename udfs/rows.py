"""Baskets as rows of ascending items, beside the TIDMap of the same baskets."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .jit import Array, inlined, kernel, unsigned
from .machine import LANES, prefetch
from .memory import Memory
from .patterns import starts_of
from .ranking import (
    Facts,
    Population,
    Ranking,
    TidMap,
    basket_facts,
    forget,
    meets_first,
    segment_of,
)

LOOKAHEAD = 8  # rows; they lie scattered in memory, so scans fetch this far ahead

ForEach = Callable[[int, Callable[[int], None]], None]  # calls its work on threads


class Rows(NamedTuple):
    """Row r holds items[starts[r]:starts[r + 1]]. `occurrences` lists rows, item after item.

    The first row starts at LANES, so that a vector can be read back from the end of any row.
    """

    starts: Array  # int64
    items: Array  # uint32
    weights: Array  # int64
    occurrences: Array  # uint32


class Baskets(NamedTuple):
    """The whole input. Its items are ranks, and rank i occurs from occurrence_starts[i] on."""

    rows: Rows
    occurrence_starts: Array


def build_baskets(
    tidmap: TidMap, population: Population, ranking: Ranking, memory: Memory, for_each: ForEach
) -> Baskets:
    """Keep the ranked items, each once per basket."""
    occurrence_starts, count = starts_of(ranking.items["baskets"]), len(population.weights)
    rows = Rows(
        memory.zeros(count + 2, np.int64),
        memory.empty(LANES + occurrence_starts[-1], np.uint32),
        population.weights,
        memory.empty(occurrence_starts[-1], np.uint32),
    )
    cursors = np.full(len(population.segment_starts), -1, np.int64)
    baskets = Baskets(rows, occurrence_starts)
    sizes = memory.zeros(count, np.uint32)
    _list_occurrences(tidmap, ranking, basket_facts(population, memory), cursors, baskets, sizes)
    np.cumsum(sizes, out=rows.starts[2:])
    rows.starts[:] += LANES
    # Every part reads all the occurrences, so more than a few parts would gain nothing.
    parts = 1 if len(rows.items) < 1 << 17 else 4 if len(rows.items) > 1 << 24 else 2
    for_each(
        parts, lambda part: _transpose(baskets, count * part // parts, count * (part + 1) // parts)
    )
    return baskets


@kernel
def _list_occurrences(
    tidmap: TidMap, ranking: Ranking, facts: Facts, cursors: Array, baskets: Baskets, sizes: Array
) -> None:
    """Also counts the items of each row, in `sizes`."""
    rows, bounds = baskets
    for index in range(len(tidmap.codes)):
        ranks = ranking.by_list[ranking.list_starts[index] : ranking.list_starts[index + 1]]
        if len(ranks) == 0:
            continue
        for rank in ranks:
            cursors[ranking.items[rank].segment] = bounds[rank]
        listed = tidmap.baskets[tidmap.starts[index] : tidmap.starts[index + 1]]
        for entry, basket in enumerate(listed):
            prefetch(sizes, listed[unsigned(min(entry + 3 * LOOKAHEAD, len(listed) - 1))])
            place = cursors[segment_of(facts, basket)]
            if place >= 0 and meets_first(facts, basket):
                rows.occurrences[unsigned(place)] = basket
                cursors[segment_of(facts, basket)] = place + 1
                sizes[basket] += 1
        forget(facts, listed)
        for rank in ranks:
            cursors[ranking.items[rank].segment] = -1


@kernel
def _transpose(baskets: Baskets, first_row: int, stop_row: int) -> None:
    rows, bounds = baskets
    last = len(rows.occurrences) - 1
    for rank in range(len(bounds) - 1):
        for place in range(bounds[rank], bounds[rank + 1]):
            row = rows.occurrences[unsigned(place)]
            if first_row <= row < stop_row:
                soon = rows.occurrences[unsigned(min(place + LOOKAHEAD, last))]
                prefetch(
                    rows.starts, rows.occurrences[unsigned(min(place + 3 * LOOKAHEAD, last))] + 1
                )
                prefetch(rows.items, rows.starts[min(max(soon, first_row), stop_row - 1) + 1])
                append_item(rows, row, rank)


@inlined
def append_item(rows: Rows, row: int, item: int) -> None:
    """As row r fills, starts[r + 1] moves from its start to its end."""
    rows.items[unsigned(rows.starts[row + 1])] = item
    rows.starts[row + 1] += 1
