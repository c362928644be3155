"""Narrows a dense node's bitmaps, by dropping empty rows and merging equal ones.

Whether that pays depends on the size of the subtree, which is not known in advance. So a node is
condensed once the work below it has cost several times what condensing does.
"""

from ..goal import CLOSED, Goal
from ..jit import Array, Record, helper, inlined, pasted, unsigned
from ..machine import hash_slot, lowest_bit, shift_right, window
from .state import Stacks, keeps_witnesses

WORK_PER_WORD = 1500  # a few times the cost of condensing
NARROW_ENOUGH = 16  # words


@inlined
def worth_condensing(node: Record, work: int) -> bool:
    return (
        node.width > NARROW_ENOUGH
        and node.stop - node.child > 3
        and work - node.work_mark > WORK_PER_WORD * node.width
    )


@pasted
def condense(goal: Goal, stacks: Stacks, node: Record) -> None:
    """Needs as much room on the stack of words as a child of the node does."""
    node.work_mark = stacks.cursor[0].work
    first = node.first if keeps_witnesses(goal) else node.child
    entries = stacks.entries[first : node.stop]
    if len(entries) > 64:
        return
    # A closed itemset is refuted only by a witness in all its rows. So rows may differ in their
    # witnesses and still merge, keeping those that they share.
    distinguishing = -1 << (node.child - first) if goal.target == CLOSED else -1
    rows = _merge_rows(stacks, node, entries, distinguishing, -1 << (node.child - first))
    merged = stacks.scratch.merged[:rows]
    bits = 0
    for row in merged:
        bits |= row.weight
    width = _width(merged, bits)
    if rows == 0 or 5 * width > 4 * node.width:
        return
    top = node.words_top + (len(entries) + 1) * width
    _write_bitmaps(merged, bits, stacks.scratch.block, stacks.words[node.words_top : top], width)
    for index in range(len(entries)):
        entries[index].start = node.words_top + index * width
    node.width, node.words_top = width, top
    node.shifts, node.shift_count = top - width, 0 if bits == 1 else width


@pasted
def _merge_rows(
    stacks: Stacks, node: Record, entries: Array, distinguishing: int, useful: int
) -> int:
    """Read the rows as masks of entries. Return how many are left, or 0 if too many are."""
    block, merged, slots = stacks.scratch.block, stacks.scratch.merged, stacks.scratch.merge_slots
    shifts = window(stacks.words, node.shifts, node.shift_count)
    slot_count = min(len(slots), 256 * node.width)
    rows = 0
    for word in range(node.width):
        if rows + 64 > len(merged):
            return 0
        present = 0
        for index in range(64):
            in_use = index < len(entries)
            block[index] = stacks.words[entries[index].start + word] if in_use else 0
            present |= block[index] if useful >> index & 1 else 0
        if present:
            _transpose(block)
        weight = 1 << shifts[word] if len(shifts) else 1
        while present:
            mask = block[lowest_bit(present)]
            present &= present - 1
            # One slot per hash, never cleared: a stale or lost slot only costs a missed merge.
            key = mask & distinguishing
            slot = unsigned(hash_slot(key, slot_count))
            twin = merged[slots[slot]]
            if slots[slot] < rows and twin.mask & distinguishing == key:
                twin.mask &= mask
                twin.weight += weight
            else:
                slots[slot] = rows
                merged[rows].mask, merged[rows].weight = mask, weight
                rows += 1
    return rows


@helper
def _width(merged: Array, bits: int) -> int:
    width = 0
    while bits:
        shift, rows = lowest_bit(bits), 0
        bits &= bits - 1
        for row in merged:
            rows += row.weight >> shift & 1
        width += (rows + 63) >> 6
    return width


@helper
def _write_bitmaps(merged: Array, bits: int, block: Array, words: Array, width: int) -> None:
    """A bitmap per entry and then the shifts, in the layout that `fill_bitmaps` writes."""
    entries = len(words) // width - 1
    word = 0
    while bits:
        shift, row = lowest_bit(bits), 0
        bits &= bits - 1
        while row < len(merged):
            filled = 0
            while filled < 64 and row < len(merged):
                block[filled] = merged[row].mask
                filled += merged[row].weight >> shift & 1
                row += 1
            if filled:
                for index in range(filled, 64):
                    block[index] = 0
                _transpose(block)
                for index in range(entries):
                    words[index * width + word] = block[index]
                words[entries * width + word] = shift
                word += 1


@helper
def _transpose(block: Array) -> None:
    """Transpose a 64 x 64 bit matrix, by swapping ever smaller off-diagonal squares."""
    _swap_squares(block, 32, 0x00000000FFFFFFFF)
    _swap_squares(block, 16, 0x0000FFFF0000FFFF)
    _swap_squares(block, 8, 0x00FF00FF00FF00FF)
    _swap_squares(block, 4, 0x0F0F0F0F0F0F0F0F)
    _swap_squares(block, 2, 0x3333333333333333)
    _swap_squares(block, 1, 0x5555555555555555)


@inlined
def _swap_squares(block: Array, side: int, low_halves: int) -> None:
    for square in range(32 // side):
        for offset in range(side):
            upper = 2 * side * square + offset
            swapped = (shift_right(block[upper], side) ^ block[upper + side]) & low_halves
            block[upper] ^= swapped << side
            block[upper + side] ^= swapped
