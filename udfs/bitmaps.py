"""Sets of baskets as bitmaps, one bit per row.

Weights are kept in binary: a row has a bit in one run of words for each bit of its weight, and a
word's `shift` says which power of two its bits stand for. Unit weights need no shifts.
"""

from .jit import Array, helper, inlined, unsigned
from .machine import popcount, prefetch
from .rows import LOOKAHEAD, Rows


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
    rows: Rows, selected: Array, bits: int, items: Array, column: Array, words: Array
) -> None:
    """Write a bitmap over the selected rows for each of `items`, and after them the shifts.

    `column` has a word for every item. 64 rows at a time go into it with no test of whether their
    items are wanted; then the wanted words are moved out.
    """
    width = len(words) // (len(items) + 1)
    lowest = len(column)
    for item in items:
        column[item] = 0
        lowest = min(lowest, item)
    word = 0
    for shift in range(63):
        if not bits >> shift & 1:
            continue
        filled = 0
        for index in range(len(selected)):
            fetch_ahead(rows, selected, index)
            row = selected[index]
            if bits == 1 or rows.weights[row] >> shift & 1:
                bit = 1 << filled
                for place in range(rows.starts[row + 1] - 1, rows.starts[row] - 1, -1):
                    item = rows.items[unsigned(place)]
                    if item < lowest:
                        break
                    column[item] |= bit
                filled += 1
            if filled == 64 or (filled and index == len(selected) - 1):
                for slot in range(len(items)):
                    words[slot * width + word] = column[items[slot]]
                    column[items[slot]] = 0
                words[len(items) * width + word] = shift
                word += 1
                filled = 0


@inlined
def fetch_ahead(rows: Rows, selected: Array, index: int) -> None:
    """Prefetch for a scan that reads each selected row from its end."""
    if index + 2 * LOOKAHEAD < len(selected):
        prefetch(rows.starts, selected[index + 2 * LOOKAHEAD] + 1)
    if index + LOOKAHEAD < len(selected):
        end = rows.starts[selected[index + LOOKAHEAD] + 1]
        prefetch(rows.items, end - 1)
        prefetch(rows.items, end - 17)
