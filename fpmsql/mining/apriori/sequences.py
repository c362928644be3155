"""Item sequences on the trie."""

from collections.abc import Iterator

import numpy as np

from ...request import Request
from ...scheduler import Runtime
from ...udfs.clock import Clock
from ...udfs.patterns import PAGE_ROWS, Patterns, from_matrix
from ...udfs.trie.candidates import ANY_ITEM, SIBLINGS, SUFFIX, Method
from ..prefixspan import Prepared, prefixspan
from ..query import Query
from .passes import Passes, pairs_query, pruning_of, with_pairs


def trie_sequences(
    prepared: Prepared, runtime: Runtime, query: Query, request: Request
) -> Iterator[Patterns]:
    """All frequent sequences, whatever the target."""
    source, items, events = prepared
    is_exact = source.clock.is_free and not query.is_restricted
    if source.pairs is None:
        source, is_exact = (
            with_pairs(source, prefixspan(prepared, runtime, pairs_query(source))),
            True,
        )
    passes = Passes(
        events,
        items,
        source.seeds(items, is_exact),
        source.thresholds,
        query,
        request.routing or "auto",
        _method(source.clock, pruning_of(request)),
        request.caching is not False,
        runtime,
    )
    trie, counts = passes.first_level()
    while len(counts):
        for leaves in np.array_split(np.arange(len(counts)), len(counts) // PAGE_ROWS + 1):
            codes, segments = passes.codes_and_segments(trie, leaves)
            yield from_matrix(codes, counts[leaves], segments)
        level, counts = passes.next_level(
            trie, len(trie.levels) + 1, np.zeros(len(counts), np.bool_)
        )
        trie = trie.with_leaves(level).without_dead_ends()


def _method(clock: Clock, pruning: int) -> Method:
    source = SIBLINGS if clock.allows_skips else SUFFIX if clock.allows_late_start else ANY_ITEM
    return Method(source, pruning, first_dropped=0 if clock.allows_late_start else 1)
