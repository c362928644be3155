"""Sequences by prefix projection, and the preparation that the trie shares with it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..scheduler import Runtime
from ..udfs.clock import Clock
from ..udfs.events import Events
from ..udfs.goal import ALL, UNLIMITED, Exploded, new_tasks
from ..udfs.jit import Array
from ..udfs.ordering import build_events
from ..udfs.patterns import JOINS, Patterns
from ..udfs.prefixspan.search import search
from ..udfs.prefixspan.state import ROLE, Problem, new_stacks
from ..udfs.ranking import count_items, rank_items
from .query import Query
from .source import Source

DIVE_ROWS = 256


class Prepared(NamedTuple):
    source: Source  # with the sequences that remain
    items: Array  # ITEM, by rank
    events: Events


def prepare(source: Source, query: Query, runtime: Runtime) -> Prepared:
    """Items are ranked by code, so that a step's items come in the order of the result."""
    source, memory = query.narrow(source), runtime.memory
    items = count_items(source.tidmap, source.population, source.thresholds, memory)
    items = rank_items(items, priorities=items["code"])
    events = build_events(
        source.tidmap, source.population, items, source.clock, memory, runtime.checkpoint
    )
    return Prepared(source, items, events)


def prefixspan(
    prepared: Prepared, runtime: Runtime, query: Query, has_steps: bool = False
) -> Iterator[Patterns]:
    memory, (source, items, events) = runtime.memory, prepared
    if has_steps:  # a step can grow at any of its matches, not just the earliest
        events = events._replace(is_greedy=False)
    roles = np.empty(len(items), ROLE)
    roles["is_required"] = np.isin(items["code"], query.containing)
    roles["may_extend"] = _is_among(items, query.leading_among)
    # In a basket sequence, other items of the same step may come before or after the wanted one.
    roles["may_end"] = _is_among(items, None if has_steps else query.last_among)
    may_start = _is_among(items, None if has_steps else query.first_among)
    may_start = np.flatnonzero(
        may_start & _is_among(items, query.shard.own if query.shard else None)
    )
    first_items = may_start[np.argsort(-items["count"][may_start], kind="stable")]
    problem = Problem(
        query.goal,
        items,
        roles,
        source.thresholds,
        events,
        source.tidmap.baskets,
        first_items=first_items,
        tasks=new_tasks(len(first_items)),
        seeds=source.seeds(items, exact=False),
        required=len(query.containing),
        has_steps=has_steps,
        can_pack=events.is_greedy and len(events.weights) == 0,
        looks_back=query.goal.target != ALL and source.clock.is_free,
    )

    def new_worker() -> Iterator[Patterns]:
        return search(problem, new_stacks(problem, query.page_rows, memory), query.bars, memory)

    pages = runtime.parallel(new_worker)
    return _unless_explosive(pages, query) if _keeps_subsequences(query, source.clock) else pages


def dive(prepared: Prepared, runtime: Runtime, query: Query) -> None:
    """Raise Exploded if a moment's depth-first search meets a sequence that is too long."""
    if query.goal.explosive_size != UNLIMITED:
        glance = replace(query, page_rows=DIVE_ROWS)
        next(prefixspan(prepared, replace(runtime, threads=1), glance), None)


def _keeps_subsequences(query: Query, clock: Clock) -> bool:
    """Whether a listed pattern is still listed without any items that are not required."""
    has_places = (query.first_among, query.last_among, query.leading_among)
    return (
        clock.allows_skips
        and clock.allows_late_start
        and all(codes is None for codes in has_places)
    )


def _unless_explosive(pages: Iterator[Patterns], query: Query) -> Iterator[Patterns]:
    """Raise Exploded on meeting a pattern with too many different items to leave out."""
    for page in pages:
        if query.goal.explosive_size != UNLIMITED and page.rows:
            longest = page.take(page.sizes.argmax().reshape(1))
            items = np.unique(longest.items & (JOINS - 1))
            if len(items) > query.goal.explosive_size and np.isin(query.containing, items).all():
                raise Exploded
        yield page


def _is_among(items: Array, codes: Array | None) -> Array:
    return np.ones(len(items), np.bool_) if codes is None else np.isin(items["code"], codes)
