"""What the later stages need from the data: searches, and counts of given itemsets."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Protocol

from ..request import Request
from ..scheduler import Runtime
from ..udfs.events import Clock
from ..udfs.jit import Array
from ..udfs.patterns import Patterns
from .query import Query
from .source import Source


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
    def uses_trie(self) -> bool: ...

    def search(self, query: Query) -> Iterator[Patterns]:
        """Search with the chosen algorithm."""

    def depth_first(self, query: Query) -> Iterator[Patterns]:
        """Search with the algorithm that follows a rising bar."""

    def count(self, itemsets: Patterns) -> Array: ...

    def weight_of(self, demands: list[Array]) -> int:
        """The weight of the baskets that hold an item of each set."""


@dataclass(frozen=True)
class LocalEngine:
    """Modules are imported when needed, since each costs numba some milliseconds."""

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
    def uses_trie(self) -> bool:
        return self.request.uses_trie

    def search(self, query: Query) -> Iterator[Patterns]:
        if not self.uses_trie:
            return self.depth_first(query)
        from . import apriori

        miner = apriori.sequences if self.request.is_ordered else apriori.itemsets
        return miner(self.source, self.runtime, query, self.request)

    def depth_first(self, query: Query) -> Iterator[Patterns]:
        if self.request.is_ordered:
            from .prefixspan import prefixspan

            has_steps = self.request.miner == "basket_sequences"
            return prefixspan(self.source, self.runtime, query, has_steps)
        from .eclat import eclat

        return eclat(self.source, self.runtime, query)

    def count(self, itemsets: Patterns) -> Array:
        from .lookup import Lookup

        return Lookup(self.source, itemsets, self.runtime).counts()

    def weight_of(self, demands: list[Array]) -> int:
        return int(reduce(Source.holding_any, demands, self.source).totals.sum())
