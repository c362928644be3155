"""Notes and errors on standard error: one line each, and harmless to a terminal."""

import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from ..arguments import SIGNATURES
from ..errors import MiningError

CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
DUCKDB_PREFIX = re.compile(r"\b(Invalid Input|[A-Z]\w+|Out of \w+) Error: ")
OPTION_NAMES = {"memory_limit", "weight"}.union(*(s.options for s in SIGNATURES.values()))
SQL_ADVICE = {
    "an INTERVAL, such as INTERVAL 10 MINUTE": "a length of time, such as '10 minutes'",
    "not an INTERVAL": "not a length of time",
    "cast it, as in pos::TIMESTAMP": "give --pos a column of such a type, or a view that casts it",
    "segment := ...": "--by COL",
}


def printable(text: str) -> str:
    return CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def show_sql(statement: str) -> None:
    print(*map(printable, f"{statement};".split("\n")), sep="\n")


def require_utf8(text: str) -> None:
    """An argument can hold any bytes, but SQL cannot."""
    try:
        text.encode()
    except UnicodeError:
        raise MiningError(f"{text!r} is not UTF-8 text") from None


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def flag(option: str) -> str:
    return ("-" if len(option) == 1 else "--") + option.replace("_", "-")


def describe(error: Exception) -> str:
    """An error's cause, without DuckDB's category and its excerpt of the query."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    cause = DUCKDB_PREFIX.sub("", str(error)).partition("\n\n")[0]
    return " ".join(cause.splitlines())


@contextmanager
def speaking_of_flags() -> Iterator[None]:
    """The SQL functions advise `min_count := 1`; here the user would type `--min-count 1`."""
    try:
        yield
    except Exception as error:  # a result that streams through Arrow fails with an OSError
        if not str(error).startswith("Invalid Input Error: "):
            raise
        message = describe(error)
        for in_sql, here in SQL_ADVICE.items():
            message = message.replace(in_sql, here)
        raise MiningError(
            re.sub(r"'[^']*'|(\w+)( := '?(\w[\w.]*)'?)?", _as_flag, message)
        ) from None


def _as_flag(found: re.Match[str]) -> str:
    name, value = found[1], found[3]
    if name not in OPTION_NAMES:
        return found[0]
    if value:
        return f"{flag(name)} {value}"
    is_plain_word = "_" not in name and found.start() > 0  # such as "pairs" in a sentence
    return name if is_plain_word else flag(name)


def note_compiling() -> None:
    """Explain the wait, once, if a kernel has to be compiled."""
    log = logging.getLogger("fpmsql.compile")
    log.setLevel(logging.INFO)
    log.handlers = [_NoteOnce()]


class _NoteOnce(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())
        self.setLevel(logging.CRITICAL)
