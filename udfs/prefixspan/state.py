"""What a prefix projection search works on: the shared problem, and the stacks of one thread.

The search counts tokens. Token 2r stands for rank r in a new step. In basket sequences, token
2r + 1 stands for rank r joining the last step.
"""

from typing import NamedTuple

import numpy as np

from ..ends import END
from ..events import Events
from ..goal import Goal, Tasks
from ..jit import Array, Record, inlined, record, unsigned
from ..memory import Memory
from ..patterns import Page, new_page
from ..seeds import Seeds

ROLE = record(is_required=np.bool_, may_end=np.bool_, may_extend=np.bool_)
NODE = record(
    count=np.int64,
    start=np.int64,  # its matches: in `ends`, or if it is packed, in the alphabet's stacks
    stop=np.int64,
    is_packed=np.bool_,
    ends_base=np.int64,  # its children's ends, a batch at a time
    ends_top=np.int64,
    batch_stop=np.int64,  # the first child that has no ends yet
    first=np.int64,  # its children
    child=np.int64,
    last=np.int64,
    letters=np.int64,  # of a packed node: those of its children
    required=np.int64,  # how many of the required items it holds
)
CHILD = record(
    count=np.int64,
    events=np.int64,  # at which its item follows the parent
    start=np.int64,  # its ends
    stop=np.int64,
    token=np.int32,
    letter=np.int32,
)
TALLY = record(count=np.int64, rows=np.uint32, sequence=np.uint32)  # sequence + 1; 0 for none
CURSOR = record(
    depth=np.int64,
    work=np.int64,
    task=np.int64,
    owns_task=np.bool_,
    reopens_task=np.bool_,
    tasks_revisited=np.int64,
    needs_depth=np.int64,  # the length that each stack must have before the search can go on
    needs_children=np.int64,
    needs_ends=np.int64,
    needs_letters=np.int64,
    needs_masks=np.int64,
)


class Problem(NamedTuple):
    goal: Goal
    items: Array  # ITEM, by rank
    roles: Array  # ROLE, by rank
    thresholds: Array
    events: Events
    sequences: Array  # the TIDMap's, in which each item has its run
    first_items: Array  # one per task
    tasks: Tasks
    seeds: Seeds
    required: int  # how many items a result must hold
    has_steps: bool  # basket sequences
    can_pack: bool
    looks_back: bool  # closed or maximal patterns with no gap limits
    batch_events: int  # about the most ends that a node gives its children at once
    is_shared: bool  # by several threads


class Alphabet(NamedTuple):
    """A projection onto at most 64 items, called letters. See `packed`."""

    tokens: Array  # by letter
    letters: Array  # uint8, by event
    links: Array  # two words per event: the letters that can follow it, and its spot
    masks: Array  # the stack of matches: the first word of each
    spots: Array  # and the second: sequence << 32 | the event to search from


class Stacks(NamedTuple):
    cursor: Array  # one CURSOR
    nodes: Array
    tokens: Array  # the current pattern
    children: Array
    ends: Array
    alphabet: Alphabet
    tallies: Array  # by token; all zero between uses
    touched: Array
    keys: Array
    page: Page


def new_stacks(problem: Problem, page_rows: int, memory: Memory) -> Stacks:
    tokens = 2 * len(problem.items) + 1
    cursor = np.zeros(1, CURSOR)
    cursor["depth"] = -1
    words = [np.empty(0, np.int64) for _ in range(3)]
    return Stacks(
        cursor,
        nodes=np.zeros(32, NODE),
        tokens=np.empty(32, np.int64),
        children=memory.empty(4 * tokens + 1024, CHILD),
        ends=memory.empty(1024, END),
        alphabet=Alphabet(np.empty(64, np.uint32), np.empty(0, np.uint8), *words),
        tallies=memory.zeros(tokens, TALLY),
        touched=memory.empty(tokens + 1, np.uint32),
        keys=memory.empty(tokens + 72, np.int64),
        page=new_page(memory, min(problem.events.longest, problem.goal.max_size), page_rows),
    )


def grow(stacks: Stacks, memory: Memory) -> Stacks:
    cursor, alphabet = stacks.cursor[0], stacks.alphabet
    return stacks._replace(
        nodes=memory.grown(stacks.nodes, cursor["needs_depth"]),
        tokens=memory.grown(stacks.tokens, cursor["needs_depth"]),
        children=memory.grown(stacks.children, cursor["needs_children"]),
        ends=memory.grown(stacks.ends, cursor["needs_ends"]),
        alphabet=alphabet._replace(
            letters=memory.grown(alphabet.letters, cursor["needs_letters"]),
            links=memory.grown(alphabet.links, 2 * cursor["needs_letters"]),
            masks=memory.grown(alphabet.masks, cursor["needs_masks"]),
            spots=memory.grown(alphabet.spots, cursor["needs_masks"]),
        ),
    )


@inlined
def tally_once(stacks: Stacks, found: int, token: int, sequence: int, weight: int) -> int:
    """Count a token once per sequence, with no branch. Return how many tokens have been met."""
    tally = stacks.tallies[unsigned(token)]
    stacks.touched[unsigned(found)] = token
    found += tally.sequence == 0
    tally.count += weight if tally.sequence != sequence + 1 else 0
    tally.rows += 1
    tally.sequence = sequence + 1
    return found


@inlined
def clear(tally: Record) -> None:
    tally.count, tally.rows, tally.sequence = 0, 0, 0


@inlined
def has_item(tokens: Array, item: int) -> bool:
    found = False
    for token in tokens:
        found |= token >> 1 == item
    return found
