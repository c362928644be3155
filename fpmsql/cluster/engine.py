"""Searches that run on the workers, behind the interface of one machine's.

An item is heavy if its baskets do not fit a shard. Patterns of heavy items alone are summed over
the buckets, and the others come from shards. At a high threshold all patterns are summed.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..errors import MiningError
from ..mining.engine import LocalEngine
from ..mining.query import Query
from ..mining.tables import BYTES_PER_PATTERN, collect, paged
from ..mining.top_k import lead
from ..request import Request
from ..scheduler import Runtime
from ..udfs.clock import Clock
from ..udfs.goal import ALL, CLOSED, GENERATORS, MAXIMAL, UNLIMITED, Bars, Exploded
from ..udfs.jit import Array
from ..udfs.patterns import Patterns
from .pool import Pool
from .scratch import Stored, take
from .searching import Search, search_bucket
from .sharding import plan_shards, search_shards, shard_capacity
from .summing import recount, sum_buckets

# Below this share of the threshold, chance makes too many patterns frequent in some bucket.
LEAST_SHARE = 16
CHEAP_CANDIDATES = 1_000_000  # past this, shards cost less than merging on the client
TRIAL_ITEMS = 1 << 16  # the commonest, from which a first bar for top_k is found


class Items(NamedTuple):
    """A row per item and segment."""

    codes: Array
    segments: Array
    counts: Array
    rows: Array  # the summed size of its baskets


@dataclass(frozen=True)
class ClusterEngine:
    """`summary` knows the request, the totals and the items, and nothing of the baskets."""

    summary: LocalEngine
    pool: Pool
    buckets: list[Stored]
    items: Items

    @property
    def request(self) -> Request:
        """The buckets' clocks stand for the gaps, which do not pickle."""
        return replace(self.summary.request, min_gap=None, max_gap=None, max_span=None)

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
    def judges_targets(self) -> bool:
        return self.summary.judges_targets and not self._has_heavy_items

    @property
    def clock(self) -> Clock:
        """The client sees no positions, so it assumes the worst of max_span."""
        clock = self.summary.clock
        return clock._replace(latest_last=np.array([1, 0])) if len(clock.latest_last) else clock

    def search(self, query: Query) -> Iterator[Patterns]:
        return self._search(query, depth_first=False)

    def depth_first(self, query: Query) -> Iterator[Patterns]:
        return self._search(query, depth_first=True)

    def count(self, patterns: Patterns) -> Array:
        return recount(self.pool, self.buckets, self.request, patterns)

    def weight_of(self, demands: list[Array]) -> int:
        """No restriction is selective here: the subsets that it left out would cost a pass."""
        return int(self.totals.sum())

    @cached_property
    def _rows(self) -> Array:
        """By code."""
        return np.bincount(self.items.codes, self.items.rows).astype(np.int64)

    @cached_property
    def _has_heavy_items(self) -> bool:
        return bool((self._rows[self._frequent(self.thresholds)] > shard_capacity(self.pool)).any())

    def _frequent(self, thresholds: Array) -> Array:
        """The codes that are frequent in some segment and not excluded, by ascending rows."""
        codes = self.items.codes[self.items.counts >= thresholds[self.items.segments]]
        codes = np.intersect1d(codes, self.summary.source.tidmap.codes)
        return codes[np.argsort(self._rows[codes], kind="stable")]

    def _at_bar(self, query: Query, depth_first: bool) -> Search:
        is_maximal = query.goal.target == MAXIMAL  # judged against the threshold, whatever the bar
        thresholds = self.thresholds if is_maximal else query.bars.current["count"].copy()
        return Search(self.request, query, depth_first, thresholds, self._frequent(thresholds))

    def _search(self, query: Query, depth_first: bool) -> Iterator[Patterns]:
        query = self._for_workers(query)
        if depth_first and query.race is not None and query.goal.target != MAXIMAL:
            self._lift_bar(query)
        search = self._at_bar(query, depth_first)
        light = int(np.searchsorted(self._rows[search.codes], shard_capacity(self.pool), "right"))
        if light and self._is_worth_summing(search):
            try:
                table = self._sum(search, CHEAP_CANDIDATES)
            except Exploded:
                pass
            else:
                yield from paged(table)
                return
        if light < len(search.codes):
            yield from paged(self._sum_heavy(search._replace(codes=search.codes[light:])))
        if light:
            by_first = self.request.is_ordered and light == len(search.codes)
            plan = plan_shards(self.pool, search, self._rows[search.codes[:light]], by_first)
            yield from search_shards(self.pool, self.buckets, search, plan)

    def _for_workers(self, query: Query) -> Query:
        if query.race is None:
            fits = max(self.runtime.memory.limit // BYTES_PER_PATTERN, self.request.max_patterns)
            query = replace(query, row_limit=min(query.row_limit, fits))
        if query.needs_prefixes:  # a prefix may be found apart from the pattern that needs it
            query = replace(query, containing=query.containing[:0], last_among=None)
        if query.goal.target == GENERATORS and query.is_restricted:
            query = query.aiming(target=ALL)  # a shard has only some baskets of the required items
        if self._has_heavy_items and query.goal.target in (CLOSED, MAXIMAL):
            if self.request.target == "all":  # tied rules want closed itemsets and no others
                raise Exploded
            if query.goal.max_size != UNLIMITED:  # a closed pattern that refutes may be longer
                query = query.aiming(target=ALL)
        return query

    def _lift_bar(self, query: Query) -> None:
        """The winners of one bucket, counted in all, show a count that the true winners have."""
        floor = np.sort(self.items.counts)[:-TRIAL_ITEMS].max(initial=0) + 1
        least = np.maximum(query.bars.current["count"], floor)
        shares = np.maximum(least // len(self.buckets), 1)
        racing = replace(query, bars=Bars(shares))
        trial = Search(self.request, racing, True, shares, self._frequent(least))
        [pages] = self.pool.run(search_bucket, [(self.buckets[0], trial)])
        winners = collect(take(pages), self.runtime.memory)
        winners = winners._replace(counts=self.count(winners))
        is_frequent = winners.counts >= least[winners.segments]
        lead([winners.where(is_frequent)], query, self.runtime.memory)

    def _is_worth_summing(self, search: Search) -> bool:
        """Sums list all patterns, so they give way to shards that can list only the closed ones."""
        is_condensed = search.query.goal.target in (CLOSED, MAXIMAL) and not self._has_heavy_items
        return not is_condensed and search.thresholds.min() >= LEAST_SHARE * len(self.buckets)

    def _sum(self, search: Search, most_candidates: int) -> Patterns:
        memory = self.runtime.memory
        most_candidates = min(most_candidates, memory.limit // (2 * BYTES_PER_PATTERN))
        return sum_buckets(self.pool, self.buckets, search, most_candidates, memory)

    def _sum_heavy(self, search: Search) -> Patterns:
        try:
            return self._sum(search, max(self.request.max_patterns, CHEAP_CANDIDATES))
        except Exploded:
            raise MiningError(
                f"the {len(search.codes):,} most common items give more candidates than "
                "max_patterns or memory_limit allows: raise the threshold, set max_size, exclude "
                "some of those items, or give the workers more memory"
            ) from None
