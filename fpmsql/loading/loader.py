"""Loads a file into a table."""

import duckdb

from ..quoting import identifier, literal
from .options import FileOptions, LoadReport


def load(
    con: duckdb.DuckDBPyConnection,
    path: str,
    table: str,
    options: FileOptions,
    *,
    replace: bool = False,
    temporary: bool = False,
) -> LoadReport:
    layout = options.layout or ("fimi" if ".dat" in path or ".seq" in path else "table")
    query = f"FROM {literal(path)}"
    if layout in ("fimi", "baskets"):
        query = f"""SELECT ordinality AS tid, unnest(l) AS item, generate_subscripts(l, 1) AS pos
        FROM (SELECT ordinality, string_split(trim(line), '{" " if layout == "fimi" else ","}') l
        FROM read_csv({literal(path)}, columns={{'line': 'VARCHAR'}}, delim='', quote='',
        auto_detect=false, header=false) WITH ORDINALITY)"""
    verb = "CREATE" + " OR REPLACE" * replace + " TEMP" * temporary
    [(rows,)] = con.execute(f"{verb} TABLE {identifier(table)} AS {query}").fetchall()
    return LoadReport(layout, rows)
