"""Turns a node of an itemset search into rows, for ECLAT and the trie alike.

A node has a head, and extras: items that are in every basket that holds the head. Every choice of
extras gives an itemset of the same count, so the search leaves them out and they are added here.
The choices come by size and then in item order, which is the order of `top_k`.
"""

from typing import NamedTuple

import numpy as np

from .goal import ALL, Goal
from .jit import Array, helper, inlined, record, unsigned
from .machine import window
from .memory import Memory
from .patterns import Page, add_row, has_room
from .sorting import sort

END = np.iinfo(np.int32).max  # closes a sorted list, so that merging needs no bounds test

EXPANSION = record(
    rows_left=np.int64,
    count=np.int64,
    segment=np.int64,
    fixed=np.int64,
    optional=np.int64,
    chosen=np.int64,
    most_chosen=np.int64,
)


class Reporter(NamedTuple):
    page: Page
    expansion: Array  # one EXPANSION: how far the current node has been written out
    fixed: Array  # the items of every row
    optional: Array
    chosen: Array  # ascending indices into `optional`


def new_reporter(page: Page, longest: int, memory: Memory) -> Reporter:
    return Reporter(
        page,
        np.zeros(1, EXPANSION),
        memory.empty(longest + 1, np.int32),
        memory.empty(longest + 1, np.int32),
        memory.empty(longest + 1, np.uint32),
    )


@inlined
def begin_report(
    reporter: Reporter,
    goal: Goal,
    head: Array,
    extras: Array,
    count: int,
    segment: int,
    max_size: int,
) -> None:
    """Set up a node's rows for `write_rows`. Closed and maximal itemsets take all the extras."""
    expansion = reporter.expansion[0]
    optional = len(extras) if goal.target == ALL else 0
    fixed = len(head) + len(extras) - optional
    fewest, most = max(goal.min_size - fixed, 0), min(max_size - fixed, optional)
    if fewest > most:
        return
    for index in range(len(head)):
        reporter.fixed[index] = head[index]
    for index in range(len(extras) - optional):
        reporter.fixed[len(head) + index] = extras[index]
    for index in range(optional):
        reporter.optional[index] = extras[index]
    sort(window(reporter.fixed, 0, fixed))
    sort(window(reporter.optional, 0, optional))
    reporter.fixed[fixed] = reporter.optional[optional] = END
    expansion.rows_left, expansion.count, expansion.segment = goal.top_k, count, segment
    expansion.fixed, expansion.optional, expansion.most_chosen = fixed, optional, most
    _first_choice(reporter.chosen, fewest, optional)
    expansion.chosen = fewest


@inlined
def drop_rows_below(reporter: Reporter, bars: Array) -> None:
    """Give up on the current node if the bar has passed it."""
    expansion = reporter.expansion[0]
    if expansion.rows_left and expansion.count < bars[expansion.segment].count:
        expansion.rows_left = 0


@inlined
def write_rows(reporter: Reporter) -> bool:
    """Write what is left of the current node. False if the page filled first."""
    expansion = reporter.expansion[0]
    while expansion.rows_left:
        size = expansion.fixed + expansion.chosen
        if not has_room(reporter.page, size):
            return False
        start = add_row(reporter.page, size, expansion.count, expansion.segment)
        _merge(reporter, expansion.chosen, window(reporter.page.patterns.items, start, size))
        expansion.rows_left -= 1
        if not _next_choice(reporter.chosen, expansion.chosen, expansion.optional):
            if expansion.chosen == expansion.most_chosen:
                expansion.rows_left = 0
            else:
                expansion.chosen += 1
                _first_choice(reporter.chosen, expansion.chosen, expansion.optional)
    return True


@inlined
def _merge(reporter: Reporter, chosen: int, row: Array) -> None:
    if chosen == 0:
        for index in range(len(row)):
            row[index] = reporter.fixed[index]
        return
    from_fixed = 0
    for index in range(len(row)):
        fixed = reporter.fixed[unsigned(from_fixed)]
        optional = reporter.optional[reporter.chosen[unsigned(index - from_fixed)]]
        row[index] = min(fixed, optional)
        from_fixed += fixed < optional


@helper
def _first_choice(chosen: Array, size: int, available: int) -> None:
    for index in range(size):
        chosen[index] = index
    chosen[size] = available  # points at END


@inlined
def _next_choice(chosen: Array, size: int, available: int) -> bool:
    moving = size - 1
    while moving >= 0 and chosen[moving] == available - size + moving:
        moving -= 1
    if moving < 0:
        return False
    chosen[moving] += 1
    for index in range(moving + 1, size):
        chosen[index] = chosen[index - 1] + 1
    return True
