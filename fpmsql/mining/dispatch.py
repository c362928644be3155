"""From a job's inputs to its pages."""

from collections.abc import Callable, Mapping

import numpy as np
import pyarrow as pa

from ..headroom import watched, within_headroom
from ..parking import Lists
from ..request import TARGETS, Request, parse_request
from ..scheduler import Runtime
from ..udfs.goal import UNLIMITED, Bars, Exploded, Goal
from ..udfs.jit import Array
from ..udfs.memory import Memory
from . import advice
from .engine import Engine, LocalEngine
from .pack import pack_patterns, pack_rules, pack_steps
from .query import Query
from .rules import find_rules
from .source import Source
from .takeover import Pages, miner_for
from .targets import find_patterns
from .unpack import read_labels, read_named, read_patterns, read_source


def run(
    caller: str, call: pa.StructScalar, lists: list[Lists], checkpoint: Callable[[], None]
) -> Pages:
    request, labels = parse_request(call["options"]), read_labels(call)
    memory_limit = int(call["memory_limit"].as_py() or UNLIMITED)
    memory = Memory(within_headroom(memory_limit))
    runtime = Runtime(call["threads"].as_py(), memory, checkpoint)
    least_count = UNLIMITED
    try:
        source = read_source(call, lists, request, runtime)
        least_count = source.thresholds.min(initial=UNLIMITED)
        if not request.is_miner:
            yield from watched(_join(request, source, call["inputs"], runtime))
        elif len(source.thresholds):
            named = read_named(call)
            engine = LocalEngine(_without_unwanted(source, named), request, runtime)
            yield from watched((miner_for(caller) or _mine_here)(engine, named, labels))
    except Exploded:
        raise advice.too_many(request, len(labels), least_count) from None
    except MemoryError:
        raise advice.out_of_memory(
            request, len(labels), least_count, memory.limit, memory_limit
        ) from None


def mine(engine: Engine, named: Mapping[str, Array], labels: Array) -> Pages:
    request = engine.request
    query = Query(
        Goal(TARGETS.index(request.target), request.min_size, request.max_size or UNLIMITED),
        Bars(engine.thresholds),
        containing=named.get("containing", np.empty(0, np.int32)),
        first_among=named.get("starts_with"),
        last_among=named.get("ends_with"),
    )
    if request.makes_rules:
        rules = find_rules(engine, query, named.get("antecedent_in"), named.get("consequent_in"))
        pages = (pack_rules(page, labels) for page in rules if page.rows)
    else:
        pack = pack_steps if request.miner == "basket_sequences" else pack_patterns
        pages = (pack(page, labels) for page in find_patterns(engine, query) if page.rows)
    rows = 0
    for page in pages:
        rows += len(page)
        if rows > request.max_patterns:
            raise Exploded
        yield page


def _mine_here(engine: LocalEngine, named: Mapping[str, Array], labels: Array) -> Pages:
    """The trie meets a target's patterns last. A depth-first search soon tells if they fit."""
    if engine.request.asks_for_trie and engine.request.target != "all":
        for _ in mine(engine.without_trie(), named, labels):
            pass
    yield from mine(engine, named, labels)


def _without_unwanted(source: Source, named: Mapping[str, Array]) -> Source:
    if "antecedent_in" in named and "consequent_in" in named:
        either = np.append(named["antecedent_in"], named["consequent_in"])
        source = source.without(np.setdiff1d(source.tidmap.codes, either))
    return source.without(named["excluding"]) if "excluding" in named else source


def _join(request: Request, source: Source, inputs: pa.StructScalar, runtime: Runtime) -> Pages:
    from . import joins

    patterns, tags = read_patterns(inputs)
    if request.miner == "recount":
        return joins.recount(source, patterns, runtime)
    if len(source.thresholds) == 0:
        return iter(())
    if request.miner == "recommend":
        return joins.recommend(source, patterns, tags, request.k, runtime)
    join = joins.sequence_matches if request.is_ordered else joins.matches
    return join(source, patterns, runtime)
