"""Turns baskets' ids into their places among the sorted ids."""

from typing import NamedTuple

import numpy as np

from .jit import Array, kernel, signed, unsigned
from .machine import shift_right
from .sorting import lower_bound


class Numbering(NamedTuple):
    """An id's high bits say where to look for it. For close ids, that is its very place."""

    ids: Array  # int64, ascending
    shift: int
    starts: Array  # uint32


def new_numbering(ids: Array) -> Numbering:
    ids = np.sort(ids.astype(np.int64))
    offsets = (ids - ids[:1]).view(np.uint64)
    shift = (int(offsets.max(initial=0)) // (2 * len(ids) + 1)).bit_length()
    sizes = np.bincount((offsets >> np.uint64(shift)).view(np.int64) + 1)
    return Numbering(ids, shift, np.cumsum(sizes, dtype=np.uint32))


@kernel
def renumber(numbering: Numbering, ids: Array, numbers: Array) -> None:
    lowest, starts = numbering.ids[0], numbering.starts
    for index in range(len(ids)):
        bucket = shift_right(ids[index] - lowest, numbering.shift)
        first, stop = signed(starts[unsigned(bucket)]), signed(starts[unsigned(bucket + 1)])
        numbers[index] = lower_bound(numbering.ids, first, stop - 1, ids[index])
