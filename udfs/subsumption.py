"""Finds the patterns that lie within a longer one: itemsets, sequences and basket sequences."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .goal import WORK_PER_SLICE
from .index import MISSING, build_index, child_of, root_of
from .jit import Array, helper, kernel
from .memory import Memory
from .patterns import JOINS, Patterns


class Sweep(NamedTuple):
    slots: Array  # the index
    is_subsumed: Array  # by node
    reached_by: Array  # by node: the last pattern that reached it, plus one
    earlier: Array  # the nodes reached before the current step
    current: Array  # and within it


def flag_subsumed(
    patterns: Patterns, groups: Array, flags: Array, memory: Memory
) -> Iterator[None]:
    """Flag, a slice at a time, each pattern that is a proper part of another in its group."""
    index, nodes = build_index(patterns, groups, memory)
    sweep = Sweep(
        index,
        memory.zeros(len(index), np.bool_),
        memory.zeros(len(index), np.int64),
        memory.empty(len(index) + 1, np.int64),
        memory.empty(len(index), np.int64),
    )
    longest_first = np.argsort(-patterns.sizes, kind="stable")
    while len(longest_first):
        longest_first = longest_first[_sweep_slice(sweep, patterns, groups, nodes, longest_first) :]
        yield
    flags[:] = sweep.is_subsumed[nodes]


@kernel
def _sweep_slice(sweep: Sweep, patterns: Patterns, groups: Array, nodes: Array, rows: Array) -> int:
    """What lies within a subsumed pattern lies within the longer one too, so it is skipped."""
    work = done = 0
    while done < len(rows) and work < WORK_PER_SLICE:
        row = rows[done]
        if not sweep.is_subsumed[nodes[row]]:
            items = patterns.items[patterns.starts[row] : patterns.starts[row + 1]]
            work += 16 * len(items) * _flag_parts(sweep, items, groups[row], row + 1)
            sweep.is_subsumed[nodes[row]] = False
        done += 1
    return done


@helper
def _flag_parts(sweep: Sweep, items: Array, group: int, mark: int) -> int:
    """Run all paths of the trie along one pattern at once. Return how many nodes were reached."""
    sweep.earlier[0] = root_of(sweep.slots, group)
    earlier, current = 1, 0
    for place in range(len(items)):
        item, joining = items[place] & (JOINS - 1), current
        for source in range(earlier + joining):
            if source < earlier:
                node = child_of(sweep.slots, sweep.earlier[source], item)
            else:
                node = child_of(sweep.slots, sweep.current[source - earlier], item + JOINS)
            if node != MISSING:
                sweep.is_subsumed[node], sweep.current[current] = True, node
                current += 1
        if place + 1 == len(items) or items[place + 1] < JOINS:
            for node in sweep.current[:current]:
                if sweep.reached_by[node] != mark:
                    sweep.reached_by[node], sweep.earlier[earlier] = mark, node
                    earlier += 1
            current = 0
    return earlier
