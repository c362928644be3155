"""The depth-first search: an explicit stack, so that it can stop anywhere and go on later."""

from collections.abc import Iterator

from ..goal import (
    EXPLODES,
    FINISHED,
    GENERATORS,
    MAXIMAL,
    NEEDS_ROOM,
    PAUSED,
    UNLIMITED,
    WORK_PER_SLICE,
    Bars,
    Exploded,
    next_task,
    size_limit,
)
from ..jit import Array, Record, inlined, kernel, pasted
from ..machine import LANES, claim
from ..memory import Memory
from ..patterns import Patterns
from ..reporter import begin_report, drop_rows_below, write_rows
from ..seeds import has_seeds
from .condense import condense, worth_condensing
from .dense import look_ahead, open_dense_child
from .sparse import open_sparse_child, prefers_bitmaps, project_to_bitmaps
from .state import NO_ROOM, OPENED, PRUNED, Problem, Stacks, grow, keeps_witnesses


def search(problem: Problem, stacks: Stacks, bars: Bars, memory: Memory) -> Iterator[Patterns]:
    """One thread's share of the search. Each step does a slice of work and gives its patterns."""
    status = PAUSED
    while status != FINISHED:
        status = _search_slice(problem, stacks, bars.current)
        if status == EXPLODES:
            raise Exploded
        if status == NEEDS_ROOM:
            stacks = grow(stacks, memory)
        else:
            yield stacks.reporter.page.drain()


@kernel
def _search_slice(problem: Problem, stacks: Stacks, bars: Array) -> int:
    cursor = stacks.cursor[0]
    work_limit = cursor.work + WORK_PER_SLICE
    drop_rows_below(stacks.reporter, bars)
    while write_rows(stacks.reporter) and cursor.work < work_limit:
        cursor.work += 32
        if (
            cursor.depth >= 0
            and stacks.nodes[cursor.depth].child >= stacks.nodes[cursor.depth].stop
        ):
            cursor.depth -= 1
            continue
        if cursor.depth < 0 and not cursor.reopens_task and not next_task(problem.tasks, cursor):
            return FINISHED
        bar, node = bars[cursor.task], stacks.nodes[cursor.depth + 1]
        # Maximal is judged against the threshold, however high top_k has lifted the bar.
        is_maximal = problem.goal.target == MAXIMAL
        cursor.min_count = (
            problem.roots.segments[cursor.task].threshold if is_maximal else bar.count
        )
        if cursor.depth < 0:
            outcome = _open_root(problem, stacks, node)
        else:
            outcome = _open_child(problem, stacks, bar, node)
        if outcome == NO_ROOM:
            return NEEDS_ROOM
        if outcome == OPENED:
            _visit(problem, stacks, bar, node)
            if node.head + node.extras > problem.goal.explosive_size:
                return EXPLODES
    return PAUSED


@pasted
def _open_root(problem: Problem, stacks: Stacks, node: Record) -> int:
    cursor = stacks.cursor[0]
    root = problem.roots.segments[cursor.task]
    if root.count < root.threshold:
        return PRUNED
    node.count, node.head, node.extras = (
        root.count,
        root.extras - root.head,
        root.stop - root.extras,
    )
    for index in range(node.head):
        stacks.head[index] = problem.roots.codes[root.head + index]
    for index in range(node.extras):
        stacks.extras[index] = problem.roots.codes[root.extras + index]
    for rank in range(root.first_rank, root.stop_rank):
        entry, item = stacks.entries[rank - root.first_rank], problem.baskets.items[rank]
        entry.count, entry.code, entry.source = item.count, item.code, rank
        entry.start, entry.rows = item.start, item.baskets
    node.first, node.tail, node.stop = 0, 0, root.stop_rank - root.first_rank
    node.width, node.words_top, node.rows_top, node.items_top = 0, 0, 0, LANES
    node.work_mark = cursor.work
    problem.tasks.children[cursor.task] = root.stop_child - root.first_child

    selected = problem.basket_numbers[root.first_basket : root.stop_basket]
    outcome = OPENED
    if not has_seeds(problem.seeds) and prefers_bitmaps(stacks.entries, node, len(selected)):
        rows = problem.baskets.rows
        outcome = project_to_bitmaps(rows, selected, len(rows.weights) > 0, stacks, node)
    cursor.reopens_task = outcome == NO_ROOM
    if outcome == OPENED:
        _claim_child(problem, cursor, node)
    return outcome


@inlined
def _claim_child(problem: Problem, cursor: Record, node: Record) -> None:
    """Threads share a root's children."""
    root = problem.roots.segments[cursor.task]
    claimed = claim(problem.tasks.claimed, cursor.task)
    if claimed >= root.stop_child - root.first_child:
        node.child = node.stop
    elif not problem.goal.frequent_first:
        node.child = root.first_child - root.first_rank + claimed
    else:
        node.child = root.stop_child - root.first_rank - claimed - 1
        node.work_mark = UNLIMITED  # condensing would forget children that are still to come


@pasted
def _open_child(problem: Problem, stacks: Stacks, bar: Record, node: Record) -> int:
    goal, cursor = problem.goal, stacks.cursor[0]
    parent = stacks.nodes[cursor.depth]
    entries = parent.stop - parent.first
    cursor.needs_entries = parent.stop + entries
    cursor.needs_words = parent.words_top + 2 * (entries + 2) * parent.width
    if cursor.needs_entries > len(stacks.entries) or cursor.needs_words > len(stacks.words):
        return NO_ROOM
    if worth_condensing(parent, cursor.work):
        condense(goal, stacks, parent)

    child = stacks.entries[parent.child]
    stacks.head[parent.head] = child.code
    node.count, node.head, node.extras = child.count, parent.head + 1, parent.extras
    node.first = node.tail = node.stop = node.child = parent.stop
    node.words_top, node.rows_top = parent.words_top, parent.rows_top
    node.items_top, node.width, node.work_mark = parent.items_top, 0, cursor.work
    max_size = size_limit(goal, bar, child.count)
    if (
        node.head > max_size
        or node.head + node.extras + parent.stop - parent.child <= goal.min_size
    ):
        outcome = PRUNED
    elif node.head == max_size and not keeps_witnesses(goal):
        outcome = OPENED
    elif parent.width:
        outcome = open_dense_child(goal, stacks, parent, node)
    else:
        outcome = open_sparse_child(problem, stacks, parent, node)

    if outcome != NO_ROOM:
        if cursor.depth == 0:
            _claim_child(problem, cursor, parent)
        else:
            parent.child += 1
    return outcome


@pasted
def _visit(problem: Problem, stacks: Stacks, bar: Record, node: Record) -> None:
    """Report a node that has just been opened, and go down into it if a child could matter."""
    goal, cursor = problem.goal, stacks.cursor[0]
    at_root = cursor.depth < 0
    if goal.target == MAXIMAL and node.width and node.tail < node.stop and not at_root:
        look_ahead(stacks, node)
    if goal.target == GENERATORS:
        node.extras = 0
    max_size = size_limit(goal, bar, node.count)
    is_result = goal.target != MAXIMAL or node.first == node.stop
    if is_result and (cursor.owns_task or not at_root):
        head, extras = stacks.head[: node.head], stacks.extras[: node.extras]
        begin_report(stacks.reporter, goal, head, extras, node.count, cursor.task, max_size)
    size = node.head + (node.extras if keeps_witnesses(goal) else 0)
    if node.child < node.stop and size < max_size:
        cursor.depth += 1
