"""Reads CSV and its kin, every cell as text."""

import re
import uuid

import duckdb

from ..connection import read_sql
from ..errors import MiningError
from ..quoting import literal
from .cells import Cells, Column
from .clutter import remove_clutter
from .files import file_list
from .head import VALUE, find_delimiter, find_header, read_head, span
from .names import fold, listing
from .text import Text
from .values import trimmed
from .workspace import Workspace

# Added to every copy as its last row. DuckDB drops without a word all that follows a quote which
# is never closed, and then this row is missing.
LAST_ROW = uuid.uuid4().hex


def read_delimited(work: Workspace, texts: list[Text], layout: str) -> Cells:
    cells = _read_file(work, texts[0], layout)
    for text in texts[1:]:
        more = _read_file(work, text, layout)
        if _names(more) != _names(cells):
            raise MiningError(
                f"{text.name} has the columns {listing(c.label for c in more.columns)}, but "
                f"{texts[0].name} has {listing(c.label for c in cells.columns)}"
            )
        work.con.execute(
            f"INSERT INTO {cells.source} ({_by_name(cells)}) "
            f"SELECT {_by_name(more)} FROM {more.source}; DROP TABLE {more.source}"
        )
    return cells


def _names(cells: Cells) -> list[str]:
    return sorted(fold(column.name) for column in cells.columns)


def _by_name(cells: Cells) -> str:
    return ", ".join(column.sql for column in sorted(cells.columns, key=lambda c: fold(c.name)))


def _read_file(work: Workspace, text: Text, layout: str) -> Cells:
    delimiter = find_delimiter(text, work.options.skip) or ","
    header, lines_above = _header(work, text, delimiter, layout)
    columns = [Column(name, f"c{index}") for index, name in enumerate(header)]
    cells = Cells(_read_rows(work, text, delimiter, lines_above + 1, columns), columns)
    remove_clutter(work, text, cells, layout)
    return cells


def _header(work: Workspace, text: Text, delimiter: str, layout: str) -> tuple[list[str], int]:
    skip = work.options.skip
    head = read_head(text, delimiter, skip)
    index = find_header(text, head, work.options)
    header = head[index][: max(map(span, head[index:]))]  # without a trailing delimiter's cell
    if layout == "table" and skip is None and VALUE.fullmatch(header[0]):
        raise MiningError(
            f"{text.name} has no header, as line {index + 1} starts with {header[0]!r}: add one, "
            f"choose another --layout, or give --skip {index} if those are the columns' names"
        )
    if titles := sum(map(any, head[:index])):
        work.notes.append(f"took line {index + 1} of {text.name} for the header")
    work.skipped_rows += (skip or 0) + titles
    return header, (skip or 0) + index


def _read_rows(
    work: Workspace, text: Text, delimiter: str, skip: int, columns: list[Column]
) -> str:
    with text.path.open("a", encoding="utf-8", newline="") as copy:
        copy.write(f"{LAST_ROW}\n")
    query = read_sql("load_rows").format(
        file=file_list([text.path]),
        delimiter=literal(delimiter),
        skip=skip,
        columns={column.sql: "VARCHAR" for column in columns},
        cells=", ".join(column.sql for column in columns),
        trimmed=trimmed("cell"),
        from_list=", ".join(f"cells[{i}] AS {c.sql}" for i, c in enumerate(columns, start=1)),
    )
    try:
        rows = work.new_table(query)
    except duckdb.InvalidInputException as error:
        raise _explained(error, text, delimiter) from None
    if not work.value(f"DELETE FROM {rows} WHERE c0 = '{LAST_ROW}'"):
        count = work.value(f"SELECT count(*) FROM {rows}")
        raise MiningError(
            f"a quote in row {max(count, 1)} below the header of {text.name} is never closed"
        )
    return rows


def _explained(error: duckdb.Error, text: Text, delimiter: str) -> MiningError:
    line = re.search(r"CSV Error on Line: (\d+)", str(error))
    place = f"line {line[1]} of {text.name}" if line else text.name
    if "Expected Number of Columns" in str(error):
        return MiningError(
            f"{place} has more cells than the header: quote values that hold {delimiter!r}, "
            "or check --delimiter, --skip and --layout"
        )
    if "unterminated quote" in str(error):
        return MiningError(f'{place} has a stray quote: inside quotes, write " as ""')
    return MiningError(f"{place} cannot be read as CSV: check its quotes and --delimiter")
