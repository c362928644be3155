"""Loads files into a table, whole or not at all."""

import dataclasses
from pathlib import Path

import duckdb

from ..connection import read_sql
from ..errors import MiningError, one_line
from ..quoting import identifier
from . import lines, typed, wide
from .cells import Cells
from .delimited import read_delimited
from .files import choose_layout, file_format, find_files
from .names import find_column
from .options import FileOptions, LoadReport
from .table import select_table
from .text import Text, copy_text
from .workspace import Workspace

FROM_LINES = {"baskets": lines.select_baskets, "fimi": lines.select_fimi, "spmf": lines.select_spmf}
FROM_CELLS = {
    "table": select_table,
    "onehot": wide.select_onehot,
    "attributes": wide.select_attributes,
}
# The options that mean something only for some formats and layouts.
FORMATS_OF = {
    "encoding": ("text", "JSON"),
    "delimiter": ("text",),
    "sheet": ("Excel",),
    "skip": ("text", "Excel"),
}
LAYOUTS_OF = {"delimiter": ("baskets", *FROM_CELLS), "date_format": ("table",)}


def load(
    con: duckdb.DuckDBPyConnection,
    path: str,
    table: str,
    options: FileOptions,
    *,
    replace: bool = False,
    temporary: bool = False,
) -> LoadReport:
    """Read a file, or all that match a glob, into a new table.

    One statement writes the table, so whatever goes wrong, an old table of that name stays whole.
    A `temporary` table needs no right to write to the database.
    """
    files = find_files(path)
    layout = choose_layout(files, options)
    _check_options(options, file_format(files), layout)
    target = _target(con, table, replace, temporary)
    with Workspace(con, options) as work:
        try:
            query = _select(work, files, layout)
            create = "CREATE" + " OR REPLACE" * replace + " TEMP" * temporary
            rows = work.value(f"{create} TABLE {target} AS {query}")
        except OSError as error:
            raise MiningError(f"cannot load {path}: {error.strerror or error}") from None
        except duckdb.InvalidInputException as error:  # a damaged file, or error() in our SQL
            raise MiningError(f"cannot load {path}: {one_line(error)}") from None
        baskets, items = _counts(work, target, layout)
        return LoadReport(layout, rows, baskets, items, work.skipped_rows, tuple(work.notes))


def _check_options(options: FileOptions, format: str, layout: str) -> None:
    for name, value in dataclasses.asdict(options).items():
        option = "--" + name.replace("_", "-")
        if value is not None and format not in FORMATS_OF.get(name, [format]):
            raise MiningError(f"{option} does not apply to {format} files")
        if value is not None and layout not in LAYOUTS_OF.get(name, [layout]):
            raise MiningError(f"{option} does not apply to --layout {layout}")
    if (options.skip or 0) < 0:
        raise MiningError(f"--skip must be 0 or more, not {options.skip}")
    if layout in FROM_LINES and format in ("Parquet", "JSON"):
        raise MiningError(
            f"--layout {layout} does not apply to {format} files: use --layout table, where a "
            "column of lists can be the --item"
        )


def _target(con: duckdb.DuckDBPyConnection, table: str, replace: bool, temporary: bool) -> str:
    """The table's full name, once it is known to be free."""
    if not table:
        raise MiningError("the table needs a name")
    parameters = {"name": table, "temporary": temporary}
    [(catalog, schema, kind)] = con.execute(read_sql("load_target"), parameters).fetchall()
    if kind == "VIEW":
        raise MiningError(f"{table!r} is a view: choose another name")
    if kind is not None and not replace:
        raise MiningError(f"table {table!r} already exists: give --replace, or another name")
    return ".".join(map(identifier, (catalog, schema, table)))


def _select(work: Workspace, files: list[Path], layout: str) -> str:
    """The query that gives the new table."""
    if layout in FROM_LINES:
        return FROM_LINES[layout](work, _texts(work, files))
    cells = _cells(work, files, layout)
    if not work.value(f"SELECT true FROM {cells.source} LIMIT 1"):
        raise MiningError(f"{files[0].name} has no rows of data")
    return FROM_CELLS[layout](work, cells)


def _cells(work: Workspace, files: list[Path], layout: str) -> Cells:
    match file_format(files):
        case "Parquet":
            return typed.read_parquet(work, files)
        case "JSON":
            return typed.read_json(work, files)
        case _:
            return read_delimited(work, _texts(work, files), layout)


def _texts(work: Workspace, files: list[Path]) -> list[Text]:
    if file_format(files) == "Excel":
        from .excel import copy_sheet  # few loads need its library

        return [copy_sheet(work, file) for file in files]
    return [copy_text(work, file) for file in files]


def _counts(work: Workspace, table: str, layout: str) -> tuple[int | None, int | None]:
    """The numbers of baskets and of items."""
    if layout == "table":
        return _count(work, table, work.options.tid), _count(work, table, work.options.item)
    if layout in FROM_LINES:  # numbered from 1, which saves a pass
        return work.value(f"SELECT max(tid) FROM {table}"), _count(work, table, "item")
    return _count(work, table, "tid"), _count(work, table, "item")


def _count(work: Workspace, table: str, name: str | None) -> int | None:
    """The number of different values in a column, or in its lists."""
    if name is None:
        return None
    types = typed.column_types(work, table)
    column = find_column(types, name)
    value = f"unnest({identifier(column)})" if types[column].endswith("]") else identifier(column)
    return work.value(f"SELECT count(DISTINCT v) FROM (SELECT {value} AS v FROM {table})")
