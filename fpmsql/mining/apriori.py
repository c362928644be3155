"""Bodon's trie Apriori, level by level: for item sequences, and for itemsets."""

from collections.abc import Iterator

import numpy as np

from ..request import Request
from ..scheduler import Runtime
from ..udfs.events import NO_LIMIT, Clock, Events
from ..udfs.goal import ALL, CLOSED, GENERATORS, MAXIMAL, UNLIMITED, Bars, Goal
from ..udfs.jit import Array
from ..udfs.patterns import PAGE_ROWS, Patterns, from_matrix, new_page
from ..udfs.reporter import new_reporter
from ..udfs.rows import Rows
from ..udfs.seeds import Seeds, new_seeds
from ..udfs.trie.candidates import ANY_ITEM, LATER_SIBLINGS, SIBLINGS, SUFFIX, Method
from ..udfs.trie.equisupport import NO_EXTRAS, Extras, Nodes, report
from . import eclat, prefixspan
from .levels import Passes, pruning_of, with_pairs
from .query import Query
from .source import Source


def sequences(
    prepared: prefixspan.Prepared, runtime: Runtime, query: Query, request: Request
) -> Iterator[Patterns]:
    """All frequent sequences, whatever the target."""
    source, ranking, events = prepared
    is_exact = source.clock.is_free and not query.is_restricted
    if source.pairs is None:
        found = prefixspan.prefixspan(prepared, runtime, _pairs_query(source))
        source, is_exact = with_pairs(source, list(found)), True
    items = ranking.items
    method = _sequence_method(source.clock, pruning_of(request, "intersection"))
    passes = Passes(
        events, items, request.routing or "auto", method, request.caching is not False, runtime
    )
    trie, counts = passes.first_level(), items["count"]
    while len(counts):
        for start in range(0, len(counts), PAGE_ROWS):
            leaves = np.arange(start, min(start + PAGE_ROWS, len(counts)))
            paths = trie.paths(leaves)
            yield from_matrix(items["code"][paths], counts[leaves], items["segment"][paths[:, 0]])
        size = len(trie.levels) + 1
        if size > query.goal.max_size:
            return
        if size == 2:
            level, counts = passes.second_level(trie, source.seeds(items, is_exact))
        else:
            level, counts = passes.next_level(trie, np.zeros(len(counts), np.bool_))
        is_frequent = counts >= _thresholds(source, query, size)[items["segment"][level.labels]]
        trie, counts = (
            trie.with_leaves(level.take(is_frequent)).without_dead_ends(),
            counts[is_frequent],
        )


def _sequence_method(clock: Clock, pruning: int) -> Method:
    source = SIBLINGS if clock.allows_skips else SUFFIX if clock.allows_late_start else ANY_ITEM
    return Method(source, pruning, first_dropped=0 if clock.allows_late_start else 1)


def itemsets(
    source: Source, runtime: Runtime, query: Query, request: Request
) -> Iterator[Patterns]:
    """All frequent itemsets, or for another target its candidates.

    A node is reported one pass late, when its equisupport extensions are known.
    """
    source, items, baskets, roots, seeds, longest = eclat.prepare(source, query, runtime)
    if source.pairs is None:
        found = eclat.eclat(source, runtime, _pairs_query(source))
        seeds = with_pairs(source, list(found)).seeds(items, exact=True, both_ways=True)
    method = Method(LATER_SIBLINGS, pruning_of(request, "intersection"), first_dropped=0)
    passes = Passes(
        _as_events(baskets.rows), items, "itemset", method, request.caching is not False, runtime
    )
    writer = _Writer(query, longest, runtime)

    # The roots, one per segment, have the items that are in every basket as their extras.
    is_extra = ~np.isin(roots.codes, query.containing)
    owners = np.repeat(
        np.arange(len(roots.segments)), roots.segments["stop"] - roots.segments["head"]
    )
    lists = writer.add_extras(
        np.full(len(roots.segments), NO_EXTRAS), owners[is_extra], roots.codes[is_extra]
    )
    segments = np.flatnonzero(roots.segments["count"] >= roots.segments["threshold"])
    heads = np.empty((len(segments), 0), np.int32)
    yield from writer.rows(
        Nodes(heads, roots.segments["count"][segments], segments, lists[segments])
    )

    trie, counts, lists = passes.first_level(), items["count"], lists[items["segment"]]
    is_equisupport = np.zeros(len(items), np.bool_)
    while len(counts):
        size = len(query.containing) + len(trie.levels) + 1
        if size > query.goal.max_size:
            level, child_counts = trie.leaves.take(np.empty(0, np.int64)), counts[:0]
        elif len(trie.levels) == 1:
            level, child_counts = passes.second_level(trie, _ascending(seeds))
        else:
            level, child_counts = passes.next_level(trie, is_equisupport)
        is_frequent = (
            child_counts >= _thresholds(source, query, size)[items["segment"][level.labels]]
        )
        level, child_counts = level.take(is_frequent), child_counts[is_frequent]
        is_equal = child_counts == counts[level.parents]
        lists = writer.add_extras(
            lists, level.parents[is_equal], items["code"][level.labels[is_equal]]
        )

        is_reported = ~is_equisupport
        if query.goal.target == MAXIMAL:
            is_reported[level.parents[~is_equal]] = False
        for leaves in np.array_split(np.flatnonzero(is_reported), len(counts) // PAGE_ROWS + 1):
            paths = trie.paths(leaves)
            yield from writer.rows(
                Nodes(
                    items["code"][paths],
                    counts[leaves],
                    items["segment"][paths[:, 0]],
                    lists[leaves],
                )
            )
        trie = trie.with_leaves(level).without_dead_ends()
        counts, lists, is_equisupport = child_counts, lists[level.parents], is_equal


class _Writer:
    """Keeps the equisupport extensions, and turns nodes into rows."""

    def __init__(self, query: Query, longest: int, runtime: Runtime) -> None:
        self.query, self.extras = query, Extras()
        self.reporter = new_reporter(new_page(runtime.memory, longest), longest, runtime.memory)
        # However long, a candidate is needed to refute the shorter ones within it.
        is_judged = query.goal.target in (CLOSED, MAXIMAL)
        self.goal = query.goal._replace(max_size=UNLIMITED) if is_judged else query.goal

    def add_extras(self, lists: Array, owners: Array, codes: Array) -> Array:
        if self.goal.target != GENERATORS:
            self.extras, lists = self.extras.adding(lists, owners, codes)
        return lists

    def rows(self, nodes: Nodes) -> Iterator[Patterns]:
        required = np.tile(self.query.containing, (len(nodes.heads), 1))
        nodes = nodes._replace(
            heads=np.hstack([required, nodes.heads]), segments=nodes.segments.astype(np.int32)
        )
        return report(nodes, self.extras, self.goal, self.reporter, self.query.bars.current)


def _pairs_query(source: Source) -> Query:
    """The paper counts pairs in an array. The depth-first kernels do that a row at a time."""
    return Query(Goal(ALL, min_size=2, max_size=2), Bars(source.thresholds))


def _thresholds(source: Source, query: Query, size: int) -> Array:
    """Past the bar's size, a pattern has to beat the bar's count."""
    return source.thresholds + ((size > query.bars.current["size"]) & (query.goal.target == ALL))


def _ascending(seeds: Seeds) -> Seeds:
    ranks = len(seeds.starts) - 1
    firsts = np.repeat(np.arange(ranks), np.diff(seeds.starts))
    seconds = np.where(seeds.partners > firsts, seeds.partners.astype(np.int64), -1)
    return new_seeds(firsts, seconds, seeds.counts, ranks, seeds.exact)


def _as_events(rows: Rows) -> Events:
    """A basket is a sequence whose items come in order, each in a step of its own."""
    following = np.arange(1, len(rows.items) + 1, dtype=np.uint32)
    return Events(
        rows.starts[:-1],
        rows.items,
        rows.weights,
        following,
        following,
        NO_LIMIT,
        NO_LIMIT,
        NO_LIMIT,
        True,
    )
