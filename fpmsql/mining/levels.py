"""Apriori's passes over the data: the part that is the same for sequences and itemsets."""

from dataclasses import dataclass, replace

import numpy as np

from ..request import PRUNINGS, Request
from ..scheduler import Runtime
from ..udfs.events import Events
from ..udfs.jit import Array
from ..udfs.patterns import Patterns, concatenate
from ..udfs.seeds import Seeds
from ..udfs.trie.caching import cached
from ..udfs.trie.candidates import Method, generate
from ..udfs.trie.routing import STRATEGIES
from ..udfs.trie.trie import HYBRID, Level, Trie
from ..udfs.trie.walk import Counting, count_leaves
from .source import Pairs, Source


@dataclass
class Passes:
    events: Events
    items: Array  # ITEM, by rank
    routing: str
    method: Method
    caching: bool
    runtime: Runtime

    def first_level(self) -> Trie:
        ranks = np.arange(len(self.items), dtype=np.uint32)
        return Trie((Level(np.zeros(len(ranks), np.int64), ranks),))

    def second_level(self, trie: Trie, seeds: Seeds) -> tuple[Level, Array]:
        """Pairs that are counted already, or else at least known to be the only candidates."""
        firsts = np.repeat(np.arange(len(self.items)), np.diff(seeds.starts))
        level = Level(firsts, seeds.partners)
        if self.caching:
            self.events = cached(self.events, self.runtime.memory)
        return level, seeds.counts if seeds.exact else self._count(trie.with_leaves(level))

    def next_level(self, trie: Trie, is_equisupport: Array) -> tuple[Level, Array]:
        """The candidates that extend the trie's leaves, and their counts."""
        segments = self.items["segment"]
        item_ranges = np.searchsorted(segments, segments[:, None] + [0, 1])
        slices = generate(trie, is_equisupport, item_ranges, self.method, self.runtime.memory)
        parts = [NO_NODES, *self.runtime.alone(slices)]
        level = Level(*map(np.concatenate, zip(*parts, strict=True)))
        return level, self._count(trie.with_leaves(level))

    def _count(self, trie: Trie) -> Array:
        if len(trie.leaves.labels) == 0:
            return np.empty(0, np.int64)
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
            if self.caching:
                self.events = cached(self.events, self.runtime.memory)


NO_NODES = Level(np.empty(0, np.int64), np.empty(0, np.uint32))


def pruning_of(request: Request, default: str) -> int:
    return PRUNINGS.index(request.pruning or default)


def with_pairs(source: Source, found: list[Patterns]) -> Source:
    """`source`, with level 2 as a kernel counted it."""
    patterns = concatenate(found)
    pairs = patterns.where(patterns.sizes == 2)
    return replace(
        source, pairs=Pairs(pairs.segments, pairs.items[::2], pairs.items[1::2], pairs.counts)
    )
