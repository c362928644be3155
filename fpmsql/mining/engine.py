"""What the later stages need from the data: searches, and counts of given patterns."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from typing import Protocol

from ..request import Request
from ..scheduler import Runtime
from ..udfs.clock import Clock
from ..udfs.events import Events
from ..udfs.goal import ALL
from ..udfs.jit import Array
from ..udfs.patterns import Patterns
from ..udfs.trie.caching import distinct_events
from . import eclat, prefixspan
from .apriori.itemsets import trie_itemsets
from .apriori.sequences import trie_sequences
from .lookup import Lookup, count_sequences
from .query import Query
from .source import Source

# The trie is chosen for sequences where each distinct one occurs this often, on average,
TRIE_REPEATS = 16
TRIE_LEAST_EVENTS = 200_000  # and the search is long enough to repay its passes.
TRIE_SAMPLE = 1 << 18  # sequences, among which the repeats are counted


class Engine(Protocol):
    @property
    def request(self) -> Request: ...

    @property
    def runtime(self) -> Runtime: ...

    @property
    def totals(self) -> Array:
        """Per segment, like `thresholds`."""

    @property
    def thresholds(self) -> Array: ...

    @property
    def clock(self) -> Clock: ...

    @property
    def judges_targets(self) -> bool:
        """Whether a search for closed or maximal patterns lists no others."""

    def search(self, query: Query) -> Iterator[Patterns]:
        """Search with the chosen algorithm."""

    def depth_first(self, query: Query) -> Iterator[Patterns]:
        """Search with the algorithm that follows a rising bar."""

    def count(self, patterns: Patterns) -> Array: ...

    def weight_of(self, demands: list[Array]) -> int:
        """The weight of the baskets that hold an item of each set."""


@dataclass(frozen=True)
class LocalEngine:
    source: Source
    request: Request
    runtime: Runtime

    @property
    def totals(self) -> Array:
        return self.source.totals

    @property
    def thresholds(self) -> Array:
        return self.source.thresholds

    @property
    def clock(self) -> Clock:
        return self.source.clock

    @property
    def judges_targets(self) -> bool:
        return not self.request.asks_for_trie and self.clock.is_free

    def search(self, query: Query) -> Iterator[Patterns]:
        return self._sequences(query) if self.request.is_ordered else self._itemsets(query)

    def depth_first(self, query: Query) -> Iterator[Patterns]:
        return self.without_trie().search(query)

    def without_trie(self) -> "LocalEngine":
        algorithm = "prefixspan" if self.request.is_ordered else "eclat"
        request = replace(
            self.request, algorithm=algorithm, routing=None, pruning=None, caching=None
        )
        return replace(self, request=request)

    def _itemsets(self, query: Query) -> Iterator[Patterns]:
        prepared = eclat.prepare(self.source, query, self.runtime)
        if self.request.asks_for_trie:
            eclat.dive(prepared, self.runtime, query)
            return trie_itemsets(prepared, self.runtime, query, self.request)
        return eclat.eclat(prepared, self.runtime, query)

    def _sequences(self, query: Query) -> Iterator[Patterns]:
        prepared = prefixspan.prepare(self.source, query, self.runtime)
        if self.request.asks_for_trie or self._trie_is_faster(prepared.events, query):
            prefixspan.dive(prepared, self.runtime, query)
            return trie_sequences(prepared, self.runtime, query, self.request)
        return prefixspan.prefixspan(prepared, self.runtime, query, self._has_steps)

    @property
    def _has_steps(self) -> bool:
        return self.request.miner == "basket_sequences"

    def _trie_is_faster(self, events: Events, query: Query) -> bool:
        """It walks equal sequences once. It can neither prune for a target nor follow a bar."""
        is_plain = query.goal.target == ALL and query.race is None and not query.is_restricted
        if self.request.algorithm != "auto" or self._has_steps or not is_plain:
            return False
        if len(events.items) <= TRIE_LEAST_EVENTS:
            return False
        sample = events._replace(
            starts=events.starts[: TRIE_SAMPLE + 1], weights=events.weights[:TRIE_SAMPLE]
        )
        return sample.starts[-1] > TRIE_REPEATS * distinct_events(sample, self.runtime.memory)

    def count(self, patterns: Patterns) -> Array:
        if self.request.is_ordered and len(patterns.items) > patterns.rows:
            return count_sequences(self.source, patterns, self.runtime)
        return Lookup(self.source, patterns, self.runtime).counts()

    def weight_of(self, demands: list[Array]) -> int:
        return int(reduce(Source.holding_any, demands, self.source).totals.sum())
