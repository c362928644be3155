"""Finds the items that are frequent in some rows: one row of the table of pairs."""

from typing import NamedTuple

import numpy as np

from ..jit import Array, helper, inlined, pasted, record, unsigned
from ..machine import LANES, fill_lanes, lanes_at_least, lowest_bit, window
from ..memory import Memory
from ..rows import Rows
from ..scan import Scan, gather
from ..seeds import Seeds

PARTNER = record(count=np.int64, rows=np.uint32, item=np.uint32)


class Counting(NamedTuple):
    lowest: int  # the items from here up to `stop`
    stop: int
    min_count: int
    weighted: bool


class Tallies(NamedTuple):
    rows: Array  # these two are per item, and all zero between uses
    weights: Array
    partners: Array  # PARTNER: the result


def new_tallies(items: int, memory: Memory) -> Tallies:
    return Tallies(
        memory.zeros(items + LANES, np.uint32),
        memory.zeros(items, np.int64),
        memory.empty(items, PARTNER),
    )


@helper
def count_partners(
    rows: Rows, selected: Array, counting: Counting, scan: Scan, tallies: Tallies
) -> int:
    """List the frequent items of the selected rows, and return how many there are."""
    index = last_block = filled = met = 0
    while index < len(selected):
        last_block = index
        index, filled = gather(rows, selected, index, counting.lowest, scan)
        for item in window(scan.items, 0, filled):
            tallies.rows[item] += 1
        for place in range(filled if counting.weighted else 0):
            tallies.weights[scan.items[place]] += rows.weights[selected[scan.owners[place]]]
        met += filled

    found = index = 0
    if counting.stop - counting.lowest < LANES * met:
        return _settle_all(counting, tallies)
    while True:  # the last block is still in `scan`
        for item in window(scan.items, 0, filled):
            found = _settle(item, counting, tallies, found)
        if index == last_block:
            return found
        index, filled = gather(rows, window(selected, 0, last_block), index, counting.lowest, scan)


@inlined
def _settle_all(counting: Counting, tallies: Tallies) -> int:
    """Most items are rare, and are cleared a vector at a time."""
    found, least_rows = 0, 1 if counting.weighted else counting.min_count
    for first in range(counting.lowest, counting.stop, LANES):
        hits = lanes_at_least(tallies.rows, first, least_rows)
        while hits:
            found = _settle(unsigned(first + lowest_bit(hits)), counting, tallies, found)
            hits &= hits - 1
        fill_lanes(tallies.rows, first, 0)
    return found


@inlined
def _settle(item: int, counting: Counting, tallies: Tallies, found: int) -> int:
    """Clear an item's tallies, and keep it if it is frequent."""
    partner = tallies.partners[unsigned(found)]
    partner.item = item
    partner.rows = partner.count = count = tallies.rows[item]
    tallies.rows[item] = 0
    if counting.weighted:
        partner.count = count = tallies.weights[item]
        tallies.weights[item] = 0
    return found + (count >= counting.min_count)


@pasted
def recall_partners(seeds: Seeds, rank: int, lowest: int, rows: int, tallies: Tallies) -> int:
    """The same list, from pairs that SQL has counted. With weights, its `rows` are only bounds."""
    found = 0
    for index in range(seeds.starts[rank], seeds.starts[rank + 1]):
        partner, count = tallies.partners[found], seeds.counts[index]
        partner.item, partner.count, partner.rows = seeds.partners[index], count, min(count, rows)
        found += partner.item >= lowest
    return found
