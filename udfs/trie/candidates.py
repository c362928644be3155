"""Candidate generation (the paper's section 3.3): which labels may extend each leaf."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..jit import Array, helper, kernel, signed
from ..memory import Memory
from .trie import LINKED, Layout, Level, Trie, find_child

INTERSECTION, SIMPLE, NO_PRUNING = range(3)
SIBLINGS, LATER_SIBLINGS, SUFFIX, ANY_ITEM = range(4)
LEAVES_PER_SLICE = 1 << 14


class Method(NamedTuple):
    # Where a leaf's potential candidates come from. Itemsets join it with LATER_SIBLINGS, and
    # sequences with all SIBLINGS, itself included. Under max_gap a pattern need not be frequent
    # without its last item but one, so they come from the children of its SUFFIX.
    source: int
    pruning: int
    first_dropped: int  # 1 if a pattern need not be frequent without its first item


class Work(NamedTuple):
    paths: Array  # of the leaves of one slice
    places: Array
    parents: Array
    is_equisupport: Array  # by place; such a leaf serves subset checks, and nothing else
    item_ranges: Array  # by rank: the first rank of its segment, and the first of the next
    stems: Array  # the paper's v_j: the leaves' prefix without its item j
    new_parents: Array
    new_labels: Array


def generate(
    trie: Trie, is_equisupport: Array, item_ranges: Array, method: Method, memory: Memory
) -> Iterator[Level]:
    """The next level, a slice at a time."""
    layout, places = trie.lay_out(LINKED, False, memory)
    flags = memory.zeros(len(layout.labels), np.bool_)
    flags[places] = is_equisupport
    room = len(item_ranges) + (1 << 18)
    new_parents, new_labels = memory.empty(room, np.int64), memory.empty(room, np.uint32)
    stems = np.empty(len(trie.levels), np.int64)
    start = 0
    while start < len(places):
        leaves = np.arange(start, min(start + LEAVES_PER_SLICE, len(places)))
        first_parent = places[0] - len(trie.levels[-2].labels)
        parents = first_parent + trie.leaves.parents[leaves]
        work = Work(
            trie.paths(leaves),
            places[leaves],
            parents,
            flags,
            item_ranges,
            stems,
            new_parents,
            new_labels,
        )
        done, found = _generate(layout, method, work)
        yield Level(
            memory.adopt(new_parents[:found] + start), memory.adopt(new_labels[:found].copy())
        )
        start += done


@kernel
def _generate(layout: Layout, method: Method, work: Work) -> tuple[int, int]:
    """Return how many leaves were extended before the room ran out, and by how many labels."""
    total = 0
    for leaf in range(len(work.places)):
        if total + len(work.item_ranges) > len(work.new_labels):
            return leaf, total
        path, place, labels = work.paths[leaf], work.places[leaf], work.new_labels[total:]
        if method.pruning == INTERSECTION and (
            leaf == 0 or work.parents[leaf - 1] != work.parents[leaf]
        ):
            for dropped in range(len(path) - 1):
                work.stems[dropped] = _find_without(layout, path[:-1], dropped)
        found = 0 if work.is_equisupport[place] else _potential(layout, method, work, leaf, labels)
        if method.source in (SIBLINGS, LATER_SIBLINGS):
            if method.pruning == SIMPLE:
                found = _prune_simply(layout, path, method.first_dropped, labels[:found])
            elif method.pruning == INTERSECTION:
                stems = work.stems[method.first_dropped : len(path) - 1]
                found = _prune_by_intersection(layout, stems, path[-1], labels[:found])
        for index in range(found):
            work.new_parents[total + index] = leaf
        total += found
        # An itemset's subsets come after it in the trie (Property 1), so a dead end can go at
        # once. A sequence's subsequences may come before it.
        parent = layout.nodes[work.parents[leaf]]
        if method.source == LATER_SIBLINGS and found == 0 and parent.first == place:
            parent.first, parent.edges = place + 1, parent.edges - 1
    return len(work.places), total


@helper
def _potential(layout: Layout, method: Method, work: Work, leaf: int, labels: Array) -> int:
    path = work.paths[leaf]
    if method.source == ANY_ITEM:
        first, stop = work.item_ranges[path[0]]
        for rank in range(first, stop):
            labels[rank - first] = rank
        return stop - first
    node = _find_without(layout, path, 0) if method.source == SUFFIX else work.parents[leaf]
    if node < 0:
        return 0
    first = signed(layout.nodes[node].first)
    stop, found = first + layout.nodes[node].edges, 0
    for child in range(work.places[leaf] + 1 if method.source == LATER_SIBLINGS else first, stop):
        labels[found] = layout.labels[child]
        found += not work.is_equisupport[child]
    return found


@helper
def _prune_simply(layout: Layout, path: Array, first_dropped: int, labels: Array) -> int:
    """Look up each subsequence of each potential candidate from the root."""
    kept = 0
    for label in labels:
        dropped = first_dropped
        while dropped < len(path) - 1:
            node = _find_without(layout, path, dropped)
            if node < 0 or find_child(layout, node, label) < 0:
                break
            dropped += 1
        labels[kept] = label
        kept += dropped >= len(path) - 1
    return kept


@helper
def _prune_by_intersection(layout: Layout, stems: Array, last: int, labels: Array) -> int:
    """Keep the labels that also leave every v'_j: the child of stem j along the leaf's label."""
    count = len(labels)
    for stem in stems:
        node = find_child(layout, stem, last) if stem >= 0 and count else -1
        if node < 0:
            return 0
        child = signed(layout.nodes[node].first)
        stop, kept = child + layout.nodes[node].edges, 0
        for label in labels[:count]:
            while child < stop and layout.labels[child] < label:
                child += 1
            labels[kept] = label
            kept += child < stop and layout.labels[child] == label
        count = kept
    return count


@helper
def _find_without(layout: Layout, path: Array, dropped: int) -> int:
    """The node of `path` without one of its items, or -1."""
    node = 0
    for index in range(len(path)):
        if index != dropped and node >= 0:
            node = find_child(layout, node, path[index])
    return node
