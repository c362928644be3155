"""The entry point: runs a command, and turns whatever goes wrong into one line."""

import logging
import os
from collections.abc import Sequence

import click

from ..errors import MiningError
from . import interrupts
from .commands import fpmsql
from .messages import NoteOnce, describe, note


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    compile_log = logging.getLogger("fpmsql.compile")
    compile_log.setLevel(logging.INFO)
    compile_log.handlers = [NoteOnce()]
    try:
        return fpmsql.main(arguments, "fpmsql", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.ClickException as error:
        note(f"Error: {' '.join(error.format_message().split())}")
        return error.exit_code
    except Exception as error:
        if isinstance(error, click.Abort) or interrupts.pressed.is_set():
            note("Interrupted.")
            os._exit(130)  # an orderly exit would wait for a compilation to end
        import duckdb

        if not isinstance(error, MiningError | duckdb.Error | OSError | UnicodeError):
            raise
        note(f"Error: {describe(error)}")
        return 1
