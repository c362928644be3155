"""Sorting in place. Nearly every list here is short, and numba's own sort allocates."""

from .jit import Array, helper, inlined

SHORT = 24


@helper
def shell_sort(values: Array) -> None:
    gap = len(values)
    while gap > 1:
        gap = 1 if gap < SHORT // 2 else gap * 5 // 13 | 1
        for index in range(gap, len(values)):
            value, place = values[index], index
            while place >= gap and values[place - gap] > value:
                values[place] = values[place - gap]
                place -= gap
            values[place] = value


@inlined
def sort(values: Array) -> None:
    """Ascending. A short list takes an insertion sort with no branch to mispredict."""
    if len(values) > SHORT:
        shell_sort(values)
        return
    for index in range(1, len(values)):
        carried = values[index]
        for place in range(index):
            values[place], carried = min(values[place], carried), max(values[place], carried)
        values[index] = carried


@inlined
def lower_bound(values: Array, start: int, stop: int, value: int) -> int:
    """The first index in [start, stop) of ascending `values` that holds `value` or more."""
    while start < stop:
        middle = (start + stop) >> 1
        if values[middle] < value:
            start = middle + 1
        else:
            stop = middle
    return start
