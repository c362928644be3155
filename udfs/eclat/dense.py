"""Opens a child of a dense node, by intersecting bitmaps."""

from ..bitmaps import intersect, is_subset
from ..goal import MAXIMAL, Goal
from ..jit import Record, pasted, unsigned
from ..machine import window
from .state import (
    OPENED,
    PRUNED,
    Stacks,
    keeps_witnesses,
    push_extra,
    push_tail,
)


@pasted
def open_dense_child(goal: Goal, stacks: Stacks, parent: Record, node: Record) -> int:
    cursor, entries, words = stacks.cursor[0], stacks.entries, stacks.words
    width, shifts = parent.width, window(words, parent.shifts, parent.shift_count)
    own = window(words, entries[parent.child].start, width)
    witnesses = window(entries, parent.first, keeps_witnesses(goal) * (parent.child - parent.first))
    for witness in witnesses:
        if witness.count >= node.count and is_subset(own, window(words, witness.start, width)):
            return PRUNED
    node.width, node.shifts, node.shift_count = width, parent.shifts, parent.shift_count

    staged = 0
    for sibling in window(entries, parent.child + 1, parent.stop - parent.child - 1):
        both = window(words, node.words_top, width)
        count = intersect(both, own, window(words, sibling.start, width), shifts)
        if count == node.count:
            push_extra(stacks, node, sibling.code)
        else:
            entry = stacks.scratch.staged[unsigned(staged)]
            entry.count, entry.start, entry.code = count, node.words_top, sibling.code
            staged += count >= cursor.min_count
            node.words_top += width * (count >= cursor.min_count)
    cursor.work += (parent.stop - parent.child) * (width // 2 + 8)

    if staged or goal.target == MAXIMAL:
        for witness in witnesses:
            both = window(words, node.words_top, width)
            count = intersect(both, own, window(words, witness.start, width), shifts)
            if count >= cursor.min_count and staged == 0:
                return PRUNED
            entry = entries[unsigned(node.tail)]
            entry.count, entry.start = count, node.words_top
            node.tail += count >= cursor.min_count
            node.words_top += width * (count >= cursor.min_count)
        cursor.work += len(witnesses) * (width // 2 + 8)
    push_tail(stacks, node, staged)
    return OPENED


@pasted
def look_ahead(stacks: Stacks, node: Record) -> None:
    """Max-Miner's lookahead: if head plus tail is frequent, nothing else below can be maximal.

    The node then becomes that itemset: a leaf, with one witness left if any item extends it.
    """
    entries, words, min_count = stacks.entries, stacks.words, stacks.cursor[0].min_count
    width, shifts = node.width, window(words, node.shifts, node.shift_count)
    common, count = window(words, entries[node.tail].start, width), entries[node.tail].count
    top = node.words_top
    for entry in entries[node.tail + 1 : node.stop]:
        # Two places take turns, because a loop that writes to its input is not vectorised.
        top = 2 * node.words_top + width - top
        both = window(words, top, width)
        count = intersect(both, common, window(words, entry.start, width), shifts)
        if count < min_count:
            return
        common = both
    both = window(words, 2 * node.words_top + width - top, width)
    for entry in entries[node.tail : node.stop]:
        push_extra(stacks, node, entry.code)
    node.count, node.stop = count, node.tail
    while node.first < node.tail:
        witness = window(words, entries[node.first].start, width)
        if intersect(both, common, witness, shifts) >= min_count:
            return
        node.first += 1
