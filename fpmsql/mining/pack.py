"""Turns a miner's rows into the Arrow pages that SQL unnests. Segments count from 1."""

import numpy as np
import pyarrow as pa

from ..arrays import from_numpy, list_array, struct_array
from ..udfs.jit import Array
from ..udfs.patterns import JOINS, Patterns, relabel
from ..udfs.rules import Rules


def pack_patterns(patterns: Patterns, labels: Array) -> pa.StructArray:
    return struct_array(
        segment=patterns.segments + 1,
        items=_lists(patterns.starts, patterns.items, labels),
        count=patterns.counts,
    )


def pack_steps(patterns: Patterns, labels: Array) -> pa.StructArray:
    step_starts = np.append(np.flatnonzero(patterns.items < JOINS), len(patterns.items))
    steps = _lists(step_starts, patterns.items & (JOINS - 1), labels)
    return struct_array(
        segment=patterns.segments + 1,
        steps=list_array(np.searchsorted(step_starts, patterns.starts), steps),
        size=patterns.sizes.astype(np.int32),
        count=patterns.counts,
    )


def pack_rules(rules: Rules, labels: Array) -> pa.StructArray:
    antecedents, consequents, counts = rules
    return struct_array(
        segment=rules.segments + 1,
        antecedent=_lists(antecedents.starts, antecedents.items, labels),
        consequent=_lists(consequents.starts, consequents.items, labels),
        count=counts,
        antecedent_count=antecedents.counts,
        consequent_count=consequents.counts,
    )


def _lists(starts: Array, codes: Array, labels: Array) -> pa.Array:
    relabel(codes, labels)
    return list_array(starts, from_numpy(codes))
