"""Opens a child of a sparse node: scans only the child's rows, and projects onto them."""

from ..bitmaps import bitmap_width, fill_bitmaps, weight_bits
from ..goal import CLOSED
from ..jit import Array, Record, helper, inlined, pasted, unsigned
from ..machine import window
from ..rows import Rows, append_item
from ..scan import gather
from ..seeds import is_barren
from ..tidmap import weight_of
from .partners import Counting, count_partners, recall_partners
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

FEW_WORDS = 1 << 16  # bitmaps of this size are allowed however sparse they are


@pasted
def open_sparse_child(problem: Problem, stacks: Stacks, parent: Record, node: Record) -> int:
    cursor, scratch = stacks.cursor[0], stacks.scratch
    at_root = cursor.depth == 0
    rows = problem.baskets.rows if at_root else stacks.rows
    child = stacks.entries[parent.child]
    selected = rows.occurrences[child.start : child.start + child.rows]
    weighted = child.count != child.rows  # no row has the weight 0
    # The root's rows hold ranks; the rows of any other node number its entries from zero.
    to_entry = parent.first - (problem.roots.segments[cursor.task].first_rank if at_root else 0)
    own = parent.child - to_entry
    lowest = 0 if keeps_witnesses(problem.goal) else own + 1
    if at_root and (problem.seeds.exact or is_barren(problem.seeds, own)):
        found = recall_partners(problem.seeds, own, lowest, child.rows, scratch.tallies)
    else:
        counting = Counting(lowest, parent.stop - to_entry, cursor.min_count, weighted)
        found = count_partners(rows, selected, counting, scratch.scan, scratch.tallies)
    cursor.work += 32 * len(selected)

    partners = window(scratch.tallies.partners, 0, found)
    least_witness = _least_count_below(partners, own, node) if problem.goal.target == CLOSED else 0
    staged, is_covered = _take_partners(partners, own, to_entry, least_witness, stacks, node)
    if is_covered:
        return PRUNED
    push_tail(stacks, node, staged)
    if staged == 0 or (node.head + 1 >= problem.goal.max_size and lowest > 0):
        return OPENED  # nothing will be counted below it
    if prefers_bitmaps(stacks.entries, node, len(selected)):
        return project_to_bitmaps(rows, selected, weighted, stacks, node)
    return _project_to_rows(rows, selected, stacks, node)


@inlined
def _least_count_below(partners: Array, own: int, node: Record) -> int:
    """No descendant has a lower count, so a rarer witness cannot be in all the rows of one."""
    least = node.count
    for partner in partners:
        least = max(least - (node.count - partner.count) * (partner.item > own), 0)
    return least


@pasted
def _take_partners(
    partners: Array, own: int, to_entry: int, least_witness: int, stacks: Stacks, node: Record
) -> tuple[int, bool]:
    """Those before `own` become witnesses, and those after it extras or the staged tail.

    Returns how many are staged, and whether a witness is in all of the node's rows.
    """
    staged, is_covered = 0, False
    for partner in partners:
        source = partner.item
        if partner.count >= stacks.cursor[0].min_count and source != own:
            code = stacks.entries[source + to_entry].code
            if partner.count == node.count and source > own:
                push_extra(stacks, node, code)
            else:
                is_covered |= partner.count == node.count
                entry = stacks.scratch.staged[staged] if source > own else stacks.entries[node.tail]
                entry.count, entry.rows = partner.count, partner.rows
                entry.code, entry.source = code, source
                staged += source > own
                node.tail += source < own and partner.count >= least_witness
    return staged, is_covered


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
    if (tail + witnesses) * width > in_tail + in_witnesses + FEW_WORDS:
        return False  # they would take more memory than the rows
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
    sources = stacks.scratch.sources[: len(entries)]
    for index in range(len(entries)):
        sources[index] = entries[index].source
        entries[index].start = start + index * width
    fill_bitmaps(rows, selected, bits, sources, stacks.scratch.scan, stacks.words[start:stop])
    node.width, node.words_top = width, stop
    node.shifts, node.shift_count = stop - width, 0 if bits == 1 else width
    return OPENED


@helper
def _project_to_rows(rows: Rows, selected: Array, stacks: Stacks, node: Record) -> int:
    """Deliver each row to its entries' occurrences, then transpose those into sorted rows."""
    entries, places = stacks.entries[node.first : node.stop], stacks.scratch.places
    items_top, lowest = node.items_top, len(places)
    for entry in entries:
        entry.start = items_top
        items_top += entry.rows
        lowest = min(lowest, entry.source)
    rows_top, cursor = node.rows_top + len(selected) + 1, stacks.cursor[0]
    cursor.needs_rows, cursor.needs_items = rows_top + 1, items_top
    if cursor.needs_rows > len(stacks.rows.starts) or items_top > len(stacks.rows.items):
        return NO_ROOM

    for entry in entries:
        places[entry.source] = entry.start
    _deliver(rows, selected, lowest, stacks, node)
    for index in range(len(entries)):
        entry = entries[index]
        entry.rows, places[entry.source] = places[entry.source] - entry.start, 0
        for row in window(stacks.rows.occurrences, entry.start, entry.rows):
            append_item(stacks.rows, row, index)
    node.rows_top, node.items_top = rows_top, items_top
    return OPENED


@pasted
def _deliver(rows: Rows, selected: Array, lowest: int, stacks: Stacks, node: Record) -> None:
    """Write the new rows' occurrences, and leave their starts as `append_item` needs them.

    Items that are not kept all write to the spare place 0, which saves a branch.
    """
    projected, places, scan = stacks.rows, stacks.scratch.places, stacks.scratch.scan
    first_row = node.rows_top
    ends = window(projected.starts, first_row + 2, len(selected))
    for index in range(len(selected)):
        ends[index], projected.weights[first_row + index] = (
            0,
            weight_of(rows.weights, selected[index]),
        )
    index, end = 0, node.items_top
    while index < len(selected):
        index, filled = gather(rows, selected, index, lowest, scan)
        for found in range(filled):
            item, owner = scan.items[found], scan.owners[found]
            place = places[item]
            projected.occurrences[unsigned(place)] = first_row + owner
            places[item] = place + (place > 0)
            ends[owner] = end = end + (place > 0)
    end = projected.starts[first_row] = projected.starts[first_row + 1] = node.items_top
    for index in range(len(selected)):  # a row with no items ends where the one before does
        ends[index] = end = max(end, ends[index])
