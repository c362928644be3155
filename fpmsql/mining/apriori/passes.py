"""The passes over the data, which are the same for sequences and itemsets."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ...request import PRUNINGS, Request
from ...scheduler import Runtime
from ...udfs.events import Events
from ...udfs.goal import ALL, Bars, Goal
from ...udfs.jit import Array
from ...udfs.patterns import Patterns, concatenate
from ...udfs.seeds import Seeds
from ...udfs.trie.caching import cached
from ...udfs.trie.candidates import Method, generate
from ...udfs.trie.routing import STRATEGIES
from ...udfs.trie.trie import HYBRID, Level, Trie
from ...udfs.trie.walk import Counting, count_leaves
from ..query import Query
from ..source import Pairs, Source

NO_NODES = Level(np.empty(0, np.int64), np.empty(0, np.uint32))
NO_COUNTS = np.empty(0, np.int64)


@dataclass
class Passes:
    events: Events
    items: Array  # ITEM, by rank
    seeds: Seeds  # level 2
    thresholds: Array
    query: Query
    routing: str
    method: Method
    caching: bool
    runtime: Runtime

    def first_level(self) -> tuple[Trie, Array]:
        ranks = np.arange(len(self.items), dtype=np.uint32)
        return Trie((Level(np.zeros(len(ranks), np.int64), ranks),)), self.items["count"]

    def next_level(self, trie: Trie, size: int, is_equisupport: Array) -> tuple[Level, Array]:
        """The frequent children of the trie's leaves, which have `size` items, and their counts."""
        if size > self.query.goal.max_size:
            return NO_NODES, NO_COUNTS
        if len(trie.levels) == 1:
            self._cache()
            firsts = np.repeat(np.arange(len(self.items)), np.diff(self.seeds.starts))
            level = Level(firsts, self.seeds.partners)
            counts = self.seeds.counts if self.seeds.exact else self._count(trie.with_leaves(level))
        else:
            level = self._candidates(trie, is_equisupport)
            counts = self._count(trie.with_leaves(level))
        # Past the bar's size, a pattern has to beat the bar's count.
        is_past = (size > self.query.bars.current["size"]) & (self.query.goal.target == ALL)
        is_frequent = counts >= (self.thresholds + is_past)[self.items["segment"][level.labels]]
        return level.take(is_frequent), counts[is_frequent]

    def codes_and_segments(self, trie: Trie, leaves: Array) -> tuple[Array, Array]:
        paths = trie.paths(leaves)
        return self.items["code"][paths], self.items["segment"][paths[:, 0]]

    def _candidates(self, trie: Trie, is_equisupport: Array) -> Level:
        segments = self.items["segment"]
        item_ranges = np.searchsorted(segments, segments[:, None] + [0, 1])
        slices = generate(trie, is_equisupport, item_ranges, self.method, self.runtime.memory)
        parts = [NO_NODES, *self.runtime.alone(slices)]
        return Level(*map(np.concatenate, zip(*parts, strict=True)))

    def _count(self, trie: Trie) -> Array:
        if len(trie.leaves.labels) == 0:
            return NO_COUNTS
        memory, trie = self.runtime.memory, trie.without_dead_ends()
        strategy, edges = STRATEGIES[self.routing]
        is_improved = edges == HYBRID
        if is_improved:
            self._trim(trie)
        layout, leaves = trie.lay_out(edges, is_improved, memory)
        counting = Counting(layout, len(trie.levels), self.events, np.zeros(1, np.int64))
        steps = self.runtime.parallel(
            lambda: count_leaves(counting, strategy, len(self.items), memory)
        )
        return np.sum([counts[leaves] for counts in steps if counts is not None], axis=0)

    def _trim(self, trie: Trie) -> None:
        """Drop the items that are in no candidate, and the transactions that are too short."""
        is_in_use = np.zeros(len(self.items), np.bool_)
        for level in trie.levels:
            is_in_use[level.labels] = True
        lengths = np.diff(self.events.starts)
        keep = is_in_use[self.events.items] & np.repeat(lengths >= len(trie.levels), lengths)
        if keep.sum() < 0.9 * len(keep):  # or the copy costs more than it saves
            self.events = self.events.keeping(keep, self.runtime.memory)
            self._cache()

    def _cache(self) -> None:
        if self.caching:
            self.events = cached(self.events, self.runtime.memory)


def pruning_of(request: Request) -> int:
    return PRUNINGS.index(request.pruning or "intersection")


def pairs_query(source: Source) -> Query:
    """The paper counts pairs in an array. The depth-first kernels do that a row at a time."""
    return Query(Goal(ALL, min_size=2, max_size=2), Bars(source.thresholds))


def with_pairs(source: Source, pages: Iterable[Patterns]) -> Source:
    """`source`, with level 2 as a kernel counted it."""
    _, items, counts, segments = concatenate(list(pages))
    return replace(source, pairs=Pairs(segments, items[::2], items[1::2], counts))
