"""Temporary folders that do not pile up, even if their process is killed.

A process holds a lock in each of its folders, which the system releases however the process ends.
Whoever next makes a folder in the same place removes those whose lock is free.
"""

import os
import platform
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PREFIX = ".fpmsql-"
LOCK = f".lock-{platform.node()}"  # on a shared disk, another machine's lock may look free

_in_use: set[Path] = set()


@contextmanager
def temporary_folder(parent: Path | str | None = None) -> Iterator[Path]:
    """A hidden folder in `parent`, or else in the system's temporary folder."""
    folder = Path(tempfile.mkdtemp(prefix=PREFIX, dir=parent)).absolute()
    _in_use.add(folder)
    try:
        with (folder / ".lock").open("wb") as lock:
            with suppress(OSError):  # where there are no locks, nothing is ever taken as abandoned
                _acquire(lock.fileno())
                Path(lock.name).rename(folder / LOCK)  # so that nobody finds it before it is held
                _remove_abandoned(folder.parent)
            yield folder
    finally:
        _remove(folder)
        _in_use.discard(folder)


def remove_all() -> None:
    """For a process that is about to end without unwinding."""
    for folder in _in_use.copy():
        _remove(folder)


def _remove(folder: Path) -> None:
    renamed = Path(f"{folder}-done")
    with suppress(OSError):  # under another name, nothing that still runs can add to it
        folder.rename(renamed)
    for either in (renamed, folder):
        shutil.rmtree(either, ignore_errors=True)


def _acquire(descriptor: int) -> None:
    if sys.platform == "win32":
        raise OSError("Windows has no flock")
    import fcntl

    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _remove_abandoned(parent: Path) -> None:
    for folder in parent.glob(f"{PREFIX}*"):
        with suppress(OSError):  # it is in use, or has no lock of this machine
            if folder.lstat().st_uid == os.getuid():
                with (folder / LOCK).open("rb+") as lock:
                    _acquire(lock.fileno())
                    shutil.rmtree(folder)  # which refuses a link
