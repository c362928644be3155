"""The one place that holds numba's options."""

import functools
import hashlib
import logging
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core import event
from numba.extending import register_jitable

Array = np.ndarray
Record = Any  # one element of a structured array; kernels change its fields in place
Function = TypeVar("Function", bound=Callable[..., Any])

# Casts. An unsigned index spares the test for a negative one.
signed: Callable[[Any], int] = np.int64  # type: ignore[assignment]
unsigned: Callable[[Any], int] = np.uint64  # type: ignore[assignment]

# Kernels never allocate. So every array passes through the memory budget, and numba's reference
# counts, which cost more than most of these functions do, can be left out.
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def _source_digest() -> str:
    """numba's cache notices neither an edit to a helper in another file nor bounds checks."""
    digest = hashlib.sha256(str(numba.config.BOUNDSCHECK).encode())  # type: ignore[attr-defined]
    for path in sorted(Path(__file__).parent.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:10]


DIGEST = _source_digest()


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It runs without the GIL and is cached on disk."""
    function.__qualname__ += f"_{DIGEST}"
    try:
        return numba.njit(nogil=True, cache=True, **OPTIONS)(function)
    except RuntimeError:  # no folder is writable
        return numba.njit(nogil=True, **OPTIONS)(function)


@functools.cache
def kernel_with(function: Callable[..., Any], **parts: Callable[..., Any]) -> Callable[..., Any]:
    """A kernel in which these global names stand for other helpers. Only those get compiled."""
    variant = types.FunctionType(function.__code__, function.__globals__ | parts)
    variant.__qualname__ = "_".join([function.__name__, *(p.__name__ for p in parts.values())])
    return kernel(variant)


def pasted(function: Function) -> Function:
    """A large helper with one caller. numba would optimise it again at each level of nesting."""
    return numba.njit(inline="always", **OPTIONS)(function)


def helper(function: Function) -> Function:
    """Let kernels call a function."""
    return register_jitable(**OPTIONS)(function)


def inlined(function: Function) -> Function:
    """A helper on a hot path, where passing its arrays would cost as much as its work."""
    return register_jitable(forceinline=True, **OPTIONS)(function)


def record(**fields: type) -> np.dtype:
    """The type of a structured array whose elements kernels use as records."""
    return np.dtype(list(fields.items()), align=True)


def rank_type(count: int) -> type:
    """For numbers below `count`. Where 16 bits will do, twice as many stay in the cache."""
    return np.uint16 if count <= 1 << 16 else np.uint32


class _CompileNotice(event.Listener):
    def on_start(self, started: event.Event) -> None:
        if started.data["dispatcher"].py_func.__qualname__.endswith(DIGEST):
            logging.getLogger("fpmsql.compile").info("Compiling for this machine (first run only)")

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _CompileNotice())
