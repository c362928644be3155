"""Matches the names that users type to the names that a file has."""

from collections.abc import Iterable

from ..errors import MiningError


def fold(name: str) -> str:
    return name.strip().casefold()


def find_column(columns: Iterable[str], name: str) -> str:
    """The column called `name` in any letter case, or an error that lists the columns."""
    return find_name(columns, name, "column")


def find_name(names: Iterable[str], name: str, kind: str) -> str:
    names = list(names)
    if name in names:
        return name
    for candidate in names:
        if fold(candidate) == fold(name):
            return candidate
    raise MiningError(f"there is no {kind} {name!r}: the {kind}s are {listing(names)}")


def listing(names: Iterable[str]) -> str:
    return ", ".join(name if name.isprintable() else repr(name) for name in names)
