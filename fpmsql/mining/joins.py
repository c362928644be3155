"""The functions that join patterns back to baskets. In their pages, numbers count from 1."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from ..arrays import from_numpy, list_array, struct_array
from ..scheduler import Runtime
from ..udfs.jit import Array
from ..udfs.patterns import Patterns
from ..udfs.ranking import find_ranks
from ..udfs.recommend import NO_RULE, Offers, keep_best
from .lookup import Lookup
from .source import Source

Pages = Iterator[pa.StructArray]


def recount(source: Source, patterns: Patterns, runtime: Runtime) -> Pages:
    counts = (
        Lookup(source, patterns, runtime).counts() if len(source.thresholds) else patterns.counts
    )
    yield struct_array(pattern=np.arange(1, len(counts) + 1, dtype=np.int32), count=counts)


def matches(source: Source, patterns: Patterns, runtime: Runtime) -> Pages:
    for found in Lookup(source, patterns, runtime).matches():
        yield struct_array(pattern=found.patterns + 1, basket=found.baskets + 1)


def sequence_matches(source: Source, patterns: Patterns, runtime: Runtime) -> Pages:
    for found, starts, times in Lookup(source, patterns, runtime).sequence_matches():
        yield struct_array(
            pattern=found.patterns + 1,
            basket=found.baskets + 1,
            times=list_array(starts, from_numpy(times + 1)),
        )


def recommend(source: Source, rules: Patterns, offered: Array, k: int, runtime: Runtime) -> Pages:
    """Each rule is its antecedent and then its one offer. `offered` tells the offers apart."""
    lasts = rules.starts[1:] - 1
    antecedents = rules._replace(
        starts=rules.starts - np.arange(len(rules.starts)), items=np.delete(rules.items, lasts)
    )
    lookup = Lookup(source, antecedents, runtime, also=rules.items[lasts])
    offers = Offers(offered, find_ranks(lookup.items, rules.segments, rules.items[lasts]))
    places = min(k, int(offered.max(initial=1)))
    best = runtime.memory.empty(source.population.size * places, np.int32).reshape(-1, places)
    best.fill(NO_RULE)
    for found in lookup.matches():
        keep_best(found, offers, lookup.baskets.rows, best)
    baskets, ranks = np.nonzero(best != NO_RULE)
    yield struct_array(
        pattern=best[baskets, ranks] + 1,
        basket=(baskets + 1).astype(np.int32),
        rank=(ranks + 1).astype(np.int32),
    )
