"""Itemsets and sequences of every target: straight from a search, or judged afterwards."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ..udfs.goal import ALL, CLOSED, GENERATORS, MAXIMAL, UNLIMITED
from ..udfs.index import flag_generators
from ..udfs.patterns import Patterns
from ..udfs.subsumption import flag_subsumed
from .advice import explosive_size
from .engine import Engine
from .query import Query
from .tables import collect, index_with_subsets, paged

Judge = Callable[[Patterns], Patterns]


def find_patterns(engine: Engine, query: Query) -> Iterator[Patterns]:
    request, target = engine.request, query.goal.target
    if target == GENERATORS:
        return _judged(engine, query, query.unsized(), partial(_generators, engine, query))
    if target != ALL and not engine.judges_targets:
        return _judged(
            engine, query, _with_supersets(engine, query), partial(_unsubsumed, engine, target)
        )
    if request.top_k is not None:
        from .top_k import best_patterns  # pyarrow.compute is slow to import

        return paged(best_patterns(engine, query, request.top_k))
    if target == ALL:
        query = query.aiming(explosive_size=explosive_size(query, request.max_patterns))
    return map(query.keep, engine.search(replace(query, row_limit=request.max_patterns)))


def _judged(engine: Engine, query: Query, candidates: Query, judge: Judge) -> Iterator[Patterns]:
    def results(table: Patterns) -> Patterns:
        return query.keep(judge(candidates.aiming(max_size=UNLIMITED).keep(table)))

    k = engine.request.top_k
    if k is None:
        return paged(results(collect(engine.search(candidates), engine.runtime.memory)))
    from .top_k import best_derived, first_patterns

    if query.goal.target == MAXIMAL:  # what refutes a pattern may have any count
        table = collect(engine.search(candidates), engine.runtime.memory)
        return paged(first_patterns(results(table), k))
    return paged(
        best_derived(engine, candidates, k, lambda table: first_patterns(results(table), k))
    )


def _with_supersets(engine: Engine, query: Query) -> Query:
    """A query that also finds whatever could refute one of the wanted patterns."""
    # Under max_gap a frequent supersequence may have none that is just one item longer.
    margin = 1 if engine.clock.allows_skips and engine.clock.allows_late_start else UNLIMITED
    ends = [codes for codes in (query.first_among, query.last_among) if codes is not None]
    containing = np.unique(
        np.concatenate([query.containing, *(codes for codes in ends if len(codes) == 1)])
    )
    return replace(query.unsized(margin), containing=containing, first_among=None, last_among=None)


def _unsubsumed(engine: Engine, target: int, table: Patterns) -> Patterns:
    groups = table.segments
    if target == CLOSED:  # only a pattern of the same count refutes
        counts = np.unique(table.counts, return_inverse=True)[1]
        groups = np.unique(counts << 31 | groups, return_inverse=True)[1].astype(np.int32)
    is_subsumed = np.zeros(table.rows, np.bool_)
    for _ in engine.runtime.alone(flag_subsumed(table, groups, is_subsumed, engine.runtime.memory)):
        pass
    return table.where(~is_subsumed)


def _generators(engine: Engine, query: Query, table: Patterns) -> Patterns:
    """A subset that the search left out is no generator, unless a restriction left it out."""
    index = index_with_subsets(engine, table, depth=1 if query.is_restricted else 0)
    is_generator = np.empty(table.rows, np.bool_)
    is_dropped = np.zeros(table.sizes.max(initial=1), np.bool_)
    flag_generators(index, table, engine.totals, is_dropped, is_generator)
    return table.where(is_generator)
