"""Sequences as runs of events in time order, with every gap limit turned into event indices."""

from typing import NamedTuple

import numpy as np

from .jit import Array, helper, kernel, signed
from .memory import Memory
from .patterns import starts_of
from .ranking import Facts, Population, Ranking, TidMap, basket_facts, segment_of, weight_of
from .sorting import lower_bound, shell_sort

NO_LIMIT = np.empty(0, np.uint32)


class Clock(NamedTuple):
    """The gap limits, as arrays by time. One that is not set is empty."""

    earliest_next: Array = NO_LIMIT  # min_gap
    latest_next: Array = NO_LIMIT  # max_gap
    latest_last: Array = NO_LIMIT  # max_span
    max_skip: int = -1

    @property
    def is_free(self) -> bool:
        return self.allows_skips and len(self.earliest_next) == len(self.latest_last) == 0

    @property
    def allows_skips(self) -> bool:
        """Whether a match still holds without one of its middle events."""
        return len(self.latest_next) == 0 and self.max_skip < 0

    @property
    def allows_late_start(self) -> bool:
        """Whether it holds without its first. Adding months can undo the order of two times."""
        return _is_ascending(self.latest_last)

    @property
    def is_greedy(self) -> bool:
        """Whether the earliest match of a prefix is as good as any."""
        no_upper_limit = self.allows_skips and len(self.latest_last) == 0
        return no_upper_limit and _is_ascending(self.earliest_next)


def _is_ascending(values: Array) -> bool:
    return bool((values[1:] >= values[:-1]).all())


class Events(NamedTuple):
    """Sequence s is items[starts[s]:starts[s + 1]]. Items are ranks, ascending within a step."""

    starts: Array  # int64
    items: Array  # uint32
    weights: Array  # int64, per sequence
    step_stop: Array  # uint32, per event: where its step ends
    next_start: Array  # the events that may follow it, from here
    next_stop: Array  # up to here; empty without max_gap and max_skip
    span_stop: Array  # where a match that starts with it must have ended; empty without max_span
    times: Array  # empty unless asked for
    is_greedy: bool

    @property
    def longest(self) -> int:
        return int(np.diff(self.starts).max())

    def keeping(self, keep: Array, memory: Memory) -> "Events":
        """Only the flagged events. Those that could follow one another still can."""
        if keep.all():
            return self
        memory.require(32 * len(keep))
        moved = starts_of(keep).astype(np.uint32)

        def renumbered(bound: Array) -> Array:
            return memory.adopt(moved[bound[keep]]) if len(bound) else bound

        return self._replace(
            starts=moved[self.starts].astype(np.int64),
            items=memory.adopt(self.items[keep]),
            step_stop=renumbered(self.step_stop),
            next_start=renumbered(self.next_start),
            next_stop=renumbered(self.next_stop),
            span_stop=renumbered(self.span_stop),
            times=self.times[keep] if len(self.times) else self.times,
        )


def build_events(
    tidmap: TidMap,
    population: Population,
    ranking: Ranking,
    clock: Clock,
    memory: Memory,
    with_times: bool = False,
) -> Events:
    """Keep the events of ranked items. Under max_skip the others stay until steps are counted."""
    filler = len(ranking.items)
    starts = memory.zeros(len(population.weights) + 2, np.int64)
    facts = basket_facts(population, memory)
    ranks = np.full(len(population.segment_starts), filler, np.int64)
    keys = np.empty(0, np.int64)
    _scatter(tidmap, ranking, facts, ranks, clock.max_skip >= 0, starts[2:], keys)
    np.cumsum(starts, out=starts)
    keys = memory.empty(starts[-1], np.int64)
    _scatter(tidmap, ranking, facts, ranks, clock.max_skip >= 0, starts[1:], keys)

    def column(is_needed: bool = True) -> Array:
        return memory.empty(starts[-1] * is_needed, np.uint32)

    step_stop = column()
    events = Events(
        starts[:-1],
        column(),
        population.weights,
        step_stop,
        next_start=column() if len(clock.earliest_next) else step_stop,
        next_stop=column(not clock.allows_skips),
        span_stop=column(len(clock.latest_last) > 0),
        times=column(with_times),
        is_greedy=clock.is_greedy,
    )
    total = _order_events(keys, clock, events)
    del keys
    columns = ("items", "step_stop", "next_start", "next_stop", "span_stop", "times")
    events = events._replace(**{name: getattr(events, name)[:total] for name in columns})
    return events.keeping(events.items != filler, memory)


def sequences_by_item(events: Events, ranking: Ranking, memory: Memory) -> tuple[Array, ...]:
    """The TIDMap of the ranked items with no repeats, as starts and sequences; and their events."""
    starts = starts_of(ranking.items["baskets"])
    sequences = memory.empty(starts[-1], np.uint32)
    last_seen, event_counts = np.full(len(starts), -1, np.int64), np.zeros(len(starts), np.int64)
    _list_sequences(events, starts[:-1].copy(), last_seen, sequences, event_counts)
    return starts, sequences, event_counts


@kernel
def _scatter(
    tidmap: TidMap,
    ranking: Ranking,
    facts: Facts,
    ranks: Array,
    keeps_rest: bool,
    cursors: Array,
    keys: Array,
) -> None:
    """Write each event as time << 32 | rank at its sequence's cursor. Without keys, only count."""
    filler = len(ranking.items)
    for index in range(len(tidmap.codes)):
        own = ranking.by_list[ranking.list_starts[index] : ranking.list_starts[index + 1]]
        for rank in own:
            ranks[ranking.items[rank].segment] = rank
        if len(own) or keeps_rest:
            for entry in range(tidmap.starts[index], tidmap.starts[index + 1]):
                sequence = tidmap.baskets[entry]
                found = ranks[segment_of(facts, sequence)]
                if weight_of(facts, sequence) and (found != filler or keeps_rest):
                    if len(keys):
                        keys[cursors[sequence]] = signed(tidmap.times[entry]) << 32 | found
                    cursors[sequence] += 1
        for rank in own:
            ranks[ranking.items[rank].segment] = filler


@kernel
def _order_events(keys: Array, clock: Clock, events: Events) -> int:
    """Sort each sequence, drop repeats within a step, and work out the bounds."""
    total = start = 0
    for sequence in range(len(events.weights)):
        stop, first = events.starts[sequence + 1], total
        shell_sort(keys[start:stop])
        for index in range(start, stop):
            if total == first or keys[total - 1] != keys[index]:
                keys[total] = keys[index]
                total += 1
        events.starts[sequence + 1], start = total, stop
        _bound_events(keys, first, total, clock, events)
    return total


@helper
def _bound_events(keys: Array, start: int, stop: int, clock: Clock, events: Events) -> None:
    step_stop = stop
    for event in range(stop - 1, start - 1, -1):
        time = keys[event] >> 32
        if event + 1 < stop and keys[event + 1] >> 32 != time:
            step_stop = event + 1
        events.items[event], events.step_stop[event] = keys[event], step_stop
        if len(events.times):
            events.times[event] = time
        if len(clock.earliest_next):
            earliest = signed(clock.earliest_next[time]) << 32
            events.next_start[event] = lower_bound(keys, step_stop, stop, earliest)
        if len(clock.latest_last):
            beyond = clock.latest_last[time] + 1 << 32
            events.span_stop[event] = lower_bound(keys, step_stop, stop, beyond)
    if len(events.next_stop) == 0:
        return
    skip_stop, steps_ahead = start, 0  # steps from the current one's start up to skip_stop
    for event in range(start, stop):
        if event > start and events.step_stop[event - 1] == event:
            steps_ahead -= 1
        while skip_stop < stop and (steps_ahead < clock.max_skip + 2 or clock.max_skip < 0):
            skip_stop, steps_ahead = signed(events.step_stop[skip_stop]), steps_ahead + 1
        events.next_stop[event] = skip_stop
        if len(clock.latest_next):
            beyond = clock.latest_next[keys[event] >> 32] + 1 << 32
            events.next_stop[event] = lower_bound(keys, event, skip_stop, beyond)


@kernel
def _list_sequences(
    events: Events, cursors: Array, last_seen: Array, sequences: Array, event_counts: Array
) -> None:
    for sequence in range(len(events.weights)):
        for item in events.items[events.starts[sequence] : events.starts[sequence + 1]]:
            event_counts[item] += 1
            if last_seen[item] != sequence:
                last_seen[item] = sequence
                sequences[cursors[item]] = sequence
                cursors[item] += 1
