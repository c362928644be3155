"""The error that names a user's mistake."""

from collections.abc import Iterator
from contextlib import contextmanager


class MiningError(Exception):
    """Its message is one line that says what is wrong and what would work."""


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """For imports that only one of the package's extras supplies."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MiningError(
            f"{error.name} is not installed: install fpmsql with its {extra} extra, "
            f"as in pip install '.[{extra}]'"
        ) from None


def one_line(error: Exception) -> str:
    """The cause of a DuckDB error, without its category and its excerpt of the query."""
    return str(error).partition("\n")[0].partition("Error: ")[2]
