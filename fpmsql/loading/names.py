"""Matches the names that users type to the names that a file has."""

import re
from collections.abc import Iterable

from ..errors import MiningError


def find_column(columns: Iterable[str], name: str) -> str:
    """The column called `name` in any letter case, or an error that lists the columns."""
    return find_name(columns, name, "column")


def find_name(names: Iterable[str], name: str, kind: str) -> str:
    names = list(names)
    matches = [n for n in names if n == name] or [n for n in names if fold(n) == fold(name)]
    if len(matches) == 1:
        return matches[0]
    amount = "more than one" if matches else "no"
    raise MiningError(f"there is {amount} {kind} {name!r}: the {kind}s are {listing(names)}")


def fold(name: str) -> str:
    return name.strip().casefold()


def words(name: str) -> list[str]:
    """The words of `unit_price`, `UnitPrice` or `Unit price`, in lower case."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def listing(names: Iterable[str]) -> str:
    """Names for a message, which must stay one line and hold no escape codes."""
    return ", ".join(name if name.isprintable() else repr(name) for name in names)
