"""The one trie that is kept from level to level, and its layout in memory for the kernels."""

from typing import NamedTuple

import numpy as np

from ..jit import Array, inlined, record, signed
from ..memory import Memory
from ..patterns import ranges, starts_of
from ..sorting import lower_bound

LINKED, OFFSET_INDEX, HYBRID = range(3)  # how a node finds an edge by its label
BYTES_PER_NODE = 96  # with the passing arrays of a layout

# A node's children lie together, in the order of their labels: the paper's linked list. With an
# offset index too, the child labelled l is by_offset[offsets + l - (the lowest label)].
NODE = record(first=np.uint32, edges=np.uint32, offsets=np.int64)


class Layout(NamedTuple):
    """Node 0 is the root. A node's label is that of the edge that leads to it."""

    nodes: Array  # NODE
    labels: Array  # uint32
    by_offset: Array  # uint32; where there is no such edge, the first child


class Level(NamedTuple):
    """The nodes of one depth, in order of parent and then label."""

    parents: Array  # indices into the level above
    labels: Array  # uint32

    def take(self, nodes: Array) -> "Level":
        return Level(self.parents[nodes], self.labels[nodes])


class Trie(NamedTuple):
    levels: tuple[Level, ...]

    @property
    def leaves(self) -> Level:
        return self.levels[-1]

    def with_leaves(self, leaves: Level) -> "Trie":
        return Trie((*self.levels, leaves))

    def without_dead_ends(self) -> "Trie":
        """Only the paths that lead to a leaf of the deepest level."""
        levels = list(self.levels)
        for depth in range(len(levels) - 1, 0, -1):
            is_alive = np.zeros(len(levels[depth - 1].labels), np.bool_)
            is_alive[levels[depth].parents] = True
            moved = np.cumsum(is_alive, dtype=np.int64) - 1
            levels[depth] = levels[depth]._replace(parents=moved[levels[depth].parents])
            levels[depth - 1] = levels[depth - 1].take(is_alive)
        return Trie(tuple(levels))

    def paths(self, nodes: Array) -> Array:
        """The labels from the root to these leaves, one row each."""
        paths = np.empty((len(nodes), len(self.levels)), np.uint32)
        for depth, level in reversed(list(enumerate(self.levels))):
            paths[:, depth], nodes = level.labels[nodes], level.parents[nodes]
        return paths

    def lay_out(self, edges: int, depth_first: bool, memory: Memory) -> tuple[Layout, Array]:
        """The layout, and where in it the leaves are.

        Depth first, a node's descendants lie together, so that a walk down stays in the cache.
        """
        total = 1 + sum(len(level.labels) for level in self.levels)
        memory.require(BYTES_PER_NODE * total)
        nodes, labels = memory.zeros(total, NODE), memory.zeros(total, np.uint32)
        places, firsts, level_stop = np.zeros(1, np.int64), np.ones(1, np.int64), 1
        for level, below in zip(self.levels, self._descendants(), strict=True):
            children = np.bincount(level.parents, minlength=len(places))
            siblings = starts_of(children)
            firsts = firsts if depth_first else level_stop + siblings[:-1]
            nodes["first"][places], nodes["edges"][places] = firsts, children
            eldest = siblings[level.parents]
            places = firsts[level.parents] + np.arange(len(eldest)) - eldest
            labels[places] = level.labels
            before = starts_of(below)
            firsts = (firsts + children)[level.parents] + before[:-1] - before[eldest]
            level_stop += len(places)
        return Layout(nodes, labels, _offset_index(nodes, labels, edges, memory)), places

    def _descendants(self) -> list[Array]:
        """For each level, how many nodes lie below each of its nodes."""
        below = [np.zeros(len(self.leaves.labels), np.int64)]
        for upper, level in zip(self.levels[-2::-1], self.levels[:0:-1], strict=True):
            sums = np.bincount(level.parents, below[-1] + 1, len(upper.labels))
            below.append(sums.astype(np.int64))
        return below[::-1]


def _offset_index(nodes: Array, labels: Array, edges: int, memory: Memory) -> Array:
    """Hybrid edges index the nodes that have many children with labels close together."""
    nodes["offsets"] = -1
    inner = np.flatnonzero(nodes["edges"] * (edges != LINKED))
    first, count = nodes["first"][inner].astype(np.int64), nodes["edges"][inner].astype(np.int64)
    spans = labels[first + count - 1].astype(np.int64) - labels[first] + 1
    if edges == HYBRID:
        pays = (count > 2) & (spans <= 16 * count)
        inner, first, count, spans = inner[pays], first[pays], count[pays], spans[pays]
    offsets = starts_of(spans)
    nodes["offsets"][inner] = offsets[:-1]
    memory.require(4 * offsets[-1])
    index = memory.adopt(np.repeat(first.astype(np.uint32), spans))
    children = ranges(first, count)
    index[np.repeat(offsets[:-1] - labels[first], count) + labels[children]] = children
    return index


@inlined
def find_child(layout: Layout, node: int, label: int) -> int:
    """The child of `node` with this label, or -1."""
    first = signed(layout.nodes[node].first)
    stop = first + layout.nodes[node].edges
    child = lower_bound(layout.labels, first, stop, label)
    return child if child < stop and layout.labels[child] == label else -1
