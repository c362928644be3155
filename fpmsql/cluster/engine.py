"""Searches that run on the workers, behind the interface of one machine's."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..calls import Call
from ..mining.engine import LocalEngine
from ..mining.query import Query, Shard
from ..mining.tables import BYTES_PER_PATTERN
from ..request import Request
from ..scheduler import Runtime
from ..udfs.events import Clock
from ..udfs.goal import MAXIMAL
from ..udfs.jit import Array
from ..udfs.patterns import Patterns
from . import tasks
from .plan import Items
from .pool import Pool
from .scratch import take_pages


@dataclass(frozen=True)
class ClusterEngine:
    """`summary` knows the request, the total and the items, and nothing of the baskets."""

    summary: LocalEngine
    pool: Pool
    call: Call  # for the workers
    items: Items
    buckets: int

    @property
    def request(self) -> Request:
        return self.summary.request

    @property
    def runtime(self) -> Runtime:
        return self.summary.runtime

    @property
    def totals(self) -> Array:
        return self.summary.totals

    @property
    def thresholds(self) -> Array:
        return self.summary.thresholds

    @property
    def uses_trie(self) -> bool:
        return self.request.uses_trie

    @property
    def clock(self) -> Clock:
        """The client sees no positions, so it assumes the worst of max_span."""
        clock = self.summary.clock
        return clock._replace(latest_last=np.array([1, 0])) if len(clock.latest_last) else clock

    def search(self, query: Query) -> Iterator[Patterns]:
        return self._search(query, depth_first=False)

    def depth_first(self, query: Query) -> Iterator[Patterns]:
        return self._search(query, depth_first=True)

    def count(self, itemsets: Patterns) -> Array:
        call = replace(self.call, options={"min_count": 1, "pairs": "kernel"})
        arguments = [(bucket, call, itemsets) for bucket in range(self.buckets)]
        return sum(self.pool.run(tasks.recount, arguments), np.zeros_like(itemsets.counts))

    def weight_of(self, demands: list[Array]) -> int:
        """No restriction is selective here: the subsets that it left out would cost a pass."""
        return int(self.totals.sum())

    def _search(self, query: Query, depth_first: bool) -> Iterator[Patterns]:
        """The shard of the most frequent items goes first, and lifts the bar for the others."""
        if query.race is None:
            fits = max(self.runtime.memory.limit // BYTES_PER_PATTERN, self.request.max_patterns)
            query = replace(query, row_limit=min(query.row_limit, fits))
        searches = self._shard_searches(query, depth_first)
        for path in self.pool.run(tasks.search, searches, first_alone=query.race is not None):
            yield from take_pages(path)

    def _shard_searches(self, query: Query, depth_first: bool) -> Iterator[tuple[Any, ...]]:
        codes, counts, shards = self.items
        for number in np.unique(shards)[::-1].tolist():
            bar = int(query.bars.current["count"][0])
            if counts[shards == number].max() >= bar:
                least = {} if query.goal.target == MAXIMAL else {"min_count": bar}
                call = replace(self.call, options={**self.call.options, **least})
                shard = Shard(codes[shards == number], codes[shards < number])
                yield number, call, replace(query, shard=shard), depth_first
