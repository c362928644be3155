"""Baskets as rows of ascending items, beside the TIDMap of the same baskets."""

from typing import NamedTuple

import numpy as np

from .jit import Array, helper, kernel
from .machine import prefetch
from .memory import Memory
from .patterns import starts_of
from .ranking import Population, Ranking, TidMap, basket_states

LOOKAHEAD = 8  # rows; they lie scattered in memory, so scans fetch this far ahead


class Rows(NamedTuple):
    """Row r holds items[starts[r]:starts[r + 1]]. `occurrences` lists rows, item after item."""

    starts: Array  # int64
    items: Array  # uint32
    weights: Array  # int64
    occurrences: Array  # uint32


class Baskets(NamedTuple):
    """The whole input. Its items are ranks, and rank i occurs from occurrence_starts[i] on."""

    rows: Rows
    occurrence_starts: Array


def build_baskets(
    tidmap: TidMap, population: Population, ranking: Ranking, memory: Memory
) -> Baskets:
    """Keep the ranked items, each once per basket."""
    occurrence_starts = starts_of(ranking.items["baskets"])
    rows = Rows(
        memory.zeros(len(population.weights) + 2, np.int64),
        memory.empty(occurrence_starts[-1], np.uint32),
        population.weights,
        memory.empty(occurrence_starts[-1], np.uint32),
    )
    cursors = np.full(len(population.segment_starts), -1, np.int64)
    baskets = Baskets(rows, occurrence_starts)
    _fill_baskets(tidmap, ranking, basket_states(population, memory), cursors, baskets)
    return baskets


@kernel
def _fill_baskets(
    tidmap: TidMap, ranking: Ranking, states: Array, cursors: Array, baskets: Baskets
) -> None:
    rows, bounds = baskets
    for index in range(len(tidmap.codes)):
        ranks = ranking.by_list[ranking.list_starts[index] : ranking.list_starts[index + 1]]
        if len(ranks) == 0:
            continue
        for rank in ranks:
            cursors[ranking.items[rank].segment] = bounds[rank]
        for basket in tidmap.baskets[tidmap.starts[index] : tidmap.starts[index + 1]]:
            state = states[basket]
            place = cursors[np.uint32(state.segment)]
            if place >= 0 and state.weight and state.last_list != index:
                state.last_list = index
                rows.occurrences[place] = basket
                cursors[np.uint32(state.segment)] = place + 1
                rows.starts[basket + 2] += 1
        for rank in ranks:
            cursors[ranking.items[rank].segment] = -1
    for row in range(2, len(rows.starts)):
        rows.starts[row] += rows.starts[row - 1]
    for rank in range(len(bounds) - 1):
        append_item(rows, rows.occurrences[bounds[rank] : bounds[rank + 1]], rank)


@helper
def append_item(rows: Rows, occurrences: Array, item: int) -> None:
    """Transpose one item into rows. starts[r + 1] moves from the start of row r to its end."""
    for index in range(len(occurrences)):
        if index + LOOKAHEAD < len(occurrences):
            prefetch(rows.items, rows.starts[occurrences[index + LOOKAHEAD] + 1])
        row = occurrences[index]
        rows.items[rows.starts[row + 1]] = item
        rows.starts[row + 1] += 1
