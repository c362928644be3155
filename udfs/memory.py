"""Arrays that count against a limit, so that growth is refused before it is allocated."""

import threading
import weakref

import numpy as np
from numpy.typing import DTypeLike

from .jit import Array


class Memory:
    """The arrays of one mining call. Each counts until nothing refers to it any more."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.used = 0
        self.peak = 0
        self._lock = threading.RLock()

    def require(self, size: int) -> None:
        """Raise MemoryError unless `size` more bytes would fit."""
        if self.used + size > self.limit:
            raise MemoryError(f"{self.used + size} bytes needed, {self.limit} allowed")

    def zeros(self, length: int, dtype: DTypeLike) -> Array:
        self.require(length * np.dtype(dtype).itemsize)
        return self.adopt(np.zeros(length, dtype))

    def empty(self, length: int, dtype: DTypeLike) -> Array:
        self.require(length * np.dtype(dtype).itemsize)
        return self.adopt(np.empty(length, dtype))

    def grown(self, array: Array, length: int) -> Array:
        """`array`, or a copy with room for at least `length` elements."""
        if length <= len(array):
            return array
        larger = self.empty(max(length, len(array) * 3 // 2), array.dtype)
        larger[: len(array)] = array
        return larger

    def adopt(self, array: Array) -> Array:
        """Count an array that numpy made."""
        self._add(array.nbytes)
        weakref.finalize(array, self._add, -array.nbytes).atexit = False
        return array

    def _add(self, size: int) -> None:
        with self._lock:
            self.used += size
            self.peak = max(self.peak, self.used)
