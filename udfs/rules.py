"""Splits frequent patterns into rules. It gives counts; measures are SQL's business."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .index import count_of
from .jit import Array, inlined, kernel, record
from .machine import window
from .memory import Memory
from .patterns import PAGE_ROWS, Page, Patterns, add_row, has_room, new_page

SIDES = record(antecedent=np.bool_, consequent=np.bool_)  # on which an item may stand
CURSOR = record(row=np.int64, stop=np.int64, chosen=np.int64, next_place=np.int64)


class Rules(NamedTuple):
    """Each side carries its own counts."""

    antecedents: Patterns
    consequents: Patterns
    counts: Array

    @property
    def rows(self) -> int:
        return len(self.counts)

    @property
    def segments(self) -> Array:
        return self.antecedents.segments

    def take(self, rows: Array) -> "Rules":
        return Rules(self.antecedents.take(rows), self.consequents.take(rows), self.counts[rows])


class Splitting(NamedTuple):
    patterns: Patterns
    known: Array  # an index that lists both sides of every wanted rule
    totals: Array
    sides: Array  # SIDES, by code
    min_confidence: float
    min_lift: float
    max_antecedent: int
    max_consequent: int
    is_ordered: bool  # a sequence gives one rule, for its last item


class _Splitter(NamedTuple):
    cursor: Array
    places: Array  # of the consequent's items, ascending
    in_consequent: Array  # by place
    antecedents: Page
    consequents: Page
    counts: Array


def split(splitting: Splitting, chunks: Iterator[range], memory: Memory) -> Iterator[Rules]:
    """One thread's rules, for the chunks of rows that it takes from the shared iterator."""
    longest = int(splitting.patterns.sizes.max(initial=1))
    splitter = _Splitter(
        np.zeros(1, CURSOR),
        np.empty(longest, np.int64),
        np.zeros(longest, np.bool_),
        new_page(memory, longest),
        new_page(memory, longest),
        memory.empty(PAGE_ROWS, np.int64),
    )
    cursor = splitter.cursor[0]
    for chunk in chunks:
        cursor["row"], cursor["stop"] = chunk.start, chunk.stop
        while cursor["row"] < chunk.stop:
            _split_slice(splitting, splitter)
            counts = splitter.counts[: splitter.antecedents.filled[0]].copy()
            yield Rules(splitter.antecedents.drain(), splitter.consequents.drain(), counts)


@kernel
def _split_slice(splitting: Splitting, splitter: _Splitter) -> None:
    """Grow consequents depth first. Confidence falls as they grow, so failures stop there."""
    cursor, patterns = splitter.cursor[0], splitting.patterns
    while cursor.row < cursor.stop:
        start = patterns.starts[cursor.row]
        items = window(patterns.items, start, patterns.starts[cursor.row + 1] - start)
        if not (
            has_room(splitter.antecedents, len(items))
            and has_room(splitter.consequents, len(items))
        ):
            return
        place = (
            max(cursor.next_place, len(items) - 1) if splitting.is_ordered else cursor.next_place
        )
        if place < len(items) and cursor.chosen < min(splitting.max_consequent, len(items) - 1):
            cursor.next_place = place + 1
            if splitting.sides[items[place]].consequent:
                splitter.in_consequent[place] = True
                if _try_rule(splitting, splitter, items, cursor.chosen + 1):
                    splitter.places[cursor.chosen] = place
                    cursor.chosen += 1
                else:
                    splitter.in_consequent[place] = False
        elif cursor.chosen:
            cursor.chosen -= 1
            cursor.next_place = splitter.places[cursor.chosen] + 1
            splitter.in_consequent[cursor.next_place - 1] = False
        else:
            cursor.row, cursor.next_place = cursor.row + 1, 0


@inlined
def _try_rule(splitting: Splitting, splitter: _Splitter, items: Array, chosen: int) -> bool:
    """Write the rule of the current consequent if it is wanted. Return whether it is confident."""
    row, in_consequent = splitter.cursor[0].row, splitter.in_consequent
    count, segment = splitting.patterns.counts[row], splitting.patterns.segments[row]
    is_allowed = len(items) - chosen <= splitting.max_antecedent
    for place in range(len(items)):
        is_allowed &= in_consequent[place] or splitting.sides[items[place]].antecedent
    if not is_allowed:
        return True  # a larger consequent may still do
    antecedent_count = count_of(splitting.known, segment, items, in_consequent, False)
    if count / antecedent_count < splitting.min_confidence:
        return False
    consequent_count = count_of(splitting.known, segment, items, in_consequent, True)
    # The very operations of the lift column, so that a rule always meets its own lift.
    lift = float(splitting.totals[segment]) * count / (float(antecedent_count) * consequent_count)
    if lift >= splitting.min_lift:
        splitter.counts[splitter.antecedents.filled[0]] = count
        left = add_row(splitter.antecedents, len(items) - chosen, antecedent_count, segment)
        right = add_row(splitter.consequents, chosen, consequent_count, segment)
        for place in range(len(items)):
            if in_consequent[place]:
                splitter.consequents.patterns.items[right], right = items[place], right + 1
            else:
                splitter.antecedents.patterns.items[left], left = items[place], left + 1
    return True
