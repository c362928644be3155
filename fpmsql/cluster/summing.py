"""Counts add up over buckets, so a frequent pattern has its share of the threshold in one of them.

This is Partition (Savasere, Omiecinski and Navathe, 1995). No basket moves, however common an item.
"""

from dataclasses import replace

import numpy as np

from ..mining.advice import explosive_size
from ..mining.engine import LocalEngine
from ..mining.tables import collect, paged
from ..request import Request
from ..udfs.goal import ALL, UNLIMITED, Bars, Exploded
from ..udfs.index import build_index
from ..udfs.jit import Array
from ..udfs.memory import Memory
from ..udfs.patterns import NO_PATTERNS, PAGE_ROWS, Patterns
from .pool import Pool
from .scratch import Scratch, Stored, discard, take
from .searching import Search, search_bucket


def sum_buckets(
    pool: Pool, buckets: list[Stored], search: Search, most_candidates: int, memory: Memory
) -> Patterns:
    """All frequent patterns, whatever the target. Raises Exploded past `most_candidates`."""
    thresholds, local = search.thresholds, _local_thresholds(search.thresholds, len(buckets))
    query = search.query.aiming(target=ALL, top_k=UNLIMITED, frequent_first=False)
    query = query.aiming(explosive_size=explosive_size(query, most_candidates))
    query = replace(query, bars=Bars(local), race=None, row_limit=most_candidates)
    search = search._replace(query=query, thresholds=local)

    table, reports = NO_PATTERNS, NO_PATTERNS.counts
    for pages in pool.run(search_bucket, [(bucket, search) for bucket in buckets]):
        table, reports = _merged(collect([table, *take(pages)], memory), reports, memory)
        if table.rows > most_candidates:
            raise Exploded

    # A bucket that did not report a pattern has it less often than its own threshold.
    unseen = (len(buckets) - reports) * (local[table.segments] - 1)
    needed = thresholds[table.segments]
    is_open = (unseen > 0) & (table.counts + unseen >= needed)
    table.counts[is_open] = recount(pool, buckets, search.request, table.where(is_open))
    return table.where(table.counts >= needed)


def recount(pool: Pool, buckets: list[Stored], request: Request, patterns: Patterns) -> Array:
    counts = np.zeros_like(patterns.counts)
    pages = pool.scratch.store("candidates", paged(patterns))
    for page, start in zip(pages, range(0, patterns.rows, PAGE_ROWS), strict=True):
        for found in pool.run(_count, [(bucket, request, page) for bucket in buckets]):
            counts[start : start + len(found)] += found
    discard(pages)
    return counts


def _count(scratch: Scratch, bucket: Stored, request: Request, patterns: Stored) -> Array:
    return LocalEngine(bucket.load(), request, scratch.runtime()).count(patterns.load())


def _local_thresholds(thresholds: Array, buckets: int) -> Array:
    """A little under the share, so that chance seldom hides a frequent pattern from a bucket."""
    shares = (thresholds - 1) // buckets + 1
    return shares - np.minimum(3 * np.sqrt(shares), shares / 8).astype(np.int64)


def _merged(table: Patterns, reports: Array, memory: Memory) -> tuple[Patterns, Array]:
    """Each pattern once, with its summed count and reports. Rows past `reports` are new."""
    nodes = build_index(table, table.segments, memory)[1]
    _, firsts, groups = np.unique(nodes, return_index=True, return_inverse=True)
    reports = np.append(reports, np.ones(table.rows - len(reports), np.int64))
    counts, reports = (  # exact, as no total is above 2^53
        np.bincount(groups, values).astype(np.int64) for values in (table.counts, reports)
    )
    return table.take(firsts)._replace(counts=counts), reports
