"""The first k rules, when too many itemsets tie at the last count to be listed.

One basket of 100 items has 2^100 itemsets, but one closed itemset. A rule's count is that of the
closure of its items, and its confidence follows from the closure of its antecedent. So the rules
of each pair of closed itemsets can be generated in order, and only the first k ever are.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate, groupby, islice
from operator import and_, itemgetter

import numpy as np

from ..udfs.jit import Array
from ..udfs.patterns import Patterns, starts_of
from ..udfs.rules import Rules

Items = tuple[int, ...]
Row = tuple[Items, Items, int, int, int, int]  # both sides, the three counts, and the segment


@dataclass(frozen=True)
class Wanted:
    min_size: int
    max_size: int
    max_antecedent: int
    max_consequent: int
    min_confidence: float
    min_lift: float
    containing: frozenset[int]
    sides: Array  # SIDES, by code
    step: Callable[[], None]  # called for each subset that is tried


def first_rules_of_closed(closed: Patterns, totals: Array, wanted: Wanted, k: int) -> Rules:
    """`closed` must hold all of a segment's closed itemsets down to some count."""
    order = np.lexsort([-closed.counts, closed.segments]).tolist()
    rows: list[Row] = []
    for segment, members in groupby(order, closed.segments.__getitem__):
        lattice = _Lattice(closed.take(np.array(list(members))), int(totals[segment]), wanted)
        rows += islice(lattice.rules(), k)
    left, right, counts, left_counts, right_counts, segments = (
        zip(*rows, strict=True) if rows else [()] * 6
    )
    return Rules(
        _as_patterns(left, left_counts, segments),
        _as_patterns(right, right_counts, segments),
        np.array(counts, np.int64),
    )


def _as_patterns(
    lists: Sequence[Items], counts: Sequence[int], segments: Sequence[int]
) -> Patterns:
    return Patterns(
        starts_of(np.array([len(items) for items in lists], np.int64)),
        np.array([item for items in lists for item in items], np.int32),
        np.array(counts, np.int64),
        np.array(segments, np.int32),
    )


class _Lattice:
    """One segment's closed itemsets, by falling count.

    An itemset's holders are the closed itemsets that contain it, as bits. The first is its closure.
    """

    def __init__(self, closed: Patterns, total: int, wanted: Wanted) -> None:
        self.total, self.wanted, self.segment = total, wanted, int(closed.segments[0])
        self.counts: list[int] = closed.counts.tolist()
        self.sets = [items.tolist() for items in np.split(closed.items, closed.starts[1:-1])]
        self.holders_of: dict[int, int] = defaultdict(int)
        for number, items in enumerate(self.sets):
            for item in items:
                self.holders_of[item] |= 1 << number
        self.closed_holders = [self._holders(items) for items in self.sets]

    def rules(self) -> Iterator[Row]:
        for count, level in groupby(range(len(self.sets)), self.counts.__getitem__):
            pairs = sorted(
                (self.counts[part], part, whole)
                for whole in level
                if self.wanted.containing.issubset(self.sets[whole])
                for part in range(whole + 1)
                if self.closed_holders[part] >> whole & 1
                and count / self.counts[part] >= self.wanted.min_confidence
            )
            for _, equally_confident in groupby(pairs, itemgetter(0)):
                yield from heapq.merge(*(self._between(*pair[1:]) for pair in equally_confident))

    def _between(self, part: int, whole: int) -> Iterator[Row]:
        """The rules whose antecedent has the closure `part`, and whose items have `whole`."""
        wanted, count, left_count = self.wanted, self.counts[whole], self.counts[part]
        start, goal = self.closed_holders[part], self.closed_holders[whole]

        def has_lift(right_count: int) -> bool:
            return float(self.total) * count / (float(left_count) * right_count) >= wanted.min_lift

        offers = [item for item in self.sets[whole] if wanted.sides["consequent"][item]]
        if wanted.max_consequent == 1:
            offers = [
                i
                for i in offers
                if start & self.holders_of[i] == goal and has_lift(self._count([i]))
            ]
        if not has_lift(count) or self._holders(offers) & start != goal:
            return
        allowed = [item for item in self.sets[part] if wanted.sides["antecedent"][item]]
        longest = min(wanted.max_antecedent, wanted.max_size - 1)
        for left in self._subsets(allowed, -1, start, longest, frozenset(offers)):
            rest = [item for item in offers if item not in left]
            room = min(wanted.max_consequent, wanted.max_size - len(left))
            for right in self._subsets(rest, start, goal, room):
                is_wanted = len(left + right) >= wanted.min_size and wanted.containing.issubset(
                    left + right
                )
                if is_wanted and has_lift(right_count := self._count(right)):
                    yield left, right, count, left_count, right_count, self.segment

    def _subsets(
        self,
        items: list[int],
        start: int,
        goal: int,
        longest: int,
        spare: frozenset[int] | None = None,
    ) -> Iterator[Items]:
        """In order, the subsets that narrow `start` down to `goal` and leave one of `spare` out."""
        with_rest = [*accumulate((self.holders_of[item] for item in reversed(items)), and_)][::-1]
        stack: list[tuple[Items, int, int]] = [((), start, 0)]
        while stack:
            chosen, holders, place = stack.pop()
            if place < len(items) and len(chosen) < longest and holders & with_rest[place] == goal:
                self.wanted.step()
                stack.append((chosen, holders, place + 1))
                chosen, holders = (*chosen, items[place]), holders & self.holders_of[items[place]]
                if spare is None or not spare.issubset(chosen):
                    stack.append((chosen, holders, place + 1))
                    if holders == goal:
                        yield chosen

    def _holders(self, items: Sequence[int]) -> int:
        return reduce(and_, map(self.holders_of.__getitem__, items), -1)

    def _count(self, items: Sequence[int]) -> int:
        holders = self._holders(items)
        return self.counts[(holders & -holders).bit_length() - 1]
