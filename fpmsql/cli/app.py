"""The entry point: runs a command, and turns whatever goes wrong into one line."""

import contextlib
import gc
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from ..errors import MiningError
from . import interrupts


def run() -> NoReturn:
    """The process's entry. A short run would spend a fifth of its time tidying up."""
    try:
        interrupts.watch()
        gc.set_threshold(200_000)
        # numba imports much of SciPy only to learn whether there is a BLAS, which no kernel uses.
        sys.modules["scipy.linalg.cython_blas"] = None  # type: ignore[assignment]
        status = main()
        with contextlib.suppress(OSError):
            sys.stdout.flush()
    finally:
        if interrupts.pressed.is_set():
            interrupts.exit_interrupted()
    os._exit(status)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    # These load here, where Ctrl-C is already in hand.
    import typer

    from .commands import app
    from .messages import describe, note, note_compiling

    note_compiling()
    try:
        return app(arguments, "fpmsql", standalone_mode=False) or 0
    except typer.TyperException as error:
        note(f"Error: {' '.join(error.format_message().split())}")
        return error.exit_code
    except Exception as error:
        import duckdb

        if not isinstance(error, MiningError | duckdb.Error | OSError | UnicodeError):
            raise
        if not interrupts.pressed.is_set():
            note(f"Error: {describe(error)}")
        return 1
