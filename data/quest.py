"""Baskets and sequences in the style of IBM's Quest generator (Agrawal and Srikant, 1994).

Each basket is filled from a pool of hidden patterns. Patterns overlap, some are far more popular
than others, and each loses a share of its items whenever it is used.
"""

import numpy as np
import pyarrow as pa

from ..udfs.patterns import ranges, starts_of


def quest(
    baskets: int = 100_000,
    mean_size: float = 10,
    items: int = 1000,
    patterns: int = 2000,
    mean_pattern_size: float = 4,
    skew: float = 0.0,
    ordered: bool = False,
    seed: int = 0,
) -> pa.Table:
    """A table (tid, item, pos). Item i is about 1 / i**`skew` as popular as the first.

    With `ordered`, patterns keep their order and items may repeat, which gives sequences.
    """
    rng = np.random.default_rng(seed)
    starts, pool = _hidden_patterns(rng, patterns, mean_pattern_size, items, skew)
    sizes, popularity = np.diff(starts), rng.exponential(size=patterns)
    popularity /= popularity.sum()
    survival = np.clip(rng.normal(0.75, 0.1, patterns), 0.1, 1)

    uses_per_basket = mean_size / (popularity * sizes * survival).sum()
    uses = 1 + rng.poisson(max(uses_per_basket - 1, 0), baskets)
    chosen = rng.choice(patterns, uses.sum(), p=popularity)
    tid = np.repeat(np.repeat(np.arange(baskets), uses), sizes[chosen])
    item = pool[ranges(starts[chosen], sizes[chosen])]
    survives = rng.random(len(item)) < np.repeat(survival[chosen], sizes[chosen])
    tid, item = tid[survives], item[survives]
    if not ordered:
        tid, item = np.divmod(np.unique(tid * items + item), items)
    pos = np.arange(len(tid)) - np.searchsorted(tid, tid)
    columns = {"tid": tid, "item": item, "pos": pos}
    return pa.table({name: column.astype(np.int32) for name, column in columns.items()})


def _hidden_patterns(
    rng: np.random.Generator, count: int, mean_size: float, items: int, skew: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each takes about a third of its items from the pattern before it."""
    starts = starts_of(1 + rng.poisson(mean_size - 1, count))
    odds = np.arange(1, items + 1) ** -float(skew)
    pool = rng.choice(items, starts[-1], p=odds / odds.sum())
    for previous, start, stop in zip(starts, starts[1:], starts[2:], strict=False):
        shared = min(rng.binomial(stop - start, 1 / 3), start - previous)
        pool[start : start + shared] = rng.choice(pool[previous:start], shared, replace=False)
    return starts, pool
