"""One self-contained HTML page for a table of patterns."""

from importlib.util import find_spec
from typing import Any

import duckdb

from ..errors import MiningError

__all__ = ["render_report"]

LIBRARIES = ("plotly", "networkx", "jinja2")


def render_report(
    con: duckdb.DuckDBPyConnection, table: str, parameters: dict[str, Any] | None = None
) -> str:
    """The page for a table or view of itemsets, rules, sequences or basket sequences.

    `parameters` describes the run, as in `{"function": "rules", "min_count": 5}`.
    The connection is only read, and needs no `fpm` catalog.
    """
    if missing := [name for name in LIBRARIES if find_spec(name) is None]:
        raise MiningError(f"reports need the `report` extra: pip install {' '.join(missing)}")
    from .page import render

    return render(con, table, parameters or {})
