"""One self-contained HTML page for a table of patterns."""

from typing import Any

import duckdb

from ..errors import needing_extra

__all__ = ["render_report"]


def render_report(
    con: duckdb.DuckDBPyConnection, table: str, parameters: dict[str, Any] | None = None
) -> str:
    """The page for a table or view of itemsets, rules, sequences or basket sequences.

    `parameters` describes the run, as in `{"function": "rules", "min_count": 5}`.
    The connection is only read, and needs no `fpm` catalog.
    """
    with needing_extra("report"):
        from .page import render

    return render(con, table, parameters or {})
