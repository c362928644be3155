"""What an ECLAT search works on: the shared problem, and the stacks of one thread.

A node is a head of items and a run of entries, one per item that is frequent together with the
head. The run has two parts:

    witnesses   items that this subtree may not add. They are kept only to refute closed and
                maximal itemsets, so that no thread needs to know what another has found.
    tail        the children, rarest first (the Max-Miner order).

A dense node keeps a bitmap per entry. A sparse one keeps rows, whose items number its entries.
"""

from typing import NamedTuple

import numpy as np

from ..goal import CLOSED, MAXIMAL, Goal, Tasks
from ..jit import Array, Record, inlined, record, unsigned
from ..machine import window
from ..memory import Memory
from ..patterns import new_page
from ..reporter import Reporter, new_reporter
from ..roots import Roots
from ..rows import Baskets, Rows
from ..scan import Scan, new_scan
from ..seeds import Seeds
from ..sorting import sort
from .partners import Tallies, new_tallies

NODE = record(
    count=np.int64,
    head=np.int64,  # how many items of the head stack are its own
    extras=np.int64,
    first=np.int64,  # entries: witnesses from `first`, then the tail from `tail` up to `stop`
    tail=np.int64,
    stop=np.int64,
    child=np.int64,  # the entry to open next
    width=np.int64,  # words per bitmap; 0 in a sparse node
    shifts=np.int64,  # where its shifts start in `words`
    shift_count=np.int64,  # its width, or 0 for unit weights
    words_top=np.int64,  # how much of each stack it and its ancestors use
    rows_top=np.int64,
    items_top=np.int64,
    work_mark=np.int64,  # the work done when it was last opened or condensed
)
ENTRY = record(
    count=np.int64,
    start=np.int64,  # of its bitmap in `words`, or of its occurrences
    rows=np.uint32,
    code=np.int32,
    source=np.uint32,  # its number in the rows that it was counted in
)
CURSOR = record(
    depth=np.int64,
    work=np.int64,
    min_count=np.int64,
    task=np.int64,
    owns_task=np.bool_,
    reopens_task=np.bool_,  # its root did not fit, and is to be opened again
    tasks_revisited=np.int64,
    needs_entries=np.int64,  # the length that each stack must have before the search can go on
    needs_words=np.int64,
    needs_rows=np.int64,
    needs_items=np.int64,
)
MERGED_ROW = record(mask=np.int64, weight=np.int64)
MERGE_CAPACITY = 1 << 16

OPENED, PRUNED, NO_ROOM = range(3)


class Problem(NamedTuple):
    goal: Goal
    baskets: Baskets
    basket_numbers: Array  # 0, 1, 2, ...: the occurrences of the empty itemset
    roots: Roots
    seeds: Seeds
    tasks: Tasks  # one per segment


class Scratch(NamedTuple):
    staged: Array  # ENTRY: a new node's tail, before it is sorted
    keys: Array
    tallies: Tallies
    sources: Array
    places: Array  # per item, where its next occurrence goes; all zero between uses
    scan: Scan
    block: Array  # a 64 x 64 bit matrix
    merged: Array  # MERGED_ROW
    merge_slots: Array


class Stacks(NamedTuple):
    cursor: Array  # one CURSOR
    nodes: Array
    head: Array
    extras: Array
    entries: Array
    words: Array
    rows: Rows
    scratch: Scratch
    reporter: Reporter


def new_stacks(problem: Problem, longest: int, page_rows: int, memory: Memory) -> Stacks:
    """`longest` bounds the size of an itemset."""
    items = len(problem.baskets.items) + 1
    merge_capacity = min(MERGE_CAPACITY, 2 * len(problem.basket_numbers) + 64)
    scratch = Scratch(
        staged=memory.empty(items, ENTRY),
        keys=memory.empty(items, np.int64),
        tallies=new_tallies(items, memory),
        sources=memory.empty(items, np.uint32),
        places=memory.zeros(items, np.int64),
        scan=new_scan(items, memory),
        block=np.empty(64, np.int64),
        merged=memory.zeros(merge_capacity, MERGED_ROW),
        merge_slots=memory.zeros(4 * merge_capacity, np.uint16),
    )
    cursor = np.zeros(1, CURSOR)
    cursor["depth"] = -1
    return Stacks(
        cursor,
        nodes=memory.zeros(longest + 2, NODE),
        head=memory.empty(longest + 1, np.int32),
        extras=memory.empty(longest + 1, np.int32),
        entries=memory.empty(2 * items + 1024, ENTRY),
        words=memory.empty(1 << 12, np.int64),
        rows=Rows(*(np.zeros(2, array.dtype) for array in problem.baskets.rows)),
        scratch=scratch,
        reporter=new_reporter(new_page(memory, longest, page_rows), longest, memory),
    )


def grow(stacks: Stacks, memory: Memory) -> Stacks:
    cursor, rows = stacks.cursor[0], stacks.rows
    return stacks._replace(
        entries=memory.grown(stacks.entries, cursor["needs_entries"]),
        words=memory.grown(stacks.words, cursor["needs_words"]),
        rows=Rows(
            memory.grown(rows.starts, cursor["needs_rows"]),
            memory.grown(rows.items, cursor["needs_items"]),
            memory.grown(rows.weights, cursor["needs_rows"]),
            memory.grown(rows.occurrences, cursor["needs_items"]),
        ),
    )


@inlined
def keeps_witnesses(goal: Goal) -> bool:
    return goal.target in (CLOSED, MAXIMAL)


@inlined
def push_tail(stacks: Stacks, node: Record, staged: int) -> None:
    """Sort the staged entries by count and make them the node's tail."""
    keys = window(stacks.scratch.keys, 0, staged)
    for index in range(staged):
        keys[index] = min(stacks.scratch.staged[index].count, 2**31 - 1) << 32 | index
    sort(keys)
    for index in range(staged):
        stacks.entries[unsigned(node.tail + index)] = stacks.scratch.staged[np.uint32(keys[index])]
    node.child, node.stop = node.tail, node.tail + staged


@inlined
def push_extra(stacks: Stacks, node: Record, code: int) -> None:
    stacks.extras[node.extras] = code
    node.extras += 1
