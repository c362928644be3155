"""Where an itemset search starts in each segment."""

from typing import NamedTuple

import numpy as np

from .jit import Array, record

ROOT = record(
    count=np.int64,  # the weight of the segment's baskets
    threshold=np.int64,
    first_basket=np.int64,
    stop_basket=np.int64,
    first_rank=np.int64,
    first_child=np.int64,  # only ranks from here up to `stop_child` may be an itemset's first
    stop_child=np.int64,
    stop_rank=np.int64,
    head=np.int64,  # in `codes`: the required items from here, then the extras
    extras=np.int64,
    stop=np.int64,
)


class Roots(NamedTuple):
    """Items that are in all of a segment's baskets have no rank. They belong to its root."""

    segments: Array  # ROOT
    codes: Array  # int32
