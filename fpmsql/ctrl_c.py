"""Notices Ctrl-C from any thread.

On Ctrl-C, DuckDB waits for its running pipelines to end, and one that is mining never would. A
Python signal handler cannot help: only the main thread can set one, and Jupyter replaces it before
every cell. faulthandler works below that level. It writes to a file and passes the signal on.
"""

import contextlib
import faulthandler
import functools
import os
import signal

_IS_POSSIBLE = hasattr(faulthandler, "register")  # not on Windows
_presses = 0


@functools.cache
def _pipe() -> tuple[int, int]:
    ends = os.pipe()
    for end in ends:
        os.set_blocking(end, False)
    return ends


def watch() -> None:
    """Start to count, unless the program has a use of its own for the signal."""
    if _IS_POSSIBLE and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        faulthandler.register(signal.SIGINT, _pipe()[1], all_threads=False, chain=True)


def unwatch() -> None:
    if _IS_POSSIBLE:
        faulthandler.unregister(signal.SIGINT)


def presses() -> int:
    """A number that grows when Ctrl-C is pressed."""
    global _presses
    with contextlib.suppress(BlockingIOError):
        while _IS_POSSIBLE and os.read(_pipe()[0], 1 << 16):
            _presses += 1
    return _presses
