"""Keeps each basket's best offers as its matching rules come by, in any order."""

from typing import NamedTuple

import numpy as np

from .jit import Array, kernel
from .matching import Matches
from .rows import Rows
from .sorting import lower_bound

NO_RULE = np.iinfo(np.int32).max


class Offers(NamedTuple):
    """By rule. Rules are numbered best first, and each offers one item."""

    items: Array  # any numbers that tell items apart
    ranks: Array  # the item's rank among the baskets' items, or -1


@kernel
def keep_best(matches: Matches, offers: Offers, rows: Rows, best: Array) -> None:
    """Row b of `best` holds basket b's rules in order, each for another item."""
    for index in range(len(matches.patterns)):
        rule, basket = matches.patterns[index], matches.baskets[index]
        kept = best[basket]
        if rule >= kept[-1]:
            continue
        stop = rows.starts[basket + 1]
        place = lower_bound(rows.items, rows.starts[basket], stop, offers.ranks[rule])
        if place < stop and rows.items[place] == offers.ranks[rule]:
            continue
        # The rule that has to make way: the one for the same item, or else the worst.
        place = 0
        while place + 1 < len(kept) and kept[place] != NO_RULE:
            if offers.items[kept[place]] == offers.items[rule]:
                break
            place += 1
        if rule < kept[place]:
            while place and kept[place - 1] > rule:
                kept[place] = kept[place - 1]
                place -= 1
            kept[place] = rule
