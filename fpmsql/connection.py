"""Puts the `fpm` functions on a DuckDB connection."""

import contextlib
import inspect
import os
import threading
import uuid
from importlib import resources
from typing import Any

import duckdb
from duckdb.func import FunctionNullHandling, PythonUDFType

from . import bridge
from .errors import MiningError
from .headroom import curb_reservations

# In the order in which they depend on each other.
SQL_FILES = (
    "binding",
    "input",
    "request",
    "levels",
    "counts",
    "clock",
    "seeds",
    "jobs",
    "itemsets",
    "sequences",
    "rules",
    "joins",
    "measures",
    "help",
)

_registering = threading.Lock()


def connect(
    database: str | os.PathLike[str] = ":memory:",
    read_only: bool = False,
    config: dict[str, Any] | None = None,
    *,
    catalog: str = "fpm",
) -> duckdb.DuckDBPyConnection:
    """`duckdb.connect` plus `register`. The result is a plain DuckDB connection."""
    curb_reservations()  # before DuckDB starts its threads
    connection = duckdb.connect(os.fspath(database), read_only, config or {})
    try:
        return register(connection, catalog=catalog)
    except BaseException:
        connection.close()
        raise


def register(
    connection: duckdb.DuckDBPyConnection, catalog: str = "fpm"
) -> duckdb.DuckDBPyConnection:
    """Add the functions to a connection and all its cursors, in an in-memory catalog.

    Nothing is written to the connection's own database, and an open transaction is left alone.
    Registering again changes nothing.
    """
    if not (catalog.isascii() and catalog.isidentifier()):
        raise MiningError(f"catalog must be a plain name such as 'mining', not {catalog!r}")
    with _registering, connection.cursor() as cursor:
        [(is_ours, is_taken)] = cursor.execute(read_sql("catalog"), [catalog]).fetchall()
        if is_ours:
            return connection
        if is_taken:
            raise MiningError(
                f"this connection already has a database or schema called {catalog}: choose "
                "another name, as in fpmsql.register(con, catalog='mining')"
            )
        curb_reservations()
        with contextlib.suppress(duckdb.CatalogException):  # another catalog has brought them
            _create_functions(cursor)
        cursor.execute(read_sql("attach").format(catalog=catalog, instance=uuid.uuid4()))
        cursor.execute("\n".join(map(read_sql, SQL_FILES)).replace("fpm.", f"{catalog}."))
    if _is_in_transaction(connection):
        _share_with_transaction(connection)
    return connection


def read_sql(name: str) -> str:
    return resources.files("fpmsql.sql").joinpath(f"{name}.sql").read_text("utf-8")


def _create_functions(connection: duckdb.DuckDBPyConnection, suffix: str = "") -> None:
    for name, (function, returns) in bridge.FUNCTIONS.items():
        connection.create_function(
            name + suffix,
            function,
            None,
            returns,
            type=PythonUDFType.ARROW,
            null_handling=FunctionNullHandling.SPECIAL,
            side_effects=True,  # or DuckDB calls it twice, and during EXPLAIN
        )


def _is_in_transaction(connection: duckdb.DuckDBPyConnection) -> bool:
    first, second = (
        connection.execute("SELECT system.main.txid_current()").fetchall() for _ in range(2)
    )
    return first == second


def _share_with_transaction(connection: duckdb.DuckDBPyConnection) -> None:
    """It cannot see functions that came after it began, and its own would go with a rollback.

    So it gets copies, behind temporary macros of the same names.
    """
    suffix = f"_{uuid.uuid4().hex}"
    _create_functions(connection, suffix)
    for name, (function, _) in bridge.FUNCTIONS.items():
        parameters = ", ".join(f"_{name}" for name in inspect.signature(function).parameters)
        connection.execute(
            f"CREATE OR REPLACE TEMP MACRO {name}({parameters}) AS {name}{suffix}({parameters})"
        )
