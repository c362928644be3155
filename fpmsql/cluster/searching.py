"""One search on a worker, of a bucket or of a shard."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..mining.engine import LocalEngine
from ..mining.query import Query
from ..mining.source import Source
from ..mining.top_k import lead
from ..request import Request
from ..udfs.goal import Exploded
from ..udfs.jit import Array
from ..udfs.patterns import Patterns
from .scratch import Scratch, Stored


class Search(NamedTuple):
    request: Request
    query: Query
    depth_first: bool
    thresholds: Array
    codes: Array  # the items that it may use

    def run(
        self, scratch: Scratch, source: Source, chosen: Callable[[Patterns], Patterns]
    ) -> list[Stored]:
        """Pages of the patterns that `chosen` keeps; in a race, only of the winners."""
        query, runtime, rows = self.query, scratch.runtime(), 0
        source = source.without(np.setdiff1d(source.tidmap.codes, self.codes))
        engine = LocalEngine(replace(source, thresholds=self.thresholds), self.request, runtime)

        def counted(page: Patterns) -> Patterns:
            nonlocal rows
            rows += query.keep(page).rows
            if rows > query.row_limit:
                raise Exploded
            return page

        found = engine.depth_first(query) if self.depth_first else engine.search(query)
        pages = (counted(chosen(page)) for page in found if page.rows)
        if self.depth_first and query.race is not None:
            return scratch.store("patterns", [lead(pages, query, runtime.memory)])
        return scratch.store("patterns", pages)


def search_bucket(scratch: Scratch, bucket: Stored, search: Search) -> list[Stored]:
    return search.run(scratch, bucket.load(), search.query.keep)
