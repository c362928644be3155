"""Itemsets by ECLAT, and the preparation that the trie shares with it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..scheduler import Runtime
from ..udfs.eclat.search import search
from ..udfs.eclat.state import Problem, new_stacks
from ..udfs.goal import MAXIMAL, UNLIMITED, new_tasks
from ..udfs.jit import Array
from ..udfs.patterns import Patterns, group_starts
from ..udfs.ranking import count_items, rank_items
from ..udfs.roots import ROOT, Roots
from ..udfs.rows import Baskets, build_baskets
from ..udfs.seeds import Seeds
from .query import Query
from .source import Source

WITNESS, LEADER, FOLLOWER = range(3)
DIVE_AFTER_ROWS = 1_000_000  # by when a dive costs little beside the search


class Prepared(NamedTuple):
    source: Source  # with the baskets that remain
    baskets: Baskets
    roots: Roots
    seeds: Seeds
    longest: int  # no itemset has more items


def prepare(source: Source, query: Query, runtime: Runtime) -> Prepared:
    """Keep the baskets and items that the query can use.

    In the baskets that hold the required items, those items are everywhere. So `containing` needs
    no more than this, and the roots' heads.
    """
    source, memory = query.narrow(source), runtime.memory
    items = count_items(source.tidmap, source.population, source.thresholds, memory)
    is_everywhere = items["count"] == source.totals[items["segment"]]
    everywhere, items = items[is_everywhere], items[~is_everywhere]
    items = rank_items(items, _roles(items, query))
    baskets = build_baskets(source.tidmap, source.population, items, memory, runtime.for_each)
    roots = _roots(source, query, items, everywhere)
    longest = np.diff(baskets.rows.starts).max() + np.bincount(everywhere["segment"], None, 1).max()
    seeds = source.seeds(items, exact=not query.is_restricted, both_ways=True)
    return Prepared(source, baskets, roots, seeds, int(longest))


def _roots(source: Source, query: Query, items: Array, everywhere: Array) -> Roots:
    count = len(source.thresholds)
    is_extra = ~np.isin(everywhere["code"], query.containing)
    order = np.lexsort([everywhere["code"], is_extra, everywhere["segment"]])
    bounds = group_starts((2 * everywhere["segment"] + is_extra)[order], 2 * count)
    roots = np.zeros(count, ROOT)
    roots["count"], roots["threshold"] = source.totals, source.thresholds
    roots["first_basket"] = source.population.segment_starts[:-1]
    roots["stop_basket"] = source.population.segment_starts[1:]
    roots["head"], roots["extras"], roots["stop"] = bounds[:-1:2], bounds[1::2], bounds[2::2]
    by_role = group_starts(3 * items["segment"] + _roles(items, query), 3 * count)
    roots["first_rank"], roots["stop_rank"] = by_role[WITNESS:-1:3], by_role[3::3]
    roots["first_child"], roots["stop_child"] = by_role[LEADER::3], by_role[FOLLOWER::3]
    is_led = everywhere["segment"][_roles(everywhere, query) == LEADER]
    roots["stop_child"][is_led] = roots["stop_rank"][is_led]
    return Roots(roots, everywhere["code"][order])


def _roles(items: Array, query: Query) -> Array:
    """Items rank by role first, so an itemset with a leader and no witness starts with one."""
    if query.shard is not None:
        roles = np.where(np.isin(items["code"], query.shard.own), LEADER, FOLLOWER)
        return np.where(np.isin(items["code"], query.shard.earlier), WITNESS, roles)
    if query.containing_any is not None:
        return np.where(np.isin(items["code"], query.containing_any), LEADER, FOLLOWER)
    return np.full(len(items), LEADER)


def eclat(prepared: Prepared, runtime: Runtime, query: Query) -> Iterator[Patterns]:
    """Once the result grows large, a dive looks for proof that it will be too large."""
    rows = 0
    for page in _search(prepared, runtime, query):
        if rows < DIVE_AFTER_ROWS <= rows + page.rows:
            dive(prepared, runtime, query)
        rows += page.rows
        yield page


def _search(prepared: Prepared, runtime: Runtime, query: Query) -> Iterator[Patterns]:
    memory, (source, baskets, roots, seeds, longest) = runtime.memory, prepared
    problem = Problem(
        query.goal,
        baskets,
        memory.adopt(np.arange(source.population.size, dtype=np.uint32)),
        roots,
        seeds,
        new_tasks(len(roots.segments)),
    )

    def new_worker() -> Iterator[Patterns]:
        stacks = new_stacks(problem, longest, query.page_rows, memory)
        return search(problem, stacks, query.bars, memory)

    return runtime.parallel(new_worker)


def dive(prepared: Prepared, runtime: Runtime, query: Query) -> None:
    """Raise Exploded if a moment's search for long itemsets finds one that is too long."""
    if query.goal.explosive_size != UNLIMITED:
        longest = query.aiming(target=MAXIMAL, frequent_first=True, min_size=1, max_size=UNLIMITED)
        next(_search(prepared, replace(runtime, threads=1), longest), None)
