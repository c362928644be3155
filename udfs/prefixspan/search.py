"""The depth-first search over prefixes, with an explicit stack so that it can stop anywhere."""

from collections.abc import Callable, Iterator

from ..goal import (
    ALL,
    CLOSED,
    FINISHED,
    MAXIMAL,
    NEEDS_ROOM,
    PAUSED,
    WORK_PER_SLICE,
    Bars,
    next_task,
    size_limit,
)
from ..jit import Array, Record, helper, inlined, kernel_with, pasted
from ..machine import claim, window
from ..memory import Memory
from ..patterns import JOINS, Page, Patterns, add_row, has_room
from ..seeds import is_barren
from ..sorting import shell_sort
from .backward import has_insertion
from .packed import LETTERS, count_letters, extend, pack
from .project import count_children, deliver_ends, deliver_first_ends
from .state import Problem, Stacks, grow, has_item

Check = Callable[..., bool]


def search(problem: Problem, stacks: Stacks, bars: Bars, memory: Memory) -> Iterator[Patterns]:
    """One thread's share of the search. Each step does a slice of work and gives its patterns.

    It lists what it passes on its way to the patterns that the roles ask for. Under gap limits it
    judges closed and maximal only by a pattern's own children.
    """
    check = has_insertion if problem.looks_back else no_insertion
    search_slice = kernel_with(_search_slice, has_insertion=check)
    status = PAUSED
    while status != FINISHED:
        status = search_slice(problem, stacks, bars.current)
        if status == NEEDS_ROOM:
            stacks = grow(stacks, memory)
        else:
            yield stacks.page.drain()


@inlined
def no_insertion(
    problem: Problem, stacks: Stacks, node: Record, tokens: Array, needed: int, for_subtree: bool
) -> bool:
    """Stands in for `has_insertion`, which then need not be compiled."""
    return False


def _search_slice(problem: Problem, stacks: Stacks, bars: Array) -> int:
    cursor = stacks.cursor[0]
    work_limit = cursor.work + WORK_PER_SLICE
    while cursor.work < work_limit and has_room(
        stacks.page, min(cursor.depth + 2, problem.goal.max_size)
    ):
        cursor.work += 32
        if (
            cursor.depth >= 0
            and stacks.nodes[cursor.depth].child >= stacks.nodes[cursor.depth].last
        ):
            cursor.depth -= 1
            continue
        if cursor.depth < 0 and not cursor.reopens_task and not next_task(problem.tasks, cursor):
            return FINISHED
        has_opened = _open(has_insertion, problem, stacks, bars)
        cursor.reopens_task = not has_opened and cursor.depth < 0
        if not has_opened:
            return NEEDS_ROOM
    return PAUSED


@pasted
def _open(can_insert: Check, problem: Problem, stacks: Stacks, bars: Array) -> bool:
    """Open the next node, report it, and go down into it. False, and no change, without room."""
    goal, cursor = problem.goal, stacks.cursor[0]
    size, first_item = cursor.depth + 2, problem.items[problem.first_items[cursor.task]]
    cursor.needs_depth = size
    if size > len(stacks.nodes):
        return False
    node, bar = stacks.nodes[size - 1], bars[first_item.segment]
    if not _enter(problem, stacks, node):
        return False
    tokens, max_size = window(stacks.tokens, 0, size), size_limit(goal, bar, node.count)
    # Threads that share a first item's children must agree on them, whatever their bars.
    keeps_threshold = goal.target == MAXIMAL or size == 1
    min_count = problem.thresholds[first_item.segment] if keeps_threshold else bar.count

    is_result = size <= max_size
    if is_result and (size < max_size or goal.target != ALL):
        _find_children(problem, stacks, node, min_count)
    descends = size < max_size and _leads_on(problem, stacks, node, tokens)
    if is_result and goal.target != ALL:
        needed = node.count if goal.target == CLOSED else min_count
        is_result = not (
            _has_child(stacks, node, needed)
            or can_insert(problem, stacks, node, tokens, needed, False)
        )
        if descends and not is_result:
            descends = not can_insert(problem, stacks, node, tokens, node.count, True)
    if descends and not _project(problem, stacks, node, size):
        return False

    if is_result and size >= goal.min_size and (size > 1 or cursor.owns_task):
        _report(problem.items, tokens, node.count, stacks.page)
    if size > 1:
        _advance(problem, cursor, stacks.nodes[size - 2], size == 2)
    else:
        problem.tasks.children[cursor.task] = node.last - node.first if descends else 0
        if descends:
            _advance(problem, cursor, node, True)
    cursor.depth += descends
    return True


@pasted
def _enter(problem: Problem, stacks: Stacks, node: Record) -> bool:
    """Set a node's token and count, and all that it inherits. False if there is no room."""
    cursor = stacks.cursor[0]
    if cursor.depth < 0:
        rank = problem.first_items[cursor.task]
        stacks.tokens[0], node.count, node.required = 2 * rank, problem.items[rank].count, 0
        node.first, node.start, node.is_packed = 0, 1, False
        item = problem.items[rank]
        cursor.needs_ends = 1 + (
            item.baskets if problem.events.is_greedy else item.stop - item.start
        )
        has_space = cursor.needs_ends <= len(stacks.ends)
    else:
        parent = stacks.nodes[cursor.depth]
        if parent.child >= parent.batch_stop and not deliver_ends(problem, stacks, parent):
            return False
        child = stacks.children[parent.child]
        stacks.tokens[cursor.depth + 1], node.count = child.token, child.count
        node.first, node.start, node.stop = parent.last, child.start, child.stop
        node.required, node.ends_top = parent.required, parent.ends_top
        node.is_packed = parent.is_packed
        cursor.needs_masks = 2 * parent.stop - parent.start if parent.is_packed else 0
        cursor.needs_children = parent.last + 2 * len(stacks.tallies)
        has_space = cursor.needs_masks <= len(stacks.alphabet.masks)
        has_space &= cursor.needs_children <= len(stacks.children)
    node.child = node.last = node.first
    rank = stacks.tokens[cursor.depth + 1] >> 1
    if problem.roles[rank].is_required:
        node.required += not has_item(stacks.tokens[: cursor.depth + 1], rank)
    return has_space


@pasted
def _find_children(problem: Problem, stacks: Stacks, node: Record, min_count: int) -> None:
    cursor = stacks.cursor[0]
    if node.is_packed:
        parent = stacks.nodes[cursor.depth]
        extend(stacks.alphabet, parent, stacks.children[parent.child].letter, node)
        count_letters(stacks, node, parent.letters, min_count)
        return
    if cursor.depth < 0:
        rank = problem.first_items[cursor.task]
        run = problem.sequences[problem.items[rank].start : problem.items[rank].stop]
        node.ends_top = node.stop = deliver_first_ends(
            problem.events, run, rank, stacks.ends, node.start
        )
        if is_barren(problem.seeds, rank) and not problem.has_steps:
            return
    count_children(problem, stacks, node, min_count)


@pasted
def _leads_on(problem: Problem, stacks: Stacks, node: Record, tokens: Array) -> bool:
    """Whether a wanted pattern could lie below. Its later items would be among the children."""
    if node.first == node.last or not problem.roles[tokens[len(tokens) - 1] >> 1].may_extend:
        return False
    if len(problem.events.next_stop):  # an item may be out of reach now, and in reach later
        return True
    required, can_end = node.required, False
    for child in window(stacks.children, node.first, node.last - node.first):
        role = problem.roles[child.token >> 1]
        required += role.is_required and not has_item(tokens, child.token >> 1)
        can_end |= role.may_end
        if can_end and required >= problem.required:
            return True
    return False


@inlined
def _has_child(stacks: Stacks, node: Record, least_count: int) -> bool:
    found = False
    for child in stacks.children[node.first : node.last]:
        found |= child.count >= least_count
    return found


@inlined
def _report(items: Array, tokens: Array, count: int, page: Page) -> None:
    start = add_row(page, len(tokens), count, items[tokens[0] >> 1].segment)
    row = window(page.patterns.items, start, len(tokens))
    for index in range(len(tokens)):
        row[index] = items[tokens[index] >> 1].code + JOINS * (tokens[index] & 1)


@pasted
def _project(problem: Problem, stacks: Stacks, node: Record, size: int) -> bool:
    """Make ready to open a node's children. False if there is no room."""
    if (size == 1 and problem.is_shared) or problem.goal.frequent_first:
        _sort_children(stacks, node)
    node.ends_base, node.batch_stop = node.ends_top, node.last
    if node.is_packed or (size + 1 == problem.goal.max_size and problem.goal.target == ALL):
        return True
    if problem.can_pack and node.last - node.first <= LETTERS:
        return pack(problem, stacks, node)
    node.batch_stop = node.first
    return True


@helper
def _sort_children(stacks: Stacks, node: Record) -> None:
    """The most frequent first: they take longest, and they lift the bar soonest."""
    children, count = stacks.children, node.last - node.first
    for index in range(count):
        children[node.last + index] = children[node.first + index]
        stacks.keys[index] = -min(children[node.first + index].count, 2**31 - 1) << 32 | index
    shell_sort(stacks.keys[:count])
    for index in range(count):
        children[node.first + index] = children[node.last + (stacks.keys[index] & 0xFFFFFFFF)]


@inlined
def _advance(problem: Problem, cursor: Record, node: Record, is_shared: bool) -> None:
    if is_shared:
        node.child = node.first + claim(problem.tasks.claimed, cursor.task)
    else:
        node.child += 1
