"""Writes a workbook's sheet as CSV, so that it is read by the same rules as any other table."""

import csv
from collections.abc import Sequence
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ..errors import MiningError
from .files import extension
from .head import HEAD_ROWS, has_columns
from .names import find_name, listing
from .text import Text, tidy
from .workspace import Workspace


def copy_sheet(work: Workspace, file: Path) -> Text:
    try:
        with CalamineWorkbook.from_path(file) as book:
            name = _choose_sheet(work, book, file)
            sheet = book.get_sheet_by_name(name, load_merged_cells=extension(file) != ".ods")
            rows = sheet.to_python(skip_empty_area=False)  # so that rows keep their numbers
    except CalamineError as error:
        raise MiningError(f"{file.name} cannot be read as a workbook: {error}") from None
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        for row in rows[top + 1 : bottom + 1]:  # an order's id, merged down beside its items
            row[left : left + 1] = rows[top][left : left + 1]
    first_column = sheet.start[1] if sheet.start else 0
    text = Text(file.name, work.new_file(), ",")
    with text.path.open("w", encoding="utf-8", newline="") as copy:
        writer = csv.writer(copy, lineterminator="\n")
        writer.writerows(map(_as_typed, row[first_column:]) for row in rows)
    return text


def _choose_sheet(work: Workspace, book: CalamineWorkbook, file: Path) -> str:
    """The sheet that was named, else the only one with data, else the only one with the columns."""
    if work.options.sheet is not None:
        return find_name(book.sheet_names, work.options.sheet, "sheet")
    heads = {
        sheet.name: head
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        if (head := _head(book, sheet.name))
    }
    if not heads:
        raise MiningError(f"{file.name} has no rows")
    fitting = [
        name
        for name, head in heads.items()
        if any(has_columns(map(_as_typed, row), work.options.columns) for row in head)
    ] or list(heads)
    if len(fitting) > 1:
        raise MiningError(f"{file.name} has several sheets: choose --sheet from {listing(fitting)}")
    if len(heads) > 1:
        work.notes.append(f"read the sheet {fitting[0]!r} of {file.name}")
    return fitting[0]


def _head(book: CalamineWorkbook, name: str) -> Sequence[Sequence[object]]:
    return book.get_sheet_by_name(name, load_merged_cells=False).to_python(nrows=HEAD_ROWS)


def _as_typed(cell: object) -> str:
    if isinstance(cell, float):  # every number is, and Excel shows 15 digits of it
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    return tidy(str(cell))
