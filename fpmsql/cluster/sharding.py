"""Copies each basket to the shards of its items, as in PFP (Li et al., 2008).

A shard has all baskets of its own items, so it is searched at the full threshold, however low.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..mining.query import Shard
from ..udfs.goal import CLOSED, MAXIMAL
from ..udfs.jit import Array
from ..udfs.patterns import Patterns, group_starts, starts_of
from .layout import Piece, as_piece, as_source
from .pool import Pool, log_shuffle
from .scratch import Scratch, Stored, discard, take
from .searching import Search

SHARDS_PER_THREAD = 2
BYTES_PER_ROW = 56  # of a shard, while it is put together and searched


class Plan(NamedTuple):
    """A pattern belongs to the shard of its rarest item or, with `by_first`, of its first."""

    codes: Array  # rarest first
    shards: Array  # for each; items that no shard owns have the number `shard_count`
    shard_count: int
    by_first: bool
    is_whole: bool  # or a shard gets no items of the shards before it


def shard_capacity(pool: Pool) -> int:
    return pool.task_bytes // BYTES_PER_ROW


def plan_shards(pool: Pool, search: Search, rows: Array, by_first: bool) -> Plan:
    """Shards of about equal work that fit a task, for the search's first len(`rows`) items.

    `rows` is the summed size of each item's baskets. A search scans those rows, or if baskets are
    not whole, about the part of them that the later items make up.
    """
    is_whole = by_first or search.query.goal.target in (CLOSED, MAXIMAL)
    work = rows * (1.0 if is_whole else np.cumsum(rows[::-1])[::-1] / rows.sum())
    most_work, most_rows = work.sum() / (SHARDS_PER_THREAD * pool.threads), shard_capacity(pool)
    work_before, rows_before = np.cumsum(work) - work, starts_of(rows)
    shards, start, count = np.empty(len(search.codes), np.int32), 0, 0
    while start < len(rows):
        busy = np.searchsorted(work_before, work_before[start] + most_work)
        full = np.searchsorted(rows_before, rows_before[start] + most_rows, "right") - 1
        stop = max(int(min(busy, full)), start + 1)
        shards[start:stop], start, count = count, stop, count + 1
    shards[start:] = count
    return Plan(search.codes, shards, count, by_first, is_whole)


def search_shards(
    pool: Pool, buckets: list[Stored], search: Search, plan: Plan
) -> Iterator[Patterns]:
    """The shard of the most frequent items goes first, and in a race lifts the others' bar."""
    cuts = pool.finish(_cut, [(bucket, plan) for bucket in buckets])
    pieces = [piece for stored, _ in cuts for piece in stored]
    size = sum(path.stat().st_size for path in {piece.path for piece in pieces})
    log_shuffle("shards", np.sum([rows for _, rows in cuts], axis=0).tolist(), size)
    searches = (
        (pieces[number :: plan.shard_count], search, plan, number)
        for number in reversed(range(plan.shard_count))
    )
    for pages in pool.run(_search, searches, first_alone=search.query.race is not None):
        yield from take(pages)
    discard(pieces)


def _cut(scratch: Scratch, bucket: Stored, plan: Plan) -> tuple[list[Stored], list[int]]:
    """A bucket's piece of each shard, and their rows."""
    whole, rows = as_piece(bucket.load()), []
    shard_of = np.full(max(plan.codes.max(), whole.codes.max(initial=0)) + 2, -1, np.int32)
    shard_of[plan.codes] = plan.shards
    count, starts = len(whole.sizes), starts_of(whole.sizes)
    keys = shard_of[whole.codes] * np.int64(count) + np.repeat(np.arange(count), whole.sizes)
    keys.sort()
    owners, baskets = np.divmod(keys[np.diff(keys, prepend=-count - 1) > 0], count)
    bounds = group_starts(owners, plan.shard_count)
    del keys, owners

    def piece_of(number: int) -> Piece:
        chosen = baskets[bounds[number] : bounds[number + 1]]
        piece = whole.take(chosen[whole.weights[chosen] > 0], starts)
        is_needed = shard_of[piece.codes] >= (0 if plan.is_whole else number)
        piece = piece.keeping(is_needed | (whole.clock.max_skip >= 0))
        rows.append(len(piece.codes))
        return piece

    return scratch.store("shards", map(piece_of, range(plan.shard_count))), rows


def _search(
    scratch: Scratch, pieces: list[Stored], search: Search, plan: Plan, number: int
) -> list[Stored]:
    own, earlier = plan.codes[plan.shards == number], plan.codes[plan.shards < number]

    def owned(page: Patterns) -> Patterns:
        if plan.by_first:
            return page.where(np.isin(page.items[page.starts[:-1]], own))
        return page.where(page.holding_any(own) & ~page.holding_any(earlier))

    if plan.by_first or not search.request.is_ordered:
        search = search._replace(query=replace(search.query, shard=Shard(own, earlier)))
    if not plan.is_whole:
        search = search._replace(codes=plan.codes[plan.shards >= number])
    source = as_source(
        [piece.load() for piece in pieces], len(search.thresholds), scratch.runtime()
    )
    return search.run(scratch, source, owned)
