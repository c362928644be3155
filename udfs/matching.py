"""Finds the baskets that hold given patterns, on the TIDMap.

Patterns that share their rarest item share bitmaps over that item's baskets, and nothing else is
looked at. A pattern then costs one intersection per item.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .bitmaps import bitmap_width, fill_bitmaps, intersect, weight_bits
from .jit import Array, helper, inlined, kernel, record
from .machine import lowest_bit, window
from .memory import Memory
from .patterns import PAGE_ROWS, Patterns
from .rows import Baskets
from .scan import Scan, new_scan

CURSOR = record(
    next=np.int64, stop=np.int64, group_stop=np.int64, width=np.int64, partners=np.int64
)


class Matching(NamedTuple):
    baskets: Baskets
    patterns: Patterns  # of ranks; their counts are written here
    order: Array  # the patterns to look for, by their rarest item
    rarest: Array  # in that order
    lists_matches: bool  # needs unit weights


class Matches(NamedTuple):
    patterns: Array  # int32
    baskets: Array


class _Matcher(NamedTuple):
    cursor: Array
    slots: Array  # by rank: the place of its bitmap, if partners[slot] agrees
    partners: Array
    scan: Scan
    words: Array
    found: Matches


def match(matching: Matching, chunks: Iterator[range], memory: Memory) -> Iterator[Matches]:
    """One thread's matches, for the chunks of `order` that it takes from the shared iterator."""
    rows, items = matching.baskets
    ranks, most = len(items) + 1, int(items["baskets"].max(initial=0))
    # A partner is in at least as many baskets as the rarest item, which bounds their bitmaps.
    runs = int(np.bitwise_or.reduce(rows.weights, initial=1)).bit_count()
    words = runs * ((len(rows.items) + 3 * most) // 64 + ranks + 4)
    room = (most + PAGE_ROWS) * matching.lists_matches
    matcher = _Matcher(
        np.zeros(1, CURSOR),
        memory.zeros(ranks, np.uint32),
        memory.zeros(ranks, np.uint32),
        new_scan(ranks, memory),
        memory.empty(words, np.int64),
        Matches(memory.empty(room, np.int32), memory.empty(room, np.int32)),
    )
    cursor = matcher.cursor[0]
    for chunk in chunks:
        cursor["next"], cursor["stop"], cursor["group_stop"] = chunk.start, chunk.stop, chunk.start
        while cursor["next"] < chunk.stop:
            found = _match_slice(matching, matcher)
            yield Matches(*(column[:found].copy() for column in matcher.found))


@kernel
def _match_slice(matching: Matching, matcher: _Matcher) -> int:
    cursor, patterns, (rows, ranked) = matcher.cursor[0], matching.patterns, matching.baskets
    found = 0
    while cursor.next < cursor.stop and found < PAGE_ROWS:
        rarest, pattern = matching.rarest[cursor.next], matching.order[cursor.next]
        selected = rows.occurrences[ranked[rarest].start : ranked[rarest].stop]
        if cursor.next == cursor.group_stop:
            _open_group(matching, matcher, selected)
        items = patterns.items[patterns.starts[pattern] : patterns.starts[pattern + 1]]
        patterns.counts[pattern], start = _intersect_all(matcher, items)
        if matching.lists_matches:
            for index in range(cursor.width):
                word = matcher.words[start + index]
                while word:
                    matcher.found.patterns[found] = pattern
                    matcher.found.baskets[found] = selected[64 * index + lowest_bit(word)]
                    found, word = found + 1, word & (word - 1)
        cursor.next += 1
    return found


@helper
def _open_group(matching: Matching, matcher: _Matcher, selected: Array) -> None:
    """Make bitmaps for all items of the patterns that have the current rarest item."""
    cursor, patterns, rows = matcher.cursor[0], matching.patterns, matching.baskets.rows
    partners, rarest = 0, matching.rarest[cursor.next]
    while cursor.group_stop < cursor.stop and matching.rarest[cursor.group_stop] == rarest:
        pattern = matching.order[cursor.group_stop]
        for item in patterns.items[patterns.starts[pattern] : patterns.starts[pattern + 1]]:
            if matcher.slots[item] >= partners or matcher.partners[matcher.slots[item]] != item:
                matcher.slots[item], matcher.partners[partners] = partners, item
                partners += 1
        cursor.group_stop += 1
    bits = weight_bits(rows.weights, selected) if len(rows.weights) else 1
    cursor.width, cursor.partners = bitmap_width(rows.weights, selected, bits), partners
    words = matcher.words[: (partners + 1) * cursor.width]
    fill_bitmaps(rows, selected, bits, matcher.partners[:partners], matcher.scan, words)


@inlined
def _intersect_all(matcher: _Matcher, items: Array) -> tuple[int, int]:
    """The count of `items`, and where in `words` their common bitmap is."""
    words, width, partners = matcher.words, matcher.cursor[0].width, matcher.cursor[0].partners
    shifts = window(words, partners * width, width)
    count, start = 0, matcher.slots[items[0]] * width
    for index in range(min(1, len(items) - 1), len(items)):
        result = (partners + 1 + index % 2) * width
        other = window(words, matcher.slots[items[index]] * width, width)
        count = intersect(window(words, result, width), window(words, start, width), other, shifts)
        start = result
        if count == 0:
            break
    return count, start
