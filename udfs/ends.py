"""Where the matches of a pattern end. Both sequence miners take their gap limits from here.

Without upper limits only a sequence's earliest match matters. With them, any match may be the one
that can go on, so there is an END for every event at which one ends.
"""

import numpy as np

from .events import Events, reach
from .jit import Array, Record, helper, inlined, record, signed, unsigned

# `deadline` is the event before which the rest must match: the best over the matches that end here.
END = record(event=np.uint32, deadline=np.uint32, sequence=np.uint32)


@inlined
def deadline_from(events: Events, sequence: int, event: int) -> int:
    """The deadline of a match that starts at `event`."""
    return reach(events.span_stop, event) if len(events.span_stop) else events.starts[sequence + 1]


@inlined
def followers(events: Events, event: int, deadline: int) -> tuple[int, int]:
    """The range of events that may come next."""
    stop = min(deadline, reach(events.next_stop, event)) if len(events.next_stop) else deadline
    return reach(events.next_start, event), signed(stop)


@inlined
def own_followers(events: Events, ends: Array, index: int) -> tuple[int, int]:
    """The followers of an end, less those that the next end reaches with as good a deadline."""
    end = ends[index]
    start, stop = followers(events, end.event, end.deadline)
    if not events.is_greedy and index + 1 < len(ends):
        later = ends[index + 1]
        later_start, later_stop = followers(events, later.event, later.deadline)
        if later_stop >= stop and later.deadline >= end.deadline:
            stop = min(stop, later_start)
    return start, stop


@inlined
def set_end(end: Record, event: int, deadline: int, sequence: int) -> None:
    end.event, end.deadline, end.sequence = event, deadline, sequence


@helper
def add_end(ends: Array, start: int, stop: int, event: int, parent: Record) -> int:
    """Add an end to ends[start:stop], keeping them in order and distinct. Return the new stop."""
    place = stop
    while place > start and ends[place - 1].event > event:
        place -= 1
    if place > start and ends[place - 1].event == event:
        ends[place - 1].deadline = max(ends[place - 1].deadline, parent.deadline)
        return stop
    for index in range(stop, place, -1):
        ends[index] = ends[index - 1]
    set_end(ends[place], event, parent.deadline, parent.sequence)
    return stop + 1


@inlined
def add_first_ends(events: Events, sequence: int, item: int, ends: Array, stop: int) -> int:
    """Append the ends of the pattern of one item in one sequence. Return the new stop."""
    for event in range(events.starts[sequence], events.starts[sequence + 1]):
        if events.items[unsigned(event)] == item:
            set_end(ends[stop], event, deadline_from(events, sequence, event), sequence)
            stop += 1
            if events.is_greedy:
                break
    return stop
