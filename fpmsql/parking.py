"""Holds a TIDMap's lists from when SQL has built them until its job starts.

They arrive a chunk at a time, from DuckDB's threads. SQL carries on with a handle for each.
"""

import itertools
import time
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from .arrays import from_numpy, to_numpy
from .jobs import is_over

ROW_BITS = 24
KEPT_SECONDS = 3600  # for lists whose query was interrupted, on a connection never used again


class Lists(NamedTuple):
    sizes: np.ndarray
    baskets: np.ndarray
    times: np.ndarray  # empty for itemsets


class _Chunk:
    def __init__(self, caller: str, baskets: pa.ListArray, times: pa.ListArray | None) -> None:
        self.caller, self.baskets, self.times = caller, baskets, times
        self.expires = time.monotonic() + KEPT_SECONDS
        self.rows_left = len(baskets)


_chunks: dict[int, _Chunk] = {}
_ids = itertools.count()


def park(caller: str, baskets: pa.ListArray, times: pa.ListArray | None = None) -> np.ndarray:
    """Keep a chunk of lists, and return their handles."""
    for chunk_id, chunk in _chunks.copy().items():
        if is_over(chunk.caller, caller) or chunk.expires < time.monotonic():
            _chunks.pop(chunk_id, None)
    chunk_id = next(_ids)
    _chunks[chunk_id] = _Chunk(caller, baskets, times)
    return np.arange(len(baskets)) + (chunk_id << ROW_BITS)


def collect(handles: np.ndarray) -> list[Lists]:
    """Hand over the lists of these handles, in the handles' ascending order."""
    handles = np.sort(handles)
    chunk_ids, firsts = np.unique(handles >> ROW_BITS, return_index=True)
    collected = []
    for chunk_id, rows in zip(chunk_ids, np.split(handles, firsts[1:]), strict=False):
        chunk, rows = _chunks[chunk_id], rows - (chunk_id << ROW_BITS)
        sizes, baskets = _rows(chunk.baskets, rows)
        times = baskets[:0] if chunk.times is None else _rows(chunk.times, rows)[1]
        collected.append(Lists(sizes, baskets, times))
        chunk.rows_left -= len(rows)
        if chunk.rows_left == 0:
            del _chunks[chunk_id]
    return collected


def _rows(lists: pa.ListArray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    if len(rows) < len(lists):  # the calls of a lateral join share chunks
        lists = lists.take(from_numpy(rows))
    is_view = hasattr(lists, "sizes")  # the connection's settings may ask for list views
    sizes = to_numpy(lists.sizes) if is_view else np.diff(to_numpy(lists.offsets))
    return sizes, to_numpy(lists.flatten())
