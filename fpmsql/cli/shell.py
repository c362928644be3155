"""`fpmsql sql`: a query, a script on standard input, or a prompt."""

import sys

import duckdb

from .atomic import refuse_overwriting
from .database import Database, Given, open_database
from .messages import require_utf8
from .output import Output, View
from .terminal import progress

QUERIES = (duckdb.StatementType.SELECT, duckdb.StatementType.EXPLAIN)


def run_sql(path: str, script: str | None, given: Given) -> None:
    refuse_overwriting(path, given["output"])
    output = Output.chosen(given)
    if script is None and not sys.stdin.isatty():
        script = sys.stdin.buffer.read().decode("utf-8-sig")
    require_utf8(script or "")
    only_reads = given["read_only"] or (
        script is not None
        and all(s.type == duckdb.StatementType.SELECT for s in duckdb.extract_statements(script))
    )
    with open_database(path, "read" if only_reads else "write", given) as database:
        if script is not None:
            run_script(database, script, output)
            return
        from .prompt import run_prompt

        run_prompt(lambda typed: run_script(database, typed, output))


def run_script(database: Database, script: str, output: Output) -> None:
    """Run each statement, and write the rows of those that give some."""
    for statement in database.con.extract_statements(script):
        with progress("Working"):
            rows = database.con.sql(statement)
        if rows is not None and (statement.type in QUERIES or rows.columns != ["Count"]):
            output.write(database.con, rows, View())
