"""Result tables, which remember in their COMMENT the call that made them."""

import json
from dataclasses import asdict

import duckdb

from ..calls import Call, TableName, qualified
from ..errors import MiningError
from ..quoting import literal
from .database import Database, Table

FORMAT_VERSION = 1


def save(
    database: Database, name: TableName, rows: duckdb.DuckDBPyRelation, call: Call, replace: bool
) -> int:
    """Write the table and its comment in one transaction, and return the number of rows."""
    # Without the database's own name, which changes with that of its file.
    inputs = {"table": call.table[-2:], "rules": call.rules and call.rules[-2:]}
    comment = json.dumps({"format_version": FORMAT_VERSION} | asdict(call) | inputs)
    create = "CREATE OR REPLACE" if replace else "CREATE"
    with database.transaction():
        [(count,)] = database.con.execute(
            f"{create} TABLE {qualified(name)} AS {rows.sql_query()}"
        ).fetchall()
        database.con.execute(f"COMMENT ON TABLE {qualified(name)} IS {literal(comment)}")
    return count


def saved_call(table: Table) -> Call:
    """The call in a table's comment, which anyone may have written."""
    try:
        fields = json.loads(table.comment or "")
        version = fields.pop("format_version")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise MiningError(f"{table} was not made by --into: its comment names no call") from None
    if version != FORMAT_VERSION:
        raise MiningError(
            f"the comment on {table} has format version {version!r}, "
            f"and this fpmsql reads version {FORMAT_VERSION}"
        )
    try:
        call = Call(**fields)
        call.sql()  # fails on any field of the wrong type
    except (MiningError, TypeError, AttributeError) as error:
        raise MiningError(f"the comment on {table} is not a valid call: {error}") from None
    return call
