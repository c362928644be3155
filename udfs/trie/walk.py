"""Support counting: the one traversal that all routing strategies share."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..ends import END, add_end, add_first_ends, followers, own_followers
from ..events import Events, reach
from ..goal import WORK_PER_SLICE
from ..jit import Array, helper, kernel_with, signed, unsigned
from ..machine import claim
from ..memory import Memory
from ..tidmap import weight_of
from .routing import CHANGE, MOVE, NOWHERE, WALK, Scratch, Site
from .routing import auto as route
from .trie import Layout


class Counting(NamedTuple):
    """One pass over the transactions, which the threads share."""

    layout: Layout
    depth: int  # of the leaves
    events: Events
    next_sequence: Array  # one shared counter


class Walker(NamedTuple):
    counts: Array  # by node
    scratch: Scratch
    ends: Array  # under gap limits: per depth, a row with the ends of the current path
    end_counts: Array


def count_leaves(
    counting: Counting, strategy: Callable[..., None], ranks: int, memory: Memory
) -> Iterator[Array | None]:
    """One thread's share of a pass, a slice at a time. The last step gives its counts by node."""
    longest, rows = counting.events.longest, counting.depth + 1
    pending = rows * min(longest, ranks) + 1
    scratch = Scratch(
        np.zeros(1, WALK),
        moves=memory.empty(pending, MOVE),
        is_used=memory.empty(ranks, np.bool_),
        keys=memory.empty(longest, np.int64),
        pointers=memory.adopt(np.full(ranks, NOWHERE, np.uint32)),
        following=memory.empty(longest, np.uint32),
        changes=memory.empty(pending, CHANGE),
    )
    ends = memory.empty(0 if counting.events.is_greedy else rows * longest, END).reshape(rows, -1)
    counts = memory.zeros(len(counting.layout.labels), np.int64)
    walker = Walker(counts, scratch, ends, np.zeros(rows, np.int64))
    while not kernel_with(_walk_slice, route=strategy)(counting, walker):
        yield None
    yield counts


def _walk_slice(counting: Counting, walker: Walker) -> bool:
    """Walk the trie with transaction after transaction. True when none is left."""
    layout, events, scratch = counting.layout, counting.events, walker.scratch
    walk, work = scratch.walk[0], 0
    while work < WORK_PER_SLICE:
        if walk.moves == 0:
            walk.sequence = claim(counting.next_sequence, 0)
            if walk.sequence >= len(events.starts) - 1:
                return True
            walk.first_event = events.starts[walk.sequence]
            walk.stop_event = events.starts[walk.sequence + 1]
            node, walk.depth, start, stop = 0, 0, walk.first_event, walk.stop_event
        else:
            walk.moves -= 1
            move = scratch.moves[unsigned(walk.moves)]
            node, walk.depth = signed(move.node), move.depth
            start, stop = reach(events.next_start, move.event), walk.stop_event
            if not events.is_greedy:
                start, stop = _extend_ends(events, walker, layout.labels[node])
                if walker.end_counts[walk.depth] == 0:
                    continue
            if walk.depth == counting.depth:
                walker.counts[unsigned(node)] += weight_of(events.weights, walk.sequence)
                continue
        stop = min(stop, walk.stop_event - (counting.depth - walk.depth - 1))  # leave enough items
        edges = layout.nodes[unsigned(node)]
        if start < stop:
            first = signed(edges.first)
            site = Site(
                layout, first, first + edges.edges, edges.offsets, events.items, start, stop
            )
            route(site, scratch)
        work += 16 + 4 * max(stop - start, 0)
    return False


@helper
def _extend_ends(events: Events, walker: Walker, item: int) -> tuple[int, int]:
    """Find every end of the path with `item` added. Return the range that may follow any."""
    walk = walker.scratch.walk[0]
    ends, count = walker.ends[walk.depth], 0
    if walk.depth == 1:
        count = add_first_ends(events, walk.sequence, item, ends, 0)
    else:
        parents = walker.ends[walk.depth - 1][: walker.end_counts[walk.depth - 1]]
        for index in range(len(parents)):
            start, stop = own_followers(events, parents, index)
            for event in range(start, stop):
                if events.items[event] == item:
                    count = add_end(ends, 0, count, event, parents[index])
    walker.end_counts[walk.depth] = count
    earliest, latest = walk.stop_event, 0
    for end in ends[:count]:
        start, stop = followers(events, end.event, end.deadline)
        earliest, latest = min(earliest, start), max(latest, stop)
    return earliest, latest
