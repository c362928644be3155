"""Turns the struct that SQL hands to a job into arrays."""

import numpy as np
import pyarrow as pa

from ..arrays import field, flattened, to_numpy
from ..errors import MiningError
from ..parking import Lists
from ..request import GAPS, Request, check_gap_units
from ..scheduler import Runtime
from ..udfs.clock import NO_LIMIT, Clock
from ..udfs.jit import Array, rank_type
from ..udfs.numbering import Numbering, new_numbering, renumber
from ..udfs.patterns import JOINS, Patterns, starts_of
from ..udfs.tidmap import ALL_ONES, NO_CODE, Population, TidMap, sort_lists
from .source import Pairs, Source

IDS_PER_CHUNK = 1 << 18
MOST_ROWS = 2**31 - 1  # so that 32 bits can number events and baskets


def read_source(
    call: pa.StructScalar, lists: list[Lists], request: Request, runtime: Runtime
) -> Source:
    numbering = new_numbering(to_numpy(flattened(call["numbers"])))
    first_ids = np.sort(to_numpy(call["first_baskets"].values))
    population = _read_population(flattened(call["weights"]), numbering.ids, first_ids)
    return Source(
        _read_tidmap(call["lists"], lists, numbering, runtime),
        population,
        request.thresholds(population.totals),
        _read_pairs(call["inputs"], first_ids),
        _read_clock(call["inputs"], request),
    )


def read_named(call: pa.StructScalar) -> dict[str, Array]:
    """The codes of the items that each option names, for the options that were given."""
    named = call["named"].as_py().items()
    return {
        name: np.unique(np.array(codes, np.int32)) for name, codes in named if codes is not None
    }


def read_labels(call: pa.StructScalar) -> Array:
    """What stands for each code in a result: the item itself, or its place in the dictionary."""
    if call["labels"].is_valid:
        return to_numpy(call["labels"].values, np.int32)
    return np.arange(1, len(field(call["lists"], "code", np.int32)) + 1, dtype=np.int32)


def read_patterns(inputs: pa.StructScalar) -> tuple[Patterns, Array]:
    """The patterns to look for, and their tags. A segment that has no baskets is -1."""
    rows, entries = inputs["patterns"], inputs["pattern_items"]
    order = np.argsort(field(rows, "pattern", np.int32))
    starts = starts_of(field(rows, "size", np.int64)[order])
    items = np.full(starts[-1], NO_CODE, np.int32)
    places = starts[field(entries, "pattern", np.int32)] + field(entries, "place", np.int64)
    items[places] = field(entries, "code", np.int32)
    segments = field(rows, "segment", np.int32)[order]
    patterns = Patterns(starts, items, np.zeros(len(order), np.int64), segments)
    return patterns, field(rows, "tag", np.int32)[order]


def _read_population(weighted: pa.StructArray | None, ids: Array, first_ids: Array) -> Population:
    """SQL lists only the weights that are not 1."""
    weights = ALL_ONES
    if weighted:
        weights = np.ones(len(ids), np.int64)
        places = np.searchsorted(ids, to_numpy(weighted.field("basket")))
        weights[places] = to_numpy(weighted.field("weight"))
    return Population(weights, np.append(np.searchsorted(ids, first_ids), len(ids)))


def _read_tidmap(
    handles: pa.ListScalar, lists: list[Lists], numbering: Numbering, runtime: Runtime
) -> TidMap:
    starts = starts_of(np.concatenate([np.empty(0, np.int64), *(part.sizes for part in lists)]))
    time_type = rank_type(max((part.times.max(initial=0) for part in lists), default=0) + 1)
    times: Array = np.concatenate(
        [NO_LIMIT, *(part.times for part in lists)], dtype=time_type, casting="unsafe"
    )
    if max(starts[-1], len(numbering.ids)) > MOST_ROWS or len(starts) > JOINS:
        raise MiningError(
            f"one call takes at most {MOST_ROWS:,} rows and {JOINS - 1:,} items: use a cluster"
        )
    baskets = runtime.memory.empty(starts[-1], np.uint32)
    pieces = [
        ids
        for part in lists
        for ids in np.array_split(part.baskets, len(part.baskets) // IDS_PER_CHUNK + 1)
    ]
    places = starts_of(np.array(list(map(len, pieces)), np.int64))
    lists.clear()  # the job holds this list, and Arrow's memory can go once it is read

    def renumber_piece(piece: int) -> None:
        renumber(
            numbering, pieces[piece].astype(np.int64), baskets[places[piece] : places[piece + 1]]
        )

    runtime.for_each(len(pieces), renumber_piece)
    codes = field(handles, "code", np.int32)[np.argsort(field(handles, "parked", np.int64))]
    tidmap = TidMap(codes, starts, baskets, runtime.memory.adopt(times))
    return sort_lists(tidmap, runtime.memory, runtime.for_each)


def _read_pairs(inputs: pa.StructScalar, first_ids: Array) -> Pairs | None:
    if "pairs" not in inputs or not inputs["has_pairs"].as_py():
        return None
    pairs = inputs["pairs"]
    return Pairs(
        np.searchsorted(first_ids, field(pairs, "basket", np.int64), "right") - 1,
        field(pairs, "item_a", np.int32),
        field(pairs, "item_b", np.int32),
        field(pairs, "count", np.int64),
    )


def _read_clock(inputs: pa.StructScalar, request: Request) -> Clock:
    max_skip = -1 if request.max_skip is None else request.max_skip
    if "clock" not in inputs:
        return Clock(max_skip=max_skip)
    check_gap_units(request, inputs["clock"]["pos_type"].as_py())
    count, reaches = inputs["clock"]["times"].as_py(), inputs["clock"]["reaches"]
    times, kinds, reached = (field(reaches, name, np.int32) for name in ("time", "kind", "reach"))
    limits = []
    for kind, gap in enumerate(GAPS):
        limit = NO_LIMIT
        if getattr(request, gap) is not None:
            limit = np.full(count, count, np.uint32)
            limit[times[kinds == kind]] = reached[kinds == kind]
        limits.append(limit)
    earliest_next, latest_next, latest_last = limits
    return Clock(earliest_next, latest_next, latest_last, max_skip)
