"""What a search looks for, and how it tells Python why it returned."""

from typing import NamedTuple

import numpy as np

from .jit import Array, Record, inlined, record
from .machine import claim

UNLIMITED = 1 << 62

ALL, CLOSED, MAXIMAL, GENERATORS = range(4)

# Why a kernel returned. All but the last two ask to be called again.
PAUSED, NEEDS_ROOM, EXPLODES, FINISHED = range(4)
WORK_PER_SLICE = 1 << 24  # in steps of about a nanosecond


class Goal(NamedTuple):
    target: int = ALL
    min_size: int = 1
    max_size: int = UNLIMITED
    top_k: int = UNLIMITED  # no node needs to give more rows than this
    frequent_first: bool = False  # the order in which a rising bar cuts the most
    # An itemset of more items than this has more subsets than the caller could accept.
    explosive_size: int = UNLIMITED


# Per segment, the worst pattern that can still be a result: one of this count and size.
# It starts at the threshold, and a search for the top k raises it as it goes.
BAR = record(count=np.int64, size=np.int64)


class Bars:
    """The bar of each segment. It is replaced whole, so a running kernel never sees it change."""

    def __init__(self, thresholds: Array) -> None:
        self.current = np.empty(len(thresholds), BAR)
        self.current["count"], self.current["size"] = thresholds, UNLIMITED

    def lift(self, segments: Array, counts: Array, sizes: Array | int) -> None:
        lifted = self.current.copy()
        lifted["count"][segments], lifted["size"][segments] = counts, sizes
        self.current = lifted


class Exploded(Exception):
    """A search proved that there are more patterns than its caller could accept."""


@inlined
def size_limit(goal: Goal, bar: Record, count: int) -> int:
    """The most items that a result with this count, or a lower one, can have."""
    if count > bar.count:
        return goal.max_size
    return min(goal.max_size, bar.size) if count == bar.count else 0


class Tasks(NamedTuple):
    """Subtrees for threads to share.

    Each thread claims whole tasks while there are any. Then it goes round once more and joins the
    unfinished ones, claiming their children one at a time.
    """

    tickets: Array  # one shared counter
    claimed: Array  # per task, how many of its children have been claimed
    children: Array  # per task, how many it has; -1 until it has been opened


def new_tasks(count: int) -> Tasks:
    return Tasks(np.zeros(1, np.int64), np.zeros(count, np.int64), np.full(count, -1, np.int64))


@inlined
def next_task(tasks: Tasks, cursor: Record) -> bool:
    """Set cursor.task and cursor.owns_task. False when no work is left."""
    cursor.task = claim(tasks.tickets, 0)
    cursor.owns_task = cursor.task < len(tasks.claimed)
    while cursor.task >= len(tasks.claimed) and cursor.tasks_revisited < len(tasks.claimed):
        task = cursor.tasks_revisited
        cursor.tasks_revisited += 1
        if tasks.children[task] < 0 or tasks.claimed[task] < tasks.children[task]:
            cursor.task = task
    return cursor.task < len(tasks.claimed)
