"""The entry point: runs a command, and turns whatever goes wrong into one line."""

import contextlib
import gc
import logging
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

import typer

from ..errors import MiningError
from . import interrupts
from .commands import app
from .messages import NoteOnce, describe, note


def run() -> NoReturn:
    """The process's entry. A short run would spend a fifth of its time tidying up."""
    gc.set_threshold(200_000)
    status = main()
    with contextlib.suppress(OSError):
        sys.stdout.flush()
    os._exit(status)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    compile_log = logging.getLogger("fpmsql.compile")
    compile_log.setLevel(logging.INFO)
    compile_log.handlers = [NoteOnce()]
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
    finally:
        if interrupts.pressed.is_set():
            note("Interrupted.")
            os._exit(130)  # an orderly exit would wait for a compilation to end
