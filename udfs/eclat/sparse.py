"""Opens a child of a sparse node: scans only the child's rows, and projects onto them."""

from ..bitmaps import bitmap_width, fetch_ahead, fill_bitmaps, weight_bits
from ..jit import Array, Record, helper, pasted, unsigned
from ..rows import Rows, append_item
from ..seeds import Seeds, is_barren
from .state import (
    NO_ROOM,
    OPENED,
    PRUNED,
    Problem,
    Stacks,
    keeps_witnesses,
    push_extra,
    push_tail,
)


@pasted
def open_sparse_child(problem: Problem, stacks: Stacks, parent: Record, node: Record) -> int:
    cursor, scratch = stacks.cursor[0], stacks.scratch
    at_root = cursor.depth == 0
    rows = problem.baskets.rows if at_root else stacks.rows
    child = stacks.entries[parent.child]
    selected = rows.occurrences[child.start : child.start + child.rows]
    # The root's rows hold ranks; the rows of any other node number its entries from zero.
    to_entry = parent.first - (problem.roots.segments[cursor.task].first_rank if at_root else 0)
    own = parent.child - to_entry
    lowest = 0 if keeps_witnesses(problem.goal) else own + 1
    if at_root and (problem.seeds.exact or is_barren(problem.seeds, own)):
        touched = _recall_pairs(problem.seeds, own, lowest, child.rows, stacks)
    else:
        touched = _count_pairs(
            rows, selected, problem.weighted, lowest, parent.stop - to_entry, stacks
        )
    cursor.work += 32 * len(selected)

    staged, covered = 0, False
    for source in scratch.touched[:touched]:
        tally = scratch.tallies[source]
        if tally.count >= cursor.min_count and source != own:
            code = stacks.entries[source + to_entry].code
            if tally.count == node.count and source > own:
                push_extra(stacks, node, code)
            else:
                covered |= tally.count == node.count
                entry = scratch.staged[staged] if source > own else stacks.entries[node.tail]
                entry.count, entry.rows = tally.count, tally.rows
                entry.code, entry.source = code, source
                staged += source > own
                node.tail += source < own
        tally.count = tally.rows = 0
    if covered:
        return PRUNED
    push_tail(stacks, node, staged)
    if staged == 0 or (node.head + 1 >= problem.goal.max_size and lowest > 0):
        return OPENED  # nothing will be counted below it
    if prefers_bitmaps(stacks.entries, node, len(selected)):
        return project_to_bitmaps(rows, selected, problem.weighted, stacks, node)
    return _project_to_rows(rows, selected, stacks, node)


@helper
def _count_pairs(
    rows: Rows, selected: Array, weighted: bool, lowest: int, stop: int, stacks: Stacks
) -> int:
    """Tally the items from `lowest` up to `stop` in the selected rows, and list those touched."""
    tallies, touched = stacks.scratch.tallies, stacks.scratch.touched
    lists_all = stop - lowest < 4 * len(selected)  # cheaper than to note each one as it is met
    found = 0
    for item in range(lowest, stop if lists_all else lowest):
        touched[found], found = item, found + 1
    for index in range(len(selected)):
        fetch_ahead(rows, selected, index)
        row = selected[index]
        weight = rows.weights[row] if weighted else 1
        for place in range(rows.starts[row + 1] - 1, rows.starts[row] - 1, -1):
            item = rows.items[unsigned(place)]
            if item < lowest:
                break
            tally = tallies[item]
            if not lists_all:
                touched[unsigned(found)] = item
                found += tally.rows == 0
            tally.count += weight
            tally.rows += 1
    return found


@pasted
def _recall_pairs(seeds: Seeds, rank: int, lowest: int, rows: int, stacks: Stacks) -> int:
    found = 0
    for index in range(seeds.starts[rank], seeds.starts[rank + 1]):
        partner = seeds.partners[index]
        if partner >= lowest:
            tally = stacks.scratch.tallies[partner]
            tally.count = seeds.counts[index]
            tally.rows = min(tally.count, rows)  # a bound, when baskets have weights
            stacks.scratch.touched[found] = partner
            found += 1
    return found


@helper
def prefers_bitmaps(entries: Array, node: Record, rows: int) -> bool:
    """Compare what it costs to open all of a node's children each way, in rough nanoseconds."""
    witnesses, tail = float(node.tail - node.first), float(node.stop - node.tail)
    in_witnesses = in_tail = 0.0
    for index in range(node.first, node.tail):
        in_witnesses += entries[index].rows
    for index in range(node.tail, node.stop):
        in_tail += entries[index].rows
    width = rows / 64
    # A word counts about thrice, because all descendants inherit this width.
    with_bitmaps = tail * (tail / 2 + witnesses) * (width + 4) + (tail + witnesses) * width
    scanned = in_tail * (in_tail / 2 + in_witnesses) / rows
    with_rows = 2 * scanned + 12 * in_tail + 4 * in_witnesses + 80 * tail
    return with_bitmaps < with_rows


@helper
def project_to_bitmaps(
    rows: Rows, selected: Array, weighted: bool, stacks: Stacks, node: Record
) -> int:
    bits = weight_bits(rows.weights, selected) if weighted else 1
    width = bitmap_width(rows.weights, selected, bits)
    entries = stacks.entries[node.first : node.stop]
    start, stop = node.words_top, node.words_top + (len(entries) + 1) * width
    if stop + 2 * width > len(stacks.words):  # with room to look ahead
        stacks.cursor[0].needs_words = stop + 2 * width
        return NO_ROOM
    sources = stacks.scratch.touched[: len(entries)]
    for index in range(len(entries)):
        sources[index] = entries[index].source
        entries[index].start = start + index * width
    fill_bitmaps(rows, selected, bits, sources, stacks.scratch.column, stacks.words[start:stop])
    node.width, node.words_top = width, stop
    node.shifts, node.shift_count = stop - width, 0 if bits == 1 else width
    return OPENED


@helper
def _project_to_rows(rows: Rows, selected: Array, stacks: Stacks, node: Record) -> int:
    """Deliver each row to its entries' occurrences, then transpose those into sorted rows."""
    entries, tallies = stacks.entries[node.first : node.stop], stacks.scratch.tallies
    projected, first_row = stacks.rows, node.rows_top
    items_top, lowest = node.items_top, len(tallies)
    for entry in entries:
        entry.start = items_top
        items_top += entry.rows
        lowest = min(lowest, entry.source)
    rows_top = first_row + len(selected) + 1
    if rows_top > len(projected.starts) or items_top + 1 > len(projected.items):
        stacks.cursor[0].needs_rows, stacks.cursor[0].needs_items = rows_top, items_top + 1
        return NO_ROOM

    # A kept item's tally holds its next place and the step 1. Others write to the spare place 0.
    for entry in entries:
        tallies[entry.source].count, tallies[entry.source].rows = entry.start, 1
    start = projected.starts[first_row] = node.items_top
    for index in range(len(selected)):
        fetch_ahead(rows, selected, index)
        row, new_row = selected[index], first_row + index
        projected.starts[new_row + 1], projected.weights[new_row] = start, rows.weights[row]
        for place in range(rows.starts[row + 1] - 1, rows.starts[row] - 1, -1):
            item = rows.items[unsigned(place)]
            if item < lowest:
                break
            tally = tallies[item]
            projected.occurrences[unsigned(tally.count)] = new_row
            tally.count += tally.rows
            start += tally.rows
    for index in range(len(entries)):
        entry = entries[index]
        tally = tallies[entry.source]
        entry.rows = tally.count - entry.start
        for row in projected.occurrences[entry.start : tally.count]:
            append_item(projected, row, index)
        tally.count = tally.rows = 0
    node.rows_top, node.items_top = rows_top, items_top
    return OPENED
