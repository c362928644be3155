"""Baskets as rows of ascending items, beside the TIDMap of the same baskets."""

from typing import NamedTuple

import numpy as np

from .blocks import BLOCKS_PER_PART, Runs, block_bounds, new_runs, next_block, skip_to
from .jit import Array, inlined, kernel, rank_type, signed, unsigned
from .machine import LANES, window
from .memory import Memory
from .patterns import starts_of
from .tidmap import ForEach, Population, TidMap, weight_of

LOOKAHEAD = 8  # rows; they lie scattered in memory, so scans fetch this far ahead
LEAST_PARTS = 4  # for threads to share, if there are that many blocks


class Rows(NamedTuple):
    """Row r holds items[starts[r]:starts[r + 1]]. `occurrences` lists rows, item after item.

    The first row starts at LANES, so that a vector can be read back from the end of any row.
    """

    starts: Array  # int64
    items: Array  # of `rank_type`
    weights: Array  # int64, or ALL_ONES
    occurrences: Array  # uint32


class Baskets(NamedTuple):
    """The whole input. The rows hold ranks."""

    rows: Rows
    items: Array  # ITEM, by rank; its run is in `rows.occurrences`


def build_baskets(
    tidmap: TidMap, population: Population, items: Array, memory: Memory, for_each: ForEach
) -> Baskets:
    """Keep the ranked items, each once per basket. If they are so already, share the TIDMap."""
    occurrences, sizes = tidmap.baskets, items["baskets"]
    if (sizes != items["stop"] - items["start"]).any():
        occurrences, bounds = memory.empty(sizes.sum(), np.uint32), starts_of(sizes)
        _copy_distinct(tidmap.baskets, items, population.weights, occurrences)
        items = items.copy()
        items["start"], items["stop"] = bounds[:-1], bounds[1:]
    rows = Rows(
        memory.empty(population.size + 1, np.int64),
        memory.empty(LANES + sizes.sum(), rank_type(len(items))),
        population.remaining_weights,
        occurrences,
    )
    rows.starts[0] = LANES
    blocks = block_bounds(sizes, population.size)
    step = min(-(-len(blocks) // LEAST_PARTS), BLOCKS_PER_PART)

    def transpose_part(part: int) -> None:
        runs = new_runs(occurrences, items["start"], items["stop"])
        _transpose(runs, blocks[part * step : (part + 1) * step + 1], rows)

    for_each(-(-(len(blocks) - 1) // step), transpose_part)
    return Baskets(rows, items)


@kernel
def _copy_distinct(baskets: Array, items: Array, weights: Array, occurrences: Array) -> None:
    total = 0
    for item in items:
        previous = -1
        for basket in baskets[item.start : item.stop]:
            if basket != previous and weight_of(weights, basket):
                occurrences[unsigned(total)], total = basket, total + 1
            previous = signed(basket)


@kernel
def _transpose(runs: Runs, blocks: Array, rows: Rows) -> None:
    top = LANES + skip_to(runs, blocks[0])
    for block in range(len(blocks) - 1):
        first = blocks[block]
        top = next_block(runs, first, rows.starts[first + 1 : blocks[block + 1] + 1], top)
        for rank in range(len(runs.ends)):
            start = runs.starts[rank]
            for row in window(runs.baskets, start, runs.stops[rank] - start):
                append_item(rows, row, rank)


@inlined
def append_item(rows: Rows, row: int, item: int) -> None:
    """As row r fills, starts[r + 1] moves from its start to its end."""
    end = unsigned(row + 1)
    rows.items[unsigned(rows.starts[end])] = item
    rows.starts[end] += 1
