"""Looks given patterns up in the baskets."""

from collections.abc import Iterator

import numpy as np

from ..scheduler import Runtime
from ..udfs.jit import Array
from ..udfs.matching import Matches, Matching, match
from ..udfs.patterns import PAGE_ROWS, Patterns
from ..udfs.ranking import NO_CODE, count_items, find_ranks, rank_items
from ..udfs.rows import build_baskets
from .source import Source

PATTERNS_PER_CHUNK = 4096


class Lookup:
    """`also` are codes to be indexed though no pattern holds them."""

    def __init__(
        self, source: Source, patterns: Patterns, runtime: Runtime, also: Array | None = None
    ) -> None:
        self.source, self.runtime = source, runtime
        used = patterns.items if also is None else np.append(patterns.items, also)
        codes = source.tidmap.codes
        tidmap = source.tidmap._replace(codes=np.where(np.isin(codes, used), codes, NO_CODE))
        items = count_items(
            tidmap, source.population, np.ones_like(source.thresholds), runtime.memory
        )
        self.ranking = rank_items(
            items, tidmap, len(source.thresholds), priorities=items["baskets"]
        )
        self.baskets = build_baskets(
            tidmap, source.population, self.ranking, runtime.memory, runtime.for_each
        )
        ranks = find_ranks(
            self.ranking.items, np.repeat(patterns.segments, patterns.sizes), patterns.items
        )
        self.patterns = patterns._replace(
            items=ranks.astype(np.int32), counts=np.zeros_like(patterns.counts)
        )
        self.empty = np.flatnonzero((patterns.sizes == 0) & (patterns.segments >= 0))

    def counts(self) -> Array:
        for _ in self._match(lists_matches=False):
            pass
        self.patterns.counts[self.empty] = self.source.totals[self.patterns.segments[self.empty]]
        return self.patterns.counts

    def matches(self) -> Iterator[Matches]:
        """Every pattern and basket that holds it. An empty pattern is in all of its segment's."""
        bounds = self.source.population.segment_starts
        for pattern, segment in zip(self.empty, self.patterns.segments[self.empty], strict=True):
            for start in range(bounds[segment], bounds[segment + 1], PAGE_ROWS):
                baskets = np.arange(
                    start, min(start + PAGE_ROWS, bounds[segment + 1]), dtype=np.int32
                )
                yield Matches(np.full(len(baskets), pattern, np.int32), baskets)
        yield from self._match(lists_matches=True)

    def _match(self, lists_matches: bool) -> Iterator[Matches]:
        filled = np.flatnonzero(self.patterns.sizes)
        rarest = np.minimum.reduceat(self.patterns.items, self.patterns.starts[filled])
        order = np.argsort(rarest, kind="stable")[np.count_nonzero(rarest < 0) :]
        matching = Matching(
            self.baskets, self.patterns, filled[order], rarest[order], lists_matches
        )
        return self.runtime.share(
            len(order),
            PATTERNS_PER_CHUNK,
            lambda chunks: match(matching, chunks, self.runtime.memory),
        )
