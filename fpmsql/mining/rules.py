"""Rules: find the frequent patterns, index their counts, and split each one."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..udfs.goal import CLOSED, UNLIMITED, Exploded, Goal
from ..udfs.jit import Array
from ..udfs.patterns import NO_PATTERNS, Patterns, concatenate
from ..udfs.rules import SIDES, Rules, Splitting, split
from .advice import explosive_size
from .engine import Engine
from .query import Query
from .tables import BYTES_PER_PATTERN, collect, index_with_subsets, with_single_items
from .tied_rules import Wanted, first_rules_of_closed

PATTERNS_PER_CHUNK = 1 << 14
# A search of only some baskets leaves subsets to be counted one by one. That pays if they are few.
SELECTIVE_SHARE = 0.25
NO_RULES = Rules(NO_PATTERNS, NO_PATTERNS, NO_PATTERNS.counts)


def find_rules(
    engine: Engine, query: Query, antecedent_in: Array | None, consequent_in: Array | None
) -> Iterator[Rules]:
    request = engine.request
    max_antecedent = request.max_antecedent or UNLIMITED
    max_consequent = 1 if request.is_ordered else request.max_consequent or UNLIMITED
    max_size = min(query.goal.max_size, max_antecedent + max_consequent)
    wanted = query.aiming(min_size=max(query.goal.min_size, 2), max_size=max_size)
    search = _search_for(engine, wanted.unsized(), antecedent_in, consequent_in)
    miner = _RuleMiner(
        engine, wanted, search, antecedent_in, consequent_in, max_antecedent, max_consequent
    )
    return miner.all_rules() if request.top_k is None else miner.best_rules(request.top_k)


def _search_for(
    engine: Engine, query: Query, antecedent_in: Array | None, consequent_in: Array | None
) -> Query:
    """The search for the patterns behind the rules, with the restriction that cuts it most."""
    if engine.request.is_ordered:
        return replace(
            query,
            first_among=antecedent_in,
            leading_among=antecedent_in,
            last_among=consequent_in,
            needs_prefixes=True,
        )
    whole = replace(query, containing=query.containing[:0])
    choices = [(SELECTIVE_SHARE * engine.totals.sum(), whole)]
    choices += [(engine.weight_of(query.demands), query)] if query.is_restricted else []
    for codes in (antecedent_in, consequent_in):
        if codes is not None:
            choices.append((engine.weight_of([codes]), replace(whole, containing_any=codes)))
    return min(choices, key=lambda choice: choice[0])[1]


@dataclass(frozen=True)
class _RuleMiner:
    engine: Engine
    wanted: Query  # the patterns that give rules
    search: Query
    antecedent_in: Array | None
    consequent_in: Array | None
    max_antecedent: int
    max_consequent: int

    def all_rules(self) -> Iterator[Rules]:
        """Fail at once if one long itemset shows that there would be too many."""
        request, memory = self.engine.request, self.engine.runtime.memory
        fits_memory = fits_result = explosive_size(self.search, memory.limit // BYTES_PER_PATTERN)
        if self._every_pattern_gives_a_rule():
            fits_result = min(fits_memory, explosive_size(self.wanted, request.max_patterns))
        try:
            table = collect(
                self.engine.search(self.search.aiming(explosive_size=fits_result)), memory
            )
        except Exploded:
            if fits_result == fits_memory:
                raise MemoryError from None
            raise
        return self._split(table)

    def best_rules(self, k: int) -> Iterator[Rules]:
        from .top_k import best_derived, first_rules  # pyarrow.compute is slow to import

        def first(table: Patterns) -> Rules:
            best = NO_RULES
            for rules in self._split(table):
                best = first_rules(_joined(best, rules), k)
            return best

        listed = min(max(64 * k, 4096), self.engine.runtime.memory.limit // BYTES_PER_PATTERN)
        search = self.search.aiming(explosive_size=explosive_size(self.search, listed))
        try:
            yield best_derived(self.engine, search, k, first)
        except Exploded:
            closed = Query(Goal(CLOSED), self.search.bars)
            yield best_derived(self.engine, closed, k, partial(self._first_of_closed, k), False)

    def _first_of_closed(self, k: int, closed: Patterns) -> Rules:
        request, tried = self.engine.request, itertools.count(1)

        def step() -> None:
            if (steps := next(tried)) % 4096 == 0:
                self.engine.runtime.checkpoint()
                if steps > request.max_patterns:
                    raise Exploded

        wanted = Wanted(
            self.wanted.goal.min_size,
            self.wanted.goal.max_size,
            self.max_antecedent,
            self.max_consequent,
            request.min_confidence,
            request.min_lift,
            frozenset(self.wanted.containing.tolist()),
            self._sides(closed),
            step,
        )
        return first_rules_of_closed(closed, self.engine.totals, wanted, k)

    def _sides(self, table: Patterns) -> Array:
        codes = np.arange(table.items.max(initial=0) + 1)
        sides = np.empty(len(codes), SIDES)
        sides["antecedent"] = self.antecedent_in is None or np.isin(codes, self.antecedent_in)
        sides["consequent"] = self.consequent_in is None or np.isin(codes, self.consequent_in)
        return sides

    def _every_pattern_gives_a_rule(self) -> bool:
        request = self.engine.request
        has_sides = self.antecedent_in is not None or self.consequent_in is not None
        return not (
            request.min_confidence or request.min_lift or has_sides or self.wanted.is_restricted
        )

    def _split(self, table: Patterns) -> Iterator[Rules]:
        engine, request = self.engine, self.engine.request
        known, depth = table, 0
        if self.search.is_restricted:
            if not request.is_ordered:  # a sequence search lists the prefixes by itself
                table, depth = self.search.keep(table), 1 if self.max_consequent == 1 else UNLIMITED
            known = with_single_items(engine, table)
        splitting = Splitting(
            self.wanted.aiming(min_size=request.min_size).keep(table),
            index_with_subsets(engine, known, depth),
            engine.totals,
            self._sides(table),
            request.min_confidence,
            request.min_lift,
            self.max_antecedent,
            self.max_consequent,
            request.is_ordered,
        )
        return engine.runtime.share(
            splitting.patterns.rows,
            PATTERNS_PER_CHUNK,
            lambda chunks: split(splitting, chunks, engine.runtime.memory),
        )


def _joined(one: Rules, other: Rules) -> Rules:
    return Rules(
        concatenate([one.antecedents, other.antecedents]),
        concatenate([one.consequents, other.consequents]),
        np.append(one.counts, other.counts),
    )
