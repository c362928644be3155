"""Projection on any events: scan what follows each match, once to count and once to deliver."""

from ..ends import add_end, add_first_ends, own_followers, set_end
from ..events import Events, reach
from ..jit import Array, Record, helper, inlined, pasted, unsigned
from ..machine import prefetch, window
from ..rows import LOOKAHEAD
from ..tidmap import weight_of
from .state import Problem, Stacks, clear, tally_once


@helper
def deliver_first_ends(events: Events, run: Array, rank: int, ends: Array, stop: int) -> int:
    """Append the ends of one item, from its run of the TIDMap. Return the new stop."""
    last = len(run) - 1
    for index in range(len(run)):
        prefetch(events.starts, run[unsigned(min(index + 2 * LOOKAHEAD, last))])
        prefetch(events.items, events.starts[run[unsigned(min(index + LOOKAHEAD, last))]])
        if index == 0 or run[index] != run[index - 1]:
            stop = add_first_ends(events, run[index], rank, ends, stop)
    return stop


@helper
def count_children(problem: Problem, stacks: Stacks, node: Record, min_count: int) -> None:
    """List the node's frequent extensions as they are met, so that long patterns come early."""
    events, ends = problem.events, stacks.ends[node.start : node.stop]
    found = scanned = 0
    for index in range(len(ends)):
        fetch_ahead(events, ends, index)
        end = ends[index]
        weight = weight_of(events.weights, end.sequence)
        start, stop = own_followers(events, ends, index)
        if problem.has_steps:
            for item in events.items[end.event + 1 : reach(events.step_stop, end.event)]:
                found = tally_once(stacks, found, 2 * item + 1, end.sequence, weight)
        for item in window(events.items, start, max(stop - start, 0)):
            found = tally_once(stacks, found, 2 * item, end.sequence, weight)
        scanned += max(stop - start, 0) + 8
    stacks.cursor[0].work += 3 * scanned
    for token in stacks.touched[:found]:
        tally = stacks.tallies[token]
        if tally.count >= min_count:
            child = stacks.children[node.last]
            child.token, child.count, child.events = token, tally.count, tally.rows
            node.last += 1
        clear(tally)


@helper
def deliver_ends(problem: Problem, stacks: Stacks, node: Record) -> bool:
    """Give the next batch of children their ends, in one scan. False if there is no room."""
    top, stop = node.ends_base, node.child
    limit = top + max(problem.batch_events, node.stop - node.start)
    for child in stacks.children[node.child : node.last]:
        size = 1 + (min(child.events, child.count) if problem.events.is_greedy else child.events)
        if stop > node.child and top + size > limit:
            break
        child.start, top, stop = top, top + size, stop + 1
    if top > len(stacks.ends):
        stacks.cursor[0].needs_ends = top
        return False
    children, node.ends_top, node.batch_stop = stacks.children[node.child : stop], top, stop
    stacks.cursor[0].work += 16 * (node.stop - node.start)
    if problem.events.is_greedy:
        _deliver_earliest(problem.events, stacks, stacks.ends[node.start : node.stop], children)
    else:
        _deliver_all(problem, stacks, stacks.ends[node.start : node.stop], children)
    return True


@pasted
def _deliver_earliest(events: Events, stacks: Stacks, ends: Array, children: Array) -> None:
    """A child's tally holds its next place and the step 1. Other items write to the spare end 0."""
    for child in children:
        stacks.tallies[child.token].count, stacks.tallies[child.token].rows = child.start, 1
    for index in range(len(ends)):
        fetch_ahead(events, ends, index)
        deadline, sequence = ends[index].deadline, ends[index].sequence
        for event in range(reach(events.next_start, ends[index].event), deadline):
            tally = stacks.tallies[unsigned(2 * events.items[event])]
            set_end(stacks.ends[unsigned(tally.count)], event, deadline, sequence)
            tally.count += tally.rows if tally.sequence != sequence + 1 else 0
            tally.sequence = (sequence + 1) * tally.rows
    for child in children:
        child.stop = stacks.tallies[child.token].count
        clear(stacks.tallies[child.token])


@pasted
def _deliver_all(problem: Problem, stacks: Stacks, ends: Array, children: Array) -> None:
    events = problem.events
    for index in range(len(children)):
        stacks.tallies[children[index].token].rows = index + 1
        children[index].stop = children[index].start
    for index in range(len(ends)):
        end = ends[index]
        for joins in range(1 + problem.has_steps):
            start, stop = own_followers(events, ends, index)
            if joins:
                start, stop = end.event + 1, reach(events.step_stop, end.event)
            for event in range(start, stop):
                number = stacks.tallies[2 * events.items[event] + joins].rows
                if number:
                    child = children[number - 1]
                    child.stop = add_end(stacks.ends, child.start, child.stop, event, end)
    for child in children:
        clear(stacks.tallies[child.token])


@inlined
def fetch_ahead(events: Events, ends: Array, index: int) -> None:
    if index + LOOKAHEAD < len(ends):
        event = ends[index + LOOKAHEAD].event
        prefetch(events.next_start, event)
        prefetch(events.items, event)
        prefetch(events.items, event + 16)
