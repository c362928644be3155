"""Ctrl-C, which DuckDB does not see by itself while a query is on one of its worker threads."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# A KeyboardInterrupt inside a UDF reaches us as some other error. This tells what it was.
pressed = threading.Event()


@contextmanager
def calling(interrupt: Callable[[], None]) -> Iterator[None]:
    def handle(*_: object) -> None:
        pressed.set()
        interrupt()
        raise KeyboardInterrupt

    previous = signal.signal(signal.SIGINT, handle)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
