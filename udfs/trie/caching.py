"""Transaction caching (the paper's section 3.5): equal transactions become one, with a weight."""

import numpy as np

from ..events import Events
from ..jit import Array, helper, kernel, signed
from ..machine import hash_slot
from ..memory import Memory


def cached(events: Events, memory: Memory) -> Events:
    weights = _merged_weights(events, memory)
    is_kept = np.repeat(weights > 0, np.diff(events.starts))
    return events._replace(weights=weights).keeping(is_kept, memory)


def distinct_events(events: Events, memory: Memory) -> int:
    """How many events caching would leave."""
    return int(np.diff(events.starts)[_merged_weights(events, memory) > 0].sum())


def _merged_weights(events: Events, memory: Memory) -> Array:
    weights = memory.empty(len(events.starts) - 1, np.int64)
    weights[:] = events.weights if len(events.weights) else 1
    _merge_equal(events, weights, memory.zeros(4 * len(weights), np.uint32))
    return weights


@kernel
def _merge_equal(events: Events, weights: Array, slots: Array) -> None:
    """A slot holds the last sequence that hashed to it, so a collision only costs a merge."""
    for sequence in range(len(weights)):
        digest = 0
        for item in events.items[events.starts[sequence] : events.starts[sequence + 1]]:
            digest = digest * 1000003 + item + 1
        slot = hash_slot(digest, len(slots))
        twin = signed(slots[slot]) - 1
        if twin >= 0 and _are_equal(events, twin, sequence):
            weights[twin] += weights[sequence]
            weights[sequence] = 0
        else:
            slots[slot] = sequence + 1


@helper
def _are_equal(events: Events, one: int, other: int) -> bool:
    start, shift = events.starts[one], events.starts[other] - events.starts[one]
    if events.starts[other + 1] - events.starts[one + 1] != shift:
        return False
    for event in range(start, events.starts[one + 1]):
        if events.items[event] != events.items[event + shift]:
            return False
        for distances in (events.next_start, events.next_stop, events.span_stop):
            if len(distances) and distances[event] != distances[event + shift]:
                return False
    return True
