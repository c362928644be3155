"""Itemsets on the trie, with the equisupport extensions that sequences do not allow."""

from collections.abc import Iterator

import numpy as np

from ...request import Request
from ...scheduler import Runtime
from ...udfs.events import SHORT_DISTANCE, Events
from ...udfs.goal import CLOSED, GENERATORS, MAXIMAL, UNLIMITED
from ...udfs.jit import Array
from ...udfs.patterns import PAGE_ROWS, Patterns, new_page
from ...udfs.reporter import new_reporter
from ...udfs.roots import Roots
from ...udfs.rows import Rows
from ...udfs.seeds import Seeds, new_seeds
from ...udfs.trie.candidates import LATER_SIBLINGS, Method
from ...udfs.trie.equisupport import NO_EXTRAS, Extras, Nodes, report
from ..eclat import Prepared, eclat, prepare
from ..query import Query
from .passes import Passes, pairs_query, pruning_of, with_pairs


def trie_itemsets(
    prepared: Prepared, runtime: Runtime, query: Query, request: Request
) -> Iterator[Patterns]:
    """All frequent itemsets, or for another target its candidates."""
    source, (rows, items), roots, seeds, longest = prepared
    if source.pairs is None:
        pairs = pairs_query(source)
        counted = with_pairs(source, eclat(prepare(source, pairs, runtime), runtime, pairs))
        seeds = counted.seeds(items, exact=True, both_ways=True)
    passes = Passes(
        _as_events(rows),
        items,
        _ascending(seeds),
        source.thresholds,
        query,
        "itemset",
        Method(LATER_SIBLINGS, pruning_of(request), first_dropped=0),
        request.caching is not False,
        runtime,
    )
    writer = _Writer(query, longest, runtime)
    lists = writer.add_root_extras(roots)
    yield from writer.root_rows(roots, lists)
    yield from _levels(passes, writer, lists[items["segment"]])


def _levels(passes: Passes, writer: "_Writer", lists: Array) -> Iterator[Patterns]:
    """A node is reported one pass late, when its equisupport extensions are known."""
    query, (trie, counts) = passes.query, passes.first_level()
    is_equisupport = np.zeros(len(counts), np.bool_)
    while len(counts):
        size = len(query.containing) + len(trie.levels) + 1
        children, child_counts = passes.next_level(trie, size, is_equisupport)
        is_equal = child_counts == counts[children.parents]
        equal = children.take(is_equal)
        lists = writer.add_extras(lists, equal.parents, passes.items["code"][equal.labels])

        is_reported = ~is_equisupport
        if query.goal.target == MAXIMAL:
            is_reported[children.parents[~is_equal]] = False
        for leaves in np.array_split(np.flatnonzero(is_reported), len(counts) // PAGE_ROWS + 1):
            heads, segments = passes.codes_and_segments(trie, leaves)
            yield from writer.rows(Nodes(heads, counts[leaves], segments, lists[leaves]))
        trie = trie.with_leaves(children).without_dead_ends()
        counts, lists, is_equisupport = child_counts, lists[children.parents], is_equal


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

    def add_root_extras(self, roots: Roots) -> Array:
        """A segment's root has the items that are in all its baskets."""
        segments, is_extra = roots.segments, ~np.isin(roots.codes, self.query.containing)
        owners = np.repeat(np.arange(len(segments)), segments["stop"] - segments["head"])
        lists = np.full(len(segments), NO_EXTRAS)
        return self.add_extras(lists, owners[is_extra], roots.codes[is_extra])

    def root_rows(self, roots: Roots, lists: Array) -> Iterator[Patterns]:
        counts = roots.segments["count"]
        frequent = np.flatnonzero(counts >= roots.segments["threshold"]).astype(np.int32)
        heads = np.empty((len(frequent), 0), np.int32)
        return self.rows(Nodes(heads, counts[frequent], frequent, lists[frequent]))

    def rows(self, nodes: Nodes) -> Iterator[Patterns]:
        required = np.tile(self.query.containing, (len(nodes.heads), 1))
        nodes = nodes._replace(heads=np.hstack([required, nodes.heads]))
        return report(nodes, self.extras, self.goal, self.reporter, self.query.bars.current)


def _ascending(seeds: Seeds) -> Seeds:
    ranks = len(seeds.starts) - 1
    firsts = np.repeat(np.arange(ranks), np.diff(seeds.starts))
    seconds = np.where(seeds.partners > firsts, seeds.partners.astype(np.int64), -1)
    return new_seeds(firsts, seconds, seeds.counts, ranks, seeds.exact)


def _as_events(rows: Rows) -> Events:
    """A basket is a sequence whose items come in order, each in a step of its own."""
    items = rows.items[rows.starts[0] :]
    following = np.ones(len(items), SHORT_DISTANCE)
    return Events(
        rows.starts - rows.starts[0],
        items,
        rows.weights,
        step_stop=following,
        next_start=following,
        next_stop=following[:0],
        span_stop=following[:0],
        times=items[:0],
        is_greedy=True,
    )
