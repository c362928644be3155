"""Ctrl-C.

Python acts on a signal only when its main thread runs Python code, which it does not while it
waits for DuckDB or the compiler. So a thread of its own hears the signal too.
"""

import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from .. import temporary

GRACE_SECONDS = 0.7  # for the command to tidy up. Tables and files are safe even if it cannot.
SHOW_CURSOR = "\x1b[?25h"

# A KeyboardInterrupt inside a UDF reaches us as some other error. This tells what it was.
pressed = threading.Event()
_interrupters: list[Callable[[], None]] = []
_exiting = threading.Lock()


def watch() -> None:
    """From now on Ctrl-C stops the command, and soon after ends the process."""
    receiver, sender = socket.socketpair()
    sender.setblocking(False)
    signal.set_wakeup_fd(sender.detach())
    signal.signal(signal.SIGINT, _stop)
    threading.Thread(target=_exit_after_press, args=[receiver], daemon=True).start()


def spare_process() -> None:
    """From now on Ctrl-C only stops the query, as it should at a prompt."""
    signal.set_wakeup_fd(-1)


@contextmanager
def calling(interrupt: Callable[[], None]) -> Iterator[None]:
    _interrupters.append(interrupt)
    try:
        yield
    finally:
        _interrupters.remove(interrupt)


@contextmanager
def deafening_children() -> Iterator[None]:
    """A terminal sends Ctrl-C to child processes too. Those started here never get it."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")  # it complains of our haste
    resource_tracker.ensure_running()  # whose start would lift the mask
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)


def exit_interrupted() -> NoReturn:
    """An orderly exit would wait for a compilation to end."""
    with _exiting:
        with suppress(OSError):  # a progress bar may have hidden the cursor
            os.write(2, f"{SHOW_CURSOR if os.isatty(2) else ''}Interrupted.\n".encode())
        temporary.remove_all()
        os._exit(130)


def _interrupt() -> None:
    pressed.set()
    for interrupt in _interrupters:
        with suppress(Exception):  # its connection may be closing
            interrupt()


def _stop(*_: object) -> None:
    sys.unraisablehook = lambda _: None  # or a finalizer that it lands in prints a traceback
    _interrupt()
    # The other thread may have stopped the query first. Raising again would cut the tidying short.
    if "interrupt" not in repr(sys.exception()).lower():
        raise KeyboardInterrupt


def _exit_after_press(signals: socket.socket) -> None:
    while signals.recv(1)[0] != signal.SIGINT:
        pass
    _interrupt()
    time.sleep(GRACE_SECONDS)
    exit_interrupted()
