"""The TIDMap as kernels read it, and the baskets that it speaks of."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .jit import Array, helper, inlined, kernel, signed, unsigned
from .machine import bit_length, window
from .memory import Memory

NO_CODE = -1  # NULL, an excluded item, or a value that is not in the data
ALL_ONES = np.empty(0, np.int64)  # as weights
ENTRIES_PER_PIECE = 1 << 18
DIGIT_BITS = 11  # at most, so that a digit's places stay in the first-level cache

ForEach = Callable[[int, Callable[[int], None]], None]  # calls its work on threads


class TidMap(NamedTuple):
    """List l says that item codes[l] is in baskets[starts[l]:starts[l + 1]], repeats and all.

    Each list ascends. So a segment, or any other range of baskets, is one run of it.
    """

    codes: Array  # int32
    starts: Array  # int64
    baskets: Array  # uint32
    times: Array  # of `rank_type`; for sequences, the rank of each event's position


class Population(NamedTuple):
    """The baskets. Those of segment s are numbered from segment_starts[s] on."""

    weights: Array  # int64, or ALL_ONES; a basket of weight 0 is left out
    segment_starts: Array

    @property
    def size(self) -> int:
        return int(self.segment_starts[-1])

    @property
    def each_weight(self) -> Array:
        return self.weights if len(self.weights) else np.ones(self.size, np.int64)

    @property
    def remaining_weights(self) -> Array:
        """For kernels that never meet a basket of weight 0."""
        return self.weights if self.weights.max(initial=1) > 1 else ALL_ONES

    @property
    def totals(self) -> Array:
        """The weight of each segment's baskets."""
        if len(self.weights) == 0:
            return np.diff(self.segment_starts)
        return np.add.reduceat(self.weights, self.segment_starts[:-1])


@inlined
def weight_of(weights: Array, basket: int) -> int:
    return weights[unsigned(basket)] if len(weights) else 1


def holding(tidmap: TidMap, codes: Array, basket_count: int) -> Array:
    """Flags for the baskets that hold at least one of `codes`."""
    holds = np.zeros(basket_count, np.bool_)
    for index in np.flatnonzero(np.isin(tidmap.codes, codes[codes != NO_CODE])):
        holds[tidmap.baskets[tidmap.starts[index] : tidmap.starts[index + 1]]] = True
    return holds


def sort_lists(tidmap: TidMap, memory: Memory, for_each: ForEach) -> TidMap:
    """Make the lists of a new TIDMap ascend, in place."""
    _, starts, baskets, times = tidmap
    cuts = np.searchsorted(starts, [*range(0, starts[-1], ENTRIES_PER_PIECE), starts[-1]])

    def sort_piece(piece: int) -> None:
        bounds = starts[cuts[piece] : cuts[piece + 1] + 1]
        longest = np.diff(bounds).max(initial=0)
        spare = _Entries(
            memory.empty(longest, np.uint32), memory.empty(min(longest, len(times)), times.dtype)
        )
        _sort_lists(bounds, _Entries(baskets, times), spare, np.empty(1 << DIGIT_BITS, np.uint32))

    for_each(len(cuts) - 1, sort_piece)
    return tidmap


class _Entries(NamedTuple):
    baskets: Array
    times: Array


@kernel
def _sort_lists(starts: Array, entries: _Entries, spare: _Entries, places: Array) -> None:
    for index in range(len(starts) - 1):
        own = _part(entries, starts[index], starts[index + 1] - starts[index])
        baskets, descents, bits = own.baskets, 0, 0
        for place in range(len(baskets) - 1):
            descents += baskets[place] > baskets[place + 1]
            bits |= baskets[place] ^ baskets[place + 1]
        if descents:
            _radix_sort(own, _part(spare, 0, len(baskets)), bit_length(bits), places)


@inlined
def _part(entries: _Entries, start: int, length: int) -> _Entries:
    times = window(entries.times, start, length) if len(entries.times) else entries.times
    return _Entries(window(entries.baskets, start, length), times)


@inlined
def _radix_sort(own: _Entries, spare: _Entries, bits: int, places: Array) -> None:
    """By the baskets' low `bits`. Each round moves the entries out and back, a digit each way."""
    widest = min(bit_length(len(own.baskets)) + 1, DIGIT_BITS)
    rounds = -(-bits // (2 * widest))
    digit = -(-bits // (2 * rounds))
    for shift in range(0, bits, 2 * digit):
        _distribute(own, spare, shift, window(places, 0, 1 << digit))
        _distribute(spare, own, shift + digit, window(places, 0, 1 << digit))


@helper
def _distribute(source: _Entries, target: _Entries, shift: int, places: Array) -> None:
    mask, total = len(places) - 1, 0
    for digit in range(len(places)):
        places[digit] = 0
    for basket in source.baskets:
        places[unsigned(signed(basket) >> shift & mask)] += 1
    for digit in range(len(places)):
        places[digit], total = total, total + places[digit]
    for index, basket in enumerate(source.baskets):
        digit = unsigned(signed(basket) >> shift & mask)
        place, places[digit] = places[digit], places[digit] + 1
        target.baskets[place] = basket
        if len(source.times):
            target.times[place] = source.times[unsigned(index)]
