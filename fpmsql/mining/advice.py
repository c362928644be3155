"""When a result would be too large: how to know early, and what to tell the user."""

import math
from bisect import bisect_left

from ..errors import MiningError
from ..request import Request
from ..udfs.goal import UNLIMITED
from .query import Query

LONGEST = 1 << 31


def explosive_size(query: Query, limit: int) -> int:
    """The most items that a frequent itemset can have without more than `limit` wanted subsets."""
    required = len(query.containing)
    fewest, most = max(query.goal.min_size - required, 0), query.goal.max_size - required

    def has_too_many(free_items: int) -> bool:
        subsets = 0
        for size in range(fewest, min(most, free_items) + 1):
            subsets += (
                math.comb(free_items, size) if min(size, free_items - size) < 64 else UNLIMITED
            )
            if subsets > limit:
                return True
        return False

    return required + bisect_left(range(LONGEST), True, key=has_too_many) - 1


def too_many(request: Request, items: int, least_count: int) -> MiningError:
    ways = _ways_out(request, items, least_count)
    amount = f"max_patterns ({request.max_patterns:,}) {request.miner.replace('_', ' ')}"
    return MiningError(f"there are more than {amount}: {ways}, or raise max_patterns")


def out_of_memory(
    request: Request, items: int, least_count: int, budget: int, memory_limit: int
) -> MiningError:
    bound = "memory_limit is" if budget == memory_limit else "the process can spare"
    allowed = "" if budget == UNLIMITED else f" ({bound} {budget / 2**20:,.0f} MiB)"
    ways = _ways_out(request, items, least_count) + ", or " if request.is_miner else ""
    return MiningError(f"mining would run out of memory{allowed}: {ways}give it more memory")


def _ways_out(request: Request, items: int, least_count: int) -> str:
    """The `max_size` named here is sure to fit: there are no more patterns of `items` items."""
    size, patterns = 0, 0
    while patterns <= request.max_patterns and size <= 64:
        size += 1
        splits = (
            (size if request.max_consequent == 1 else 2**size) if request.miner == "rules" else 1
        )
        patterns += items**size if request.is_ordered else math.comb(items, size) * splits
    ways = ["raise min_support or min_count"]
    if request.min_support and least_count == 1:
        ways = ["add min_count (here min_support asks for a count of only 1)"]
    smallest = max(request.min_size, 2 if request.makes_rules else 1)
    if smallest < size <= min(request.max_size or 64, 64):
        ways.append(f"set max_size := {size - 1}")
    if request.top_k is None:
        ways.append("set top_k := 1000")
    lists_all_first = request.limits_gaps or request.asks_for_trie
    if request.target != "maximal" and not request.makes_rules and not lists_all_first:
        ways.append("use target := 'maximal'")
    return ", ".join(ways)
