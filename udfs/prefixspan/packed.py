"""Projection on at most 64 items, where a match costs a few nanoseconds however long its sequence.

Below a node only its children's items can be frequent. If there are few enough, what follows its
matches is copied as bytes, each with the set of letters that come later as one word. A match is
then that word: counting is a vector sum of its bits, and extending is one vector search.
"""

from ..events import reach
from ..jit import Array, Record, helper, inlined, signed, unsigned
from ..machine import VECTOR_BYTES, equal_bytes, lowest_bit, shift_right, window
from .project import fetch_ahead
from .state import Alphabet, Problem, Stacks, clear

LETTERS = 64
LOW_BITS = 0x0101010101010101  # of each byte
BYTE_CAPACITY = 255


@helper
def pack(problem: Problem, stacks: Stacks, node: Record) -> bool:
    """Turn a node with its children counted into a packed one. False if there is no room."""
    events, alphabet, cursor = problem.events, stacks.alphabet, stacks.cursor[0]
    ends, children = stacks.ends[node.start : node.stop], stacks.children[node.first : node.last]
    top = 1
    for child in children:
        top += child.events
    cursor.needs_letters, cursor.needs_masks = top + VECTOR_BYTES, len(ends)
    if cursor.needs_letters > len(alphabet.letters) or len(ends) > len(alphabet.masks):
        return False
    for letter in range(len(children)):
        child = children[letter]
        alphabet.tokens[letter], child.letter = child.token, letter
        stacks.tallies[child.token].count, stacks.tallies[child.token].rows = 1 << letter, letter

    # Backwards, with a second cursor that has passed the events that may follow the current one.
    for index in range(len(ends)):
        fetch_ahead(events, ends, index)
        end = ends[index]
        passed, later, spot = signed(end.deadline), 0, signed(end.sequence) << 32 | top
        first = reach(events.next_start, end.event)
        for event in range(passed - 1, first - 2, -1):
            follows = reach(events.next_start, event) if event >= first else first
            while passed > follows:
                passed -= 1
                bit = stacks.tallies[unsigned(2 * events.items[unsigned(passed)])].count
                later |= bit
                spot -= bit != 0
            if event >= first:
                tally = stacks.tallies[unsigned(2 * events.items[unsigned(event)])]
                alphabet.letters[unsigned(top - 1)] = tally.rows
                alphabet.links[unsigned(2 * top - 2)] = later
                alphabet.links[unsigned(2 * top - 1)] = spot
                top -= tally.count != 0
        alphabet.masks[index], alphabet.spots[index] = later, spot
    for child in children:
        clear(stacks.tallies[child.token])
    node.is_packed, node.start, node.stop = True, 0, len(ends)
    node.letters = shift_right(-1, LETTERS - len(children))
    return True


@inlined
def extend(alphabet: Alphabet, parent: Record, letter: int, node: Record) -> None:
    """Push the matches of the parent followed by `letter`. Needs room for all of the parent's."""
    size = parent.stop - parent.start
    old_masks = window(alphabet.masks, parent.start, size)
    old_spots = window(alphabet.spots, parent.start, size)
    masks = window(alphabet.masks, parent.stop, size)
    spots = window(alphabet.spots, parent.stop, size)
    kept = 0
    for index in range(size):
        spots[unsigned(kept)] = old_spots[index]
        kept += old_masks[index] >> letter & 1
    for index in range(kept):
        event = spots[index] & 0xFFFFFFFF
        hits = equal_bytes(alphabet.letters, event, letter)
        while hits == 0:
            event += VECTOR_BYTES
            hits = equal_bytes(alphabet.letters, event, letter)
        link = unsigned(2 * (event + lowest_bit(hits)))
        masks[index], spots[index] = alphabet.links[link], alphabet.links[link + unsigned(1)]
    node.is_packed, node.start, node.stop = True, parent.stop, parent.stop + kept


@inlined
def count_letters(stacks: Stacks, node: Record, candidates: int, min_count: int) -> None:
    """List the node's frequent extensions among `candidates`."""
    counts, sums = window(stacks.keys, 0, LETTERS), window(stacks.keys, LETTERS, 8)
    for letter in range(LETTERS):
        counts[letter] = 0
    for start in range(node.start, node.stop, BYTE_CAPACITY):
        _sum_bits(window(stacks.alphabet.masks, start, min(BYTE_CAPACITY, node.stop - start)), sums)
        for byte in range(8):
            for bit in range(8):
                counts[8 * byte + bit] += sums[bit] >> 8 * byte & 255
    node.letters = 0
    while candidates:
        letter = lowest_bit(candidates)
        candidates &= candidates - 1
        child, is_frequent = stacks.children[unsigned(node.last)], counts[letter] >= min_count
        child.token, child.letter, child.count = (
            stacks.alphabet.tokens[letter],
            letter,
            counts[letter],
        )
        node.letters |= signed(is_frequent) << letter
        node.last += is_frequent
    stacks.cursor[0].work += 4 * (node.stop - node.start)


@inlined
def _sum_bits(masks: Array, sums: Array) -> None:
    """Byte b of sums[i] becomes the number of masks with bit 8b + i. Scalars, to be vectorised."""
    sum0 = sum1 = sum2 = sum3 = sum4 = sum5 = sum6 = sum7 = 0
    for index in range(len(masks)):
        mask = masks[index]
        sum0 += mask & LOW_BITS
        sum1 += shift_right(mask, 1) & LOW_BITS
        sum2 += shift_right(mask, 2) & LOW_BITS
        sum3 += shift_right(mask, 3) & LOW_BITS
        sum4 += shift_right(mask, 4) & LOW_BITS
        sum5 += shift_right(mask, 5) & LOW_BITS
        sum6 += shift_right(mask, 6) & LOW_BITS
        sum7 += shift_right(mask, 7) & LOW_BITS
    sums[0], sums[1], sums[2], sums[3] = sum0, sum1, sum2, sum3
    sums[4], sums[5], sums[6], sums[7] = sum4, sum5, sum6, sum7
