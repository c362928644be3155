"""The interactive SQL prompt."""

from collections.abc import Callable
from pathlib import Path

import duckdb
import typer
from prompt_toolkit import PromptSession
from prompt_toolkit.application import get_app
from prompt_toolkit.filters import Condition
from prompt_toolkit.history import FileHistory, History, InMemoryHistory

from ..errors import MiningError
from . import interrupts
from .messages import describe, note

GREETING = "End a statement with ;  Try FROM fpm.help(); or SHOW TABLES;  Ctrl-D leaves."
FAREWELLS = ("exit", "quit", ".exit", ".quit", "\\q")


def run_prompt(run: Callable[[str], None]) -> None:
    interrupts.spare_process()
    note(GREETING)
    session: PromptSession[str] = PromptSession(
        "fpm> ",
        prompt_continuation="...> ",
        history=_history(),
        multiline=Condition(lambda: not _is_complete(get_app().current_buffer.text)),
    )
    while True:
        try:
            typed = session.prompt()
            if _is_farewell(typed):
                return
            run(typed)
        except EOFError:
            return
        except (KeyboardInterrupt, duckdb.Error, MiningError, OSError, RuntimeError) as error:
            if interrupts.pressed.is_set():
                interrupts.pressed.clear()
                note("Interrupted.")
            elif not isinstance(error, KeyboardInterrupt):
                note(f"Error: {describe(error)}")


def _is_farewell(typed: str) -> bool:
    return typed.strip(" ;\n").lower() in FAREWELLS


def _is_complete(typed: str) -> bool:
    """Whether Enter runs the text. A semicolon inside a string or a comment ends nothing."""
    starts = [start for start, kind in duckdb.tokenize(typed) if kind != duckdb.token_type.comment]
    return not starts or typed.encode()[starts[-1] :].startswith(b";") or _is_farewell(typed)


def _history() -> History:
    path = Path(typer.get_app_dir("fpmsql"), "history")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)  # statements can hold secrets
    except OSError:
        return InMemoryHistory()
    return FileHistory(path)
