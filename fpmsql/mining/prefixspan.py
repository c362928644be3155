"""Sequences by prefix projection, and the preparation that the trie shares with it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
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

# A common item leads to most of the data, so a thread projects only a part of that at once.
BATCHES, LEAST_BATCH_EVENTS = 16, 1 << 18
DIVE_ROWS, DIVE_SLICES = 16, 32
DIVE_AFTER_SLICES = 128  # by when a dive costs little beside the search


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
    """Once the search grows long, a dive looks for proof that its result will be too large."""
    problem = _problem(prepared, query, has_steps, runtime.threads)
    for slices, page in enumerate(_search(problem, prepared.source.clock, runtime, query)):
        if slices == DIVE_AFTER_SLICES:
            dive(prepared, runtime, query, has_steps)
        yield page


def dive(prepared: Prepared, runtime: Runtime, query: Query, has_steps: bool = False) -> None:
    """Raise Exploded if a moment's search from the commonest opening meets too long a sequence."""
    source, _, events = prepared
    if _length_proves_explosion(query, source.clock) and len(events.items):
        openings = events.items[events.starts[:-1][np.diff(events.starts) > 0]]
        problem = _problem(prepared, query, has_steps, threads=1)._replace(
            first_items=np.bincount(openings).argmax().reshape(1), tasks=new_tasks(1)
        )
        glance = replace(query, page_rows=DIVE_ROWS)
        pages = _search(problem, source.clock, replace(runtime, threads=1), glance)
        for _ in islice(pages, DIVE_SLICES):
            pass


def _problem(prepared: Prepared, query: Query, has_steps: bool, threads: int) -> Problem:
    source, items, events = prepared
    if has_steps:  # a step can grow at any of its matches, not just the earliest
        events = events._replace(is_greedy=False)
    roles = np.empty(len(items), ROLE)
    roles["is_required"] = np.isin(items["code"], query.containing)
    roles["may_extend"] = _is_among(items, query.leading_among)
    # In a basket sequence, other items of the same step may come before or after the wanted one.
    roles["may_end"] = _is_among(items, None if has_steps else query.last_among)
    may_start = _is_among(items, None if has_steps else query.first_among)
    may_start &= _is_among(items, query.shard.own if query.shard else None)
    first_items = np.flatnonzero(may_start)
    return Problem(
        query.goal,
        items,
        roles,
        source.thresholds,
        events,
        source.tidmap.baskets,
        first_items=first_items[np.argsort(-items["count"][first_items], kind="stable")],
        tasks=new_tasks(len(first_items)),
        seeds=source.seeds(items, exact=False),
        required=len(query.containing),
        has_steps=has_steps,
        can_pack=events.is_greedy and len(events.weights) == 0,
        looks_back=query.goal.target != ALL and source.clock.is_free,
        batch_events=max(len(events.items) // (BATCHES * threads), LEAST_BATCH_EVENTS),
        is_shared=threads > 1,
    )


def _search(problem: Problem, clock: Clock, runtime: Runtime, query: Query) -> Iterator[Patterns]:
    def new_worker() -> Iterator[Patterns]:
        stacks = new_stacks(problem, query.page_rows, runtime.memory)
        return search(problem, stacks, query.bars, runtime.memory)

    pages = runtime.parallel(new_worker)
    return _unless_explosive(pages, query) if _length_proves_explosion(query, clock) else pages


def _length_proves_explosion(query: Query, clock: Clock) -> bool:
    """It does if a listed pattern is still listed without any items that are not required."""
    has_places = (query.first_among, query.last_among, query.leading_among)
    return (
        query.goal.explosive_size != UNLIMITED
        and clock.allows_skips
        and clock.allows_late_start
        and all(codes is None for codes in has_places)
    )


def _unless_explosive(pages: Iterator[Patterns], query: Query) -> Iterator[Patterns]:
    """Raise Exploded on meeting a pattern with too many different items to leave out."""
    for page in pages:
        if page.rows:
            longest = page.take(page.sizes.argmax().reshape(1))
            items = np.unique(longest.items & (JOINS - 1))
            if len(items) > query.goal.explosive_size and np.isin(query.containing, items).all():
                raise Exploded
        yield page


def _is_among(items: Array, codes: Array | None) -> Array:
    return np.ones(len(items), np.bool_) if codes is None else np.isin(items["code"], codes)
