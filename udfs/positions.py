"""The earliest positions at which a sequence holds a pattern, within the gap limits."""

import numpy as np

from .ends import deadline_from, followers
from .events import Events, reach
from .jit import Array, helper, kernel
from .matching import Matches
from .memory import Memory
from .patterns import Patterns, starts_of


def locate(
    events: Events, patterns: Patterns, candidates: Matches, memory: Memory
) -> tuple[Matches, Array, Array]:
    """The candidates that are matches, and their times as lists: starts, and values."""
    sizes = patterns.starts[candidates.patterns + 1] - patterns.starts[candidates.patterns]
    lengths = events.starts[candidates.baskets + 1] - events.starts[candidates.baskets]
    failures = memory.empty(0 if events.is_greedy else (sizes * lengths).max(initial=0), np.uint32)
    times, holds = memory.empty(sizes.sum(), np.int32), np.empty(len(sizes), np.bool_)
    chosen = np.empty(sizes.max(initial=0), np.int64)
    total = _locate(events, patterns, candidates, chosen, failures, holds, times)
    matches = Matches(candidates.patterns[holds], candidates.baskets[holds])
    return matches, starts_of(sizes[holds]), times[:total]


@kernel
def _locate(
    events: Events,
    patterns: Patterns,
    candidates: Matches,
    chosen: Array,
    failures: Array,
    holds: Array,
    times: Array,
) -> int:
    total = 0
    for index in range(len(holds)):
        pattern = candidates.patterns[index]
        items = patterns.items[patterns.starts[pattern] : patterns.starts[pattern + 1]]
        holds[index] = _first_match(events, candidates.baskets[index], items, chosen, failures)
        for place in range(len(items) * holds[index]):
            times[total] = events.times[chosen[place]]
            total += 1
    return total


@helper
def _first_match(
    events: Events, sequence: int, items: Array, chosen: Array, failures: Array
) -> bool:
    """Try events in order, and back up when stuck.

    `failures` holds, per place and event, the latest deadline under which that choice led nowhere.
    """
    first, length = events.starts[sequence], events.starts[sequence + 1] - events.starts[sequence]
    for index in range(0 if events.is_greedy else len(items) * length):
        failures[index] = 0
    place, event, deadline = 0, first, first + length
    while place < len(items):
        stop = followers(events, chosen[place - 1], deadline)[1] if place else first + length
        while event < stop and not (
            events.items[event] == items[place]
            and (
                events.is_greedy
                or place == 0
                or failures[place * length + event - first] < deadline
            )
        ):
            event += 1
        if event < stop:
            deadline = deadline if place else deadline_from(events, sequence, event)
            chosen[place], place, event = event, place + 1, reach(events.next_start, event)
        elif events.is_greedy or place == 0:
            return False
        else:
            place -= 1
            failures[place * length + chosen[place] - first] = deadline
            event = chosen[place] + 1
    return True
