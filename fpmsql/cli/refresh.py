"""`fpmsql refresh`, which trusts nothing in the database that it is given."""

import duckdb

from ..errors import MiningError
from .advice import explain_nothing, note_skipped_rows
from .database import Given, Mode, open_database
from .messages import counted, describe, note, show_sql, speaking_of_flags
from .saved import save, saved_call
from .terminal import progress


def run_refresh(path: str, name: str, given: Given) -> None:
    mode: Mode = "read" if given["show_sql"] else "write"
    with open_database(path, mode, given, sealed=True) as database, speaking_of_flags():
        # The database's views and macros run only here, where they cannot change it either.
        with database.transaction("READ ONLY"):
            table = database.find(name)
            call = saved_call(table)
            if given["show_sql"]:
                show_sql(call.sql(database.catalog))
                return
            try:
                note_skipped_rows(database, call)
                with progress("Working"):
                    rows = call.run(database.con, database.catalog)
                    database.con.execute(f"CREATE TEMP TABLE __fpm_fresh AS {rows.sql_query()}")
            except (duckdb.PermissionException, duckdb.TransactionException) as error:
                raise MiningError(
                    f"refresh may only read this database: {describe(error)}"
                ) from None
            fresh = database.con.sql("FROM temp.main.__fpm_fresh")
            if len(fresh) == 0:
                note(explain_nothing(database, call))
        count = save(database, table.name, fresh, call, replace=True)
    note(f"Refreshed {table}: {counted(count, 'row')}.")
