"""Equisupport extensions of itemsets (the paper's section 3.4), and the rows that they give."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..goal import EXPLODES, FINISHED, PAUSED, Exploded, Goal, size_limit
from ..jit import Array, kernel
from ..patterns import Patterns
from ..reporter import Reporter, begin_report, write_rows

NO_EXTRAS = -1


class Extras(NamedTuple):
    """The paper's ee_lists, chained so that a node's list runs on into its ancestors'."""

    codes: Array = np.empty(0, np.int32)
    previous: Array = np.empty(0, np.int64)

    def adding(self, lists: Array, owners: Array, codes: Array) -> tuple["Extras", Array]:
        """Add `codes` to the `lists` of their ascending `owners`. Return the new lists too."""
        cells = len(self.codes) + np.arange(len(codes))
        previous = np.where(np.diff(owners, prepend=-1) == 0, cells - 1, lists[owners])
        is_last, lists = np.diff(owners, append=-1) != 0, lists.copy()
        lists[owners[is_last]] = cells[is_last]
        return Extras(np.append(self.codes, codes), np.append(self.previous, previous)), lists


class Nodes(NamedTuple):
    heads: Array  # int32 codes, a row per node
    counts: Array
    segments: Array
    lists: Array


def report(
    nodes: Nodes, extras: Extras, goal: Goal, reporter: Reporter, bars: Array
) -> Iterator[Patterns]:
    done, found = np.zeros(1, np.int64), np.empty(len(reporter.optional), np.int32)
    status = PAUSED
    while status != FINISHED:
        status = _report_slice(nodes, extras, goal, reporter, bars, found, done)
        if status == EXPLODES:
            raise Exploded
        yield reporter.page.drain()


@kernel
def _report_slice(
    nodes: Nodes,
    extras: Extras,
    goal: Goal,
    reporter: Reporter,
    bars: Array,
    found: Array,
    done: Array,
) -> int:
    while write_rows(reporter):
        node = done[0]
        if node == len(nodes.counts):
            return FINISHED
        done[0] += 1
        cell, size = nodes.lists[node], 0
        while cell != NO_EXTRAS:
            found[size] = extras.codes[cell]
            cell, size = extras.previous[cell], size + 1
        head, count, segment = nodes.heads[node], nodes.counts[node], nodes.segments[node]
        if len(head) + size > goal.explosive_size:
            return EXPLODES
        max_size = size_limit(goal, bars[segment], count)
        begin_report(reporter, goal, head, found[:size], count, segment, max_size)
    return PAUSED
