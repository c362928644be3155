"""Whether an item can be put inside a pattern, as BIDE asks: closed and maximal with no gap limits.

Before each step of the pattern, a sequence has a period in which a new item could lie: after the
earliest match of the steps before, and before the latest match of the steps from there on.
"""

from ..events import Events, reach
from ..jit import Array, Record, helper, signed
from ..tidmap import weight_of
from .state import Problem, Stacks, clear, has_item, tally_once


@helper
def has_insertion(
    problem: Problem, stacks: Stacks, node: Record, tokens: Array, needed: int, for_subtree: bool
) -> bool:
    """Whether some insertion into the pattern `tokens` has a count of `needed` or more.

    With `for_subtree` it must fit without delaying the end of the earliest match. It then fits
    every longer pattern too, and none of them is closed (BIDE's BackScan).
    """
    for step in range(len(tokens)):
        if tokens[step] & 1:
            continue
        found, best, remaining, previous = 0, 0, node.count, -1
        for index in range(node.start, node.stop):
            if node.is_packed:
                sequence = stacks.alphabet.spots[index] >> 32
            else:
                sequence = signed(stacks.ends[index].sequence)
            if sequence == previous:
                continue
            found, most = _tally_period(problem, stacks, tokens, step, sequence, for_subtree, found)
            best, previous = max(best, most), sequence
            remaining -= weight_of(problem.events.weights, sequence)
            if best >= needed or best + remaining < needed:
                break
        for token in stacks.touched[:found]:
            clear(stacks.tallies[token])
        if best >= needed:
            return True
    return False


@helper
def _tally_period(
    problem: Problem,
    stacks: Stacks,
    tokens: Array,
    step: int,
    sequence: int,
    for_subtree: bool,
    found: int,
) -> tuple[int, int]:
    """Count what one sequence lets into or before the step that starts at token `step`."""
    events, weight = problem.events, weight_of(problem.events.weights, sequence)
    end = events.starts[sequence + 1]
    start = _earliest_stop(events, tokens[:step], events.starts[sequence])
    stop = _earliest_stop(events, tokens[step:], start) if for_subtree else end
    latest = _latest_start(events, tokens[step:], stop)
    stacks.cursor[0].work += 2 * (end - events.starts[sequence])
    most = 0
    for event in range(start, latest):
        if reach(events.step_stop, event) <= latest:
            token = 2 * events.items[event]
            found = tally_once(stacks, found, token, sequence, weight)
            most = max(most, stacks.tallies[token].count)
    if not problem.has_steps:
        return found, most

    own = tokens[step : _step_end(tokens, step)]
    is_growing = for_subtree and step + len(own) == len(tokens)
    for match in range(start, latest + 1):
        if not _holds(events, match, own):
            continue
        for event in range(_step_start(events, match), reach(events.step_stop, match)):
            item = events.items[event]
            fits = not has_item(own, item)
            if fits and is_growing:  # longer patterns may add higher items, and match later steps
                fits = event < match and _is_always_with(events, item, own, match, end)
            if fits:
                found = tally_once(stacks, found, 2 * item + 1, sequence, weight)
                most = max(most, stacks.tallies[2 * item + 1].count)
    return found, most


@helper
def _earliest_stop(events: Events, tokens: Array, event: int) -> int:
    """Where the last step of the earliest match from `event` on ends. There must be a match."""
    step = 0
    while step < len(tokens):
        own = tokens[step : _step_end(tokens, step)]
        while events.items[event] != own[-1] >> 1 or not _holds(events, event, own):
            event += 1
        event, step = reach(events.step_stop, event), step + len(own)
    return event


@helper
def _latest_start(events: Events, tokens: Array, stop: int) -> int:
    """The event that completes the first step, in the latest match before `stop`."""
    event, step_end = stop, len(tokens)
    for step in range(len(tokens) - 1, -1, -1):
        if tokens[step] & 1 == 0:
            own, event = tokens[step:step_end], stop - 1
            while events.items[event] != own[-1] >> 1 or not _holds(events, event, own):
                event -= 1
            stop, step_end = _step_start(events, event), step
    return event


@helper
def _holds(events: Events, event: int, step: Array) -> bool:
    """Whether `event` is the last item of `step`, and its own step has the others."""
    if events.items[event] != step[-1] >> 1:
        return False
    missing, earlier = len(step) - 1, event - 1
    while missing and earlier >= 0 and reach(events.step_stop, earlier) > event:
        missing -= events.items[earlier] == step[missing - 1] >> 1
        earlier -= 1
    return missing == 0


@helper
def _is_always_with(events: Events, item: int, step: Array, start: int, stop: int) -> bool:
    """Whether every match of `step` in a range of events has `item` before it in its own step."""
    for match in range(start, stop):
        if _holds(events, match, step):
            event = _step_start(events, match)
            while events.items[event] < item:
                event += 1
            if events.items[event] != item:
                return False
    return True


@helper
def _step_start(events: Events, event: int) -> int:
    start = event
    while start > 0 and reach(events.step_stop, start - 1) > event:
        start -= 1
    return start


@helper
def _step_end(tokens: Array, step: int) -> int:
    step += 1
    while step < len(tokens) and tokens[step] & 1:
        step += 1
    return step
