"""Routing strategies (the paper's section 3.2), under the paper's names.

Each finds the edges of a node whose labels occur in `items[start:stop]`, the rest of the
transaction, and pushes each such child with its label's first occurrence.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..jit import Array, Record, inlined, record, signed, unsigned
from ..machine import window
from ..sorting import lower_bound, shell_sort
from .trie import HYBRID, LINKED, OFFSET_INDEX, Layout

NOWHERE = np.iinfo(np.uint32).max

MOVE = record(node=np.uint32, event=np.uint32, depth=np.uint32)
CHANGE = record(item=np.uint32, pointer=np.uint32, depth=np.uint32)
WALK = record(
    sequence=np.int64,
    first_event=np.int64,  # of the current transaction
    stop_event=np.int64,
    depth=np.int64,  # of the node being routed from
    moves=np.int64,
    changes=np.int64,
)


class Scratch(NamedTuple):
    walk: Array  # one WALK
    moves: Array  # MOVE: the stack of edges still to follow
    is_used: Array  # the bitvector of labels already met, offset by the node's lowest
    keys: Array  # item << 32 | event, to be sorted
    pointers: Array  # the position array: each item's current occurrence
    following: Array  # and for each event of the transaction, its item's next one
    changes: Array  # CHANGE: how to put the pointers back


class Site(NamedTuple):
    """Where a strategy is asked for the way."""

    layout: Layout
    first: int  # the node's children
    last: int
    offsets: int
    items: Array
    start: int
    stop: int


@inlined
def _push(scratch: Scratch, child: int, event: int, is_found: bool) -> None:
    walk = scratch.walk[0]
    move = scratch.moves[unsigned(walk.moves)]
    move.node, move.event, move.depth = child, event, walk.depth + 1
    walk.moves += is_found


# Search for the corresponding item


@inlined
def lookup_seq(site: Site, scratch: Scratch) -> None:
    for child in range(site.first, site.last):
        label, event = site.layout.labels[unsigned(child)], site.start
        while event < site.stop and site.items[unsigned(event)] != label:
            event += 1
        _push(scratch, child, event, event < site.stop)


@inlined
def lookup_seq_array(site: Site, scratch: Scratch) -> None:
    _rewind_pointers(site, scratch)
    _follow_pointers(site, scratch)


@inlined
def _rewind_pointers(site: Site, scratch: Scratch) -> None:
    """Leave only the changes of this node's ancestors. At the root, index the transaction."""
    walk = scratch.walk[0]
    while walk.changes and scratch.changes[walk.changes - 1].depth >= walk.depth:
        walk.changes -= 1
        scratch.pointers[scratch.changes[walk.changes].item] = scratch.changes[walk.changes].pointer
    if walk.depth == 0:
        _index_positions(site.items, scratch, walk)


@inlined
def _follow_pointers(site: Site, scratch: Scratch) -> None:
    walk, pointers = scratch.walk[0], scratch.pointers
    for child in range(site.first, site.last):
        item = site.layout.labels[unsigned(child)]
        event = pointers[item]
        if walk.first_event <= event < site.start:
            change = scratch.changes[walk.changes]
            change.item, change.pointer, change.depth = item, event, walk.depth
            walk.changes += 1
            while event < site.start:
                event = scratch.following[event - walk.first_event]
            pointers[item] = event
        _push(scratch, child, event, site.start <= event < site.stop)


@inlined
def _index_positions(items: Array, scratch: Scratch, walk: Record) -> None:
    """Pointers left by other transactions lie outside this one, so they need no clearing."""
    for event in range(walk.stop_event - 1, walk.first_event - 1, -1):
        later = scratch.pointers[items[event]]
        is_ours = event < later < walk.stop_event
        scratch.following[event - walk.first_event] = later if is_ours else NOWHERE
        scratch.pointers[items[event]] = event


# Search for the corresponding label


@inlined
def _lookup_edge(find: Callable[..., int], site: Site, scratch: Scratch) -> None:
    """`find` gives the child labelled `item` if there is one, and else any child."""
    lowest, highest = _clear_used(site, scratch)
    child, walk = site.first, scratch.walk[0]
    all_found = walk.moves + site.last - site.first
    for event in range(site.start, site.stop):
        item = signed(site.items[unsigned(event)])
        if lowest <= item <= highest and not scratch.is_used[unsigned(item - lowest)]:
            scratch.is_used[unsigned(item - lowest)] = True
            child = find(site, item, child)
            _push(scratch, child, event, site.layout.labels[unsigned(child)] == item)
            if walk.moves == all_found:
                return


@inlined
def _clear_used(site: Site, scratch: Scratch) -> tuple[int, int]:
    lowest = signed(site.layout.labels[site.first])
    highest = signed(site.layout.labels[site.last - 1])
    is_used = window(scratch.is_used, 0, highest - lowest + 1)
    for index in range(len(is_used)):
        is_used[index] = False
    return lowest, highest


@inlined
def _by_offset(site: Site, item: int, previous: int) -> int:
    place = site.offsets + item - site.layout.labels[unsigned(site.first)]
    return signed(site.layout.by_offset[unsigned(place)])


@inlined
def _by_halving(site: Site, item: int, previous: int) -> int:
    return lower_bound(site.layout.labels, site.first, site.last, item)


@inlined
def _from_first(site: Site, item: int, previous: int) -> int:
    return _from_previous(site, item, site.first)


@inlined
def _from_previous(site: Site, item: int, previous: int) -> int:
    child, labels = previous, site.layout.labels
    if labels[unsigned(child)] > item:
        while labels[unsigned(child)] > item:
            child -= 1
    else:
        while labels[unsigned(child)] < item:
            child += 1
    return child


@inlined
def lookup_edge_oi(site: Site, scratch: Scratch) -> None:
    _lookup_edge(_by_offset, site, scratch)


@inlined
def lookup_edge_bin(site: Site, scratch: Scratch) -> None:
    _lookup_edge(_by_halving, site, scratch)


@inlined
def lookup_edge_lin(site: Site, scratch: Scratch) -> None:
    _lookup_edge(_from_first, site, scratch)


@inlined
def lookup_edge_commute(site: Site, scratch: Scratch) -> None:
    _lookup_edge(_from_previous, site, scratch)


# Simultaneous traversal


@inlined
def merge_sort_remove(site: Site, scratch: Scratch) -> None:
    keys = window(scratch.keys, 0, site.stop - site.start)
    for index in range(len(keys)):
        keys[index] = signed(site.items[site.start + index]) << 32 | site.start + index
    shell_sort(keys)
    distinct = 1
    for index in range(1, len(keys)):
        keys[distinct] = keys[index]
        distinct += keys[index] >> 32 != keys[distinct - 1] >> 32
    _merge(site, scratch, window(keys, 0, distinct))


@inlined
def merge_bitvec_sort(site: Site, scratch: Scratch) -> None:
    lowest, highest = _clear_used(site, scratch)
    distinct = 0
    for event in range(site.start, site.stop):
        item = signed(site.items[unsigned(event)])
        if lowest <= item <= highest and not scratch.is_used[item - lowest]:
            scratch.is_used[item - lowest] = True
            scratch.keys[distinct] = item << 32 | event
            distinct += 1
    shell_sort(window(scratch.keys, 0, distinct))
    _merge(site, scratch, window(scratch.keys, 0, distinct))


@inlined
def _merge(site: Site, scratch: Scratch, keys: Array) -> None:
    child, index = site.first, 0
    while child < site.last and index < len(keys):
        label, key = site.layout.labels[unsigned(child)], keys[unsigned(index)]
        _push(scratch, child, key & NOWHERE, label == key >> 32)
        child, index = child + (label <= key >> 32), index + (label >= key >> 32)


@inlined
def itemset(site: Site, scratch: Scratch) -> None:
    """A basket is sorted and has no repeats, so it merges with the edges as it is."""
    child, event, labels = site.first, site.start, site.layout.labels
    if site.offsets >= 0:
        lowest, highest = labels[site.first], labels[site.last - 1]
        while event < site.stop and site.items[unsigned(event)] <= highest:
            item = signed(max(site.items[unsigned(event)], lowest))
            child = _by_offset(site, item, child)
            _push(scratch, child, event, labels[unsigned(child)] == site.items[unsigned(event)])
            event += 1
        return
    while child < site.last and event < site.stop:
        label, item = labels[unsigned(child)], site.items[unsigned(event)]
        _push(scratch, child, event, label == item)
        child, event = child + (label <= item), event + (label >= item)


# Further improvements (section 5)


@inlined
def auto(site: Site, scratch: Scratch) -> None:
    """Hybrid edges, and a strategy per node."""
    _rewind_pointers(site, scratch)
    if site.last - site.first <= 2 * (site.stop - site.start):
        _follow_pointers(site, scratch)
    elif site.offsets >= 0:
        lookup_edge_oi(site, scratch)
    else:
        lookup_edge_bin(site, scratch)


# Each strategy, and the edges that it needs.
STRATEGIES: dict[str, tuple[Callable[..., None], int]] = {
    strategy.__name__: (strategy, edges)
    for strategy, edges in [
        (lookup_seq, LINKED),
        (lookup_seq_array, LINKED),
        (lookup_edge_oi, OFFSET_INDEX),
        (lookup_edge_bin, LINKED),
        (lookup_edge_lin, LINKED),
        (lookup_edge_commute, LINKED),
        (merge_sort_remove, LINKED),
        (merge_bitvec_sort, LINKED),
        (itemset, HYBRID),
        (auto, HYBRID),
    ]
}
