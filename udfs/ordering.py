"""Turns the TIDMap into Events: each sequence in time order, with the bounds of its events."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .blocks import Runs, block_bounds, new_runs, next_block
from .clock import Clock
from .events import SHORT_DISTANCE, Events
from .jit import Array, helper, kernel, rank_type, signed, unsigned
from .machine import window
from .memory import Memory
from .sorting import lower_bound, shell_sort
from .tidmap import Population, TidMap, weight_of

FILLER = 2**32 - 1  # the rank of an entry that is only there to be a step


class _Block(NamedTuple):
    """The entries of some sequences, as keys: time << 32 | rank."""

    first: int
    ends: Array  # per sequence: in `keys`, and once it is ordered, in the events
    keys: Array
    steps: Array  # under max_skip: for one sequence's kept keys, their steps, fillers' included


def build_events(
    tidmap: TidMap,
    population: Population,
    items: Array,
    clock: Clock,
    memory: Memory,
    checkpoint: Callable[[], None],
    with_times: bool = False,
) -> Events:
    """Keep the events of the ranked `items`, in the sequences that have a weight."""
    runs, ranks = _ranked_runs(tidmap, items, with_fillers=clock.max_skip >= 0)
    room, total = int((items["stop"] - items["start"]).sum()), 0
    events = _new_events(population, items, room, clock, with_times, memory)
    blocks = block_bounds(runs.ends - runs.starts, population.size).tolist()
    for first, stop in pairwise(blocks):
        ends = events.starts[first + 1 : stop + 1]
        size = _next_block(runs, first, ends)
        if np.diff(ends, append=size).max(initial=0) > np.iinfo(events.step_stop.dtype).max:
            events = _widened(events, memory)
        steps = memory.empty(size * (clock.max_skip >= 0), np.uint32)
        block = _Block(first, ends, memory.empty(size, np.int64), steps)
        _scatter(runs, ranks, tidmap.times, block)
        total = _order_block(block, population.weights, clock, events, total)
        checkpoint()
    columns = ("items", "step_stop", "next_start", "next_stop", "span_stop", "times")
    return events._replace(**{name: getattr(events, name)[:total] for name in columns})


def _ranked_runs(tidmap: TidMap, items: Array, with_fillers: bool) -> tuple[Runs, Array]:
    """The runs to read, and the rank of each."""
    if not with_fillers:
        return new_runs(tidmap.baskets, items["start"], items["stop"]), np.arange(len(items))
    cuts = np.unique(np.concatenate([tidmap.starts, items["start"], items["stop"]]))
    ranks = np.full(len(cuts) - 1, FILLER)
    ranks[np.searchsorted(cuts, items["start"])] = np.arange(len(items))
    return new_runs(tidmap.baskets, cuts[:-1], cuts[1:]), ranks


def _new_events(
    population: Population, items: Array, room: int, clock: Clock, with_times: bool, memory: Memory
) -> Events:
    step_stop = memory.empty(room, SHORT_DISTANCE)
    return Events(
        memory.zeros(population.size + 1, np.int64),
        memory.empty(room, rank_type(len(items))),
        population.remaining_weights,
        step_stop,
        next_start=memory.empty(room, SHORT_DISTANCE) if len(clock.earliest_next) else step_stop,
        next_stop=memory.empty(0 if clock.allows_skips else room, SHORT_DISTANCE),
        span_stop=memory.empty(room if len(clock.latest_last) else 0, SHORT_DISTANCE),
        times=memory.empty(room * with_times, np.uint32),
        is_greedy=clock.is_greedy,
    )


def _widened(events: Events, memory: Memory) -> Events:
    def wide(distances: Array) -> Array:
        memory.require(2 * distances.nbytes)
        return memory.adopt(distances.astype(np.uint32))

    step_stop = wide(events.step_stop)
    return events._replace(
        step_stop=step_stop,
        next_start=step_stop if events.next_start is events.step_stop else wide(events.next_start),
        next_stop=wide(events.next_stop),
        span_stop=wide(events.span_stop),
    )


@kernel
def _next_block(runs: Runs, first: int, places: Array) -> int:
    return next_block(runs, first, places, 0)


@kernel
def _scatter(runs: Runs, ranks: Array, times: Array, block: _Block) -> None:
    """As a sequence fills, its place in `block.ends` moves from its start to its end."""
    for run in range(len(ranks)):
        for entry in range(runs.starts[run], runs.stops[run]):
            sequence = unsigned(signed(runs.baskets[unsigned(entry)]) - block.first)
            key = signed(times[unsigned(entry)]) << 32 | ranks[run]
            block.keys[unsigned(block.ends[sequence])] = key
            block.ends[sequence] += 1


@kernel
def _order_block(block: _Block, weights: Array, clock: Clock, events: Events, total: int) -> int:
    """Append the block's sequences to the `total` events so far, and return the new total."""
    start = 0
    for index in range(len(block.ends)):
        keys, start = window(block.keys, start, block.ends[index] - start), block.ends[index]
        if weight_of(weights, block.first + index):
            shell_sort(keys)
            keys = window(keys, 0, _drop_repeats(keys, block.steps))
            _append_events(keys, block.steps, clock, events, total)
            total += len(keys)
        block.ends[index] = total
    return total


@helper
def _drop_repeats(keys: Array, steps: Array) -> int:
    """Fillers go too, once their steps are counted. Returns how many keys are left."""
    kept, step, previous = 0, 0, -1
    for index in range(len(keys)):
        key = keys[unsigned(kept)] = keys[index]
        step += key >> 32 != previous >> 32
        if len(steps):
            steps[unsigned(kept)] = step
        kept += key != previous and key & FILLER != FILLER
        previous = key
    return kept


@helper
def _append_events(keys: Array, steps: Array, clock: Clock, events: Events, first: int) -> None:
    step_stop = stop = len(keys)
    for index in range(stop - 1, -1, -1):
        event, time = unsigned(first + index), keys[index] >> 32
        if index + 1 < stop and keys[index + 1] >> 32 != time:
            step_stop = index + 1
        events.items[event], events.step_stop[event] = keys[index], step_stop - index
        if len(events.times):
            events.times[event] = time
        if len(clock.earliest_next):
            earliest = signed(clock.earliest_next[time]) << 32
            events.next_start[event] = lower_bound(keys, step_stop, stop, earliest) - index
        if len(clock.latest_last):
            beyond = clock.latest_last[time] + 1 << 32
            events.span_stop[event] = lower_bound(keys, step_stop, stop, beyond) - index
        if len(events.next_stop):
            next_stop = stop
            if clock.max_skip >= 0:
                beyond = steps[index] + clock.max_skip + 2
                next_stop = lower_bound(steps, step_stop, stop, beyond)
            if len(clock.latest_next):
                next_stop = lower_bound(keys, index, next_stop, clock.latest_next[time] + 1 << 32)
            events.next_stop[event] = next_stop - index
