"""Sets of baskets as bitmaps, one bit per row.

Weights are kept in binary: a row has a bit in one run of words for each bit of its weight, and a
word's `shift` says which power of two its bits stand for. Unit weights need no shifts.
"""

from .jit import Array, helper, inlined, signed, unsigned
from .machine import popcount, window
from .rows import Rows
from .scan import Scan, gather


@inlined
def intersect(result: Array, left: Array, right: Array, shifts: Array) -> int:
    """Set result = left & right, and return its count, in one pass."""
    count = 0
    if len(shifts) == 0:
        for index in range(len(result)):
            word = left[index] & right[index]
            result[index] = word
            count += popcount(word)
    else:
        for index in range(len(result)):
            word = left[index] & right[index]
            result[index] = word
            count += popcount(word) << shifts[index]
    return count


@inlined
def is_subset(part: Array, whole: Array) -> bool:
    index = 0
    while index < len(part) and not part[index] & ~whole[index]:
        index += 1
    return index == len(part)


@helper
def weight_bits(weights: Array, selected: Array) -> int:
    """Which bits occur in the weights of the selected rows."""
    bits = 0
    for row in selected:
        bits |= weights[row]
    return bits


@helper
def bitmap_width(weights: Array, selected: Array, bits: int) -> int:
    """How many words a bitmap over the selected rows takes."""
    if bits == 1:
        return (len(selected) + 63) >> 6
    width = 0
    for shift in range(63):
        if bits >> shift & 1:
            rows = 0
            for row in selected:
                rows += weights[row] >> shift & 1
            width += (rows + 63) >> 6
    return width


@helper
def fill_bitmaps(
    rows: Rows, selected: Array, bits: int, items: Array, scan: Scan, words: Array
) -> None:
    """Write a bitmap over the selected rows for each of `items`, and after them the shifts.

    64 rows at a time go into `scan.column` with no test of whether their items are wanted; then
    the wanted words are moved out.
    """
    width, column = len(words) // (len(items) + 1), scan.column
    lowest = len(column)
    for item in items:
        column[item] = 0
        lowest = min(lowest, item)
    word = 0
    for shift in range(63):
        index = 0 if bits >> shift & 1 else len(selected)
        while index < len(selected):
            taken = 0
            while taken < 64 and index < len(selected):
                row = scan.word_rows[unsigned(taken)] = selected[unsigned(index)]
                taken += 1 if bits == 1 else rows.weights[row] >> shift & 1
                index += 1
            if taken:
                _set_bits(rows, window(scan.word_rows, 0, taken), lowest, scan)
                for slot in range(len(items)):
                    words[unsigned(slot * width + word)] = column[items[slot]]
                    column[items[slot]] = 0
                words[len(items) * width + word] = shift
                word += 1


@inlined
def _set_bits(rows: Rows, selected: Array, lowest: int, scan: Scan) -> None:
    index = 0
    while index < len(selected):
        index, filled = gather(rows, selected, index, lowest, scan)
        for place in range(filled):
            scan.column[scan.items[place]] |= 1 << signed(scan.owners[place])
