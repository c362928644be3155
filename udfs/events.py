"""Sequences as runs of events in time order, with every gap limit turned into a distance."""

from typing import NamedTuple

import numpy as np

from .jit import Array, inlined, signed, unsigned
from .memory import Memory
from .patterns import starts_of

SHORT_DISTANCE = np.uint16  # the type of distances, unless a sequence is too long for it


class Events(NamedTuple):
    """Sequence s is items[starts[s]:starts[s + 1]]. Items are ranks, ascending within a step.

    An event's bounds are kept as distances from it, which take half the room. See `reach`.
    """

    starts: Array  # int64
    items: Array  # of `rank_type`
    weights: Array  # int64 per sequence, or ALL_ONES
    step_stop: Array  # per event: where its step ends
    next_start: Array  # the events that may follow it, from here
    next_stop: Array  # up to here; empty without max_gap and max_skip
    span_stop: Array  # where a match that starts with it must have ended; empty without max_span
    times: Array  # uint32; empty unless asked for
    is_greedy: bool

    @property
    def longest(self) -> int:
        return int(np.diff(self.starts).max())

    def keeping(self, keep: Array, memory: Memory) -> "Events":
        """Only the flagged events. Those that could follow one another still can."""
        if keep.all():
            return self
        memory.require(32 * len(keep))
        moved, kept = starts_of(keep).astype(np.uint32), np.flatnonzero(keep)

        def shortened(distances: Array) -> Array:
            if len(distances) == 0:
                return distances
            bounds = moved[kept + distances[kept]]
            return memory.adopt((bounds - moved[kept]).astype(distances.dtype))

        return self._replace(
            starts=moved[self.starts].astype(np.int64),
            items=memory.adopt(self.items[kept]),
            step_stop=shortened(self.step_stop),
            next_start=shortened(self.next_start),
            next_stop=shortened(self.next_stop),
            span_stop=shortened(self.span_stop),
            times=self.times[kept] if len(self.times) else self.times,
        )


@inlined
def reach(distances: Array, event: int) -> int:
    """The event at one of an event's bounds."""
    return signed(event) + signed(distances[unsigned(event)])
