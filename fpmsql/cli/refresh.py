"""`fpmsql refresh`, which trusts nothing in the database that it is given."""

from dataclasses import replace

import duckdb

from ..calls import Call
from ..errors import MiningError
from .advice import count_skipped_rows, explain_nothing, note_skipped_rows
from .database import Database, Given, open_database
from .messages import counted, describe, note, show_sql, speaking_of_flags
from .saved import save, saved_call
from .terminal import progress

FRESH = "temp.main.__fpm_fresh"


def run_refresh(path: str, name: str, given: Given) -> None:
    with open_database(path, "read", given, sealed=True) as database, speaking_of_flags():
        table = database.find(name)
        call = saved_call(table)
        rules = call.rules and database.unmistakable(call.rules)
        call = replace(call, table=database.unmistakable(call.table), rules=rules)
        if given["show_sql"]:
            show_sql(call.sql(database.catalog))
            return
        _mine(database, call)
        # The database's views and macros could run until now. Saving calls no function.
        database.allow_writing()
        count = save(database, table.name, database.con.sql(f"FROM {FRESH}"), call, replace=True)
    note(f"Refreshed {table}: {counted(count, 'row')}.")


def _mine(database: Database, call: Call) -> None:
    try:
        note_skipped_rows(call, count_skipped_rows(database, call))
        with progress("Working"):
            statement = f"CREATE TEMP TABLE {FRESH} AS {call.sql(database.catalog)}"
            [(count,)] = database.con.execute(statement).fetchall()
    except duckdb.PermissionException as error:
        raise MiningError(f"refresh may only read this database: {describe(error)}") from None
    if not count:
        note(explain_nothing(database, call))
