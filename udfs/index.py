"""Found patterns as a trie in one hash table, to look up the counts of their parts."""

import numpy as np

from .jit import Array, inlined, kernel, record, unsigned
from .machine import hash_slot
from .memory import Memory
from .patterns import Page, Patterns, add_row, has_room

# A slot is an edge, and its number is the node that the edge leads to. Roots, one per group of
# patterns, are numbered after the slots. A node that is only a prefix has the count 0.
SLOT = record(edge=np.int64, count=np.int64)
MISSING = -1


def build_index(patterns: Patterns, groups: Array, memory: Memory) -> tuple[Array, Array]:
    """The index, and each pattern's node."""
    nodes = memory.empty(patterns.rows, np.int64)
    capacity = 2 * patterns.rows + 16
    while not _insert(index := memory.zeros(capacity, SLOT), patterns, groups, nodes):
        capacity *= 2
    return index, nodes


@inlined
def root_of(index: Array, group: int) -> int:
    return len(index) + group


@inlined
def _probe(index: Array, edge: int) -> int:
    slot = hash_slot(edge, len(index))
    while index[unsigned(slot)].edge != edge and index[unsigned(slot)].edge != 0:
        slot = slot + 1 if slot + 1 < len(index) else 0
    return slot


@inlined
def child_of(index: Array, node: int, item: int) -> int:
    if node == MISSING:
        return MISSING
    slot = _probe(index, node + 1 << 31 | item)
    return slot if index[unsigned(slot)].edge else MISSING


@inlined
def count_of(index: Array, group: int, items: Array, is_chosen: Array, chosen: bool) -> int:
    """The count of the items whose flag equals `chosen`; 0 if that pattern is not listed."""
    node = root_of(index, group)
    for place in range(len(items)):
        if is_chosen[place] == chosen:
            node = child_of(index, node, items[place])
    return 0 if node == MISSING else index[unsigned(node)].count


@kernel
def _insert(index: Array, patterns: Patterns, groups: Array, nodes: Array) -> bool:
    """False if the table gets too full."""
    room = len(index) * 3 // 4
    for row in range(len(groups)):
        node = root_of(index, groups[row])
        for item in patterns.items[patterns.starts[row] : patterns.starts[row + 1]]:
            edge = node + 1 << 31 | item
            node = _probe(index, edge)
            room -= index[node].edge == 0
            index[node].edge = edge
            if room < 0:
                return False
        index[node].count, nodes[row] = patterns.counts[row], node
    return True


@kernel
def list_unknown_subsets(
    index: Array, patterns: Patterns, start: int, is_dropped: Array, page: Page
) -> int:
    """Write the unlisted patterns that are one item short. Return the row at which the page filled.

    That row's subsets may be written again on the next page.
    """
    for row in range(start, len(patterns.counts)):
        items = patterns.items[patterns.starts[row] : patterns.starts[row + 1]]
        for dropped in range(len(items) if len(items) > 1 else 0):
            is_dropped[dropped] = True
            count = count_of(index, patterns.segments[row], items, is_dropped, False)
            is_dropped[dropped] = False
            if count == 0:
                if not has_room(page, len(items) - 1):
                    return row
                place = add_row(page, len(items) - 1, 0, patterns.segments[row])
                for kept in range(len(items) - 1):
                    page.patterns.items[place + kept] = items[kept + (kept >= dropped)]
    return len(patterns.counts)


@kernel
def flag_generators(
    index: Array, patterns: Patterns, totals: Array, is_dropped: Array, is_generator: Array
) -> None:
    """Flag the itemsets for which every subset one item short is listed, with a higher count."""
    for row in range(len(patterns.counts)):
        items = patterns.items[patterns.starts[row] : patterns.starts[row + 1]]
        segment, count = patterns.segments[row], patterns.counts[row]
        is_generator[row] = count < totals[segment]
        for dropped in range(len(items) if len(items) > 1 else 0):
            is_dropped[dropped] = True
            is_generator[row] &= count_of(index, segment, items, is_dropped, False) > count
            is_dropped[dropped] = False
