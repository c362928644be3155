"""Finds a text file's delimiter and header in its first rows.

DuckDB's sniffer takes a title for the header, and gives up on ragged rows.
"""

import contextlib
import csv
import re
import statistics
from collections.abc import Iterable, Sequence
from itertools import islice

from ..errors import MiningError
from .names import fold
from .options import FileOptions
from .text import Text

HEAD_ROWS = 200
DELIMITERS = "\t;,|"  # in the order that settles a tie: 1,5;2,5 has decimal commas
VALUE = re.compile(r"[-+]?\d[\d.,:/ TZ+-]*|true|false", re.IGNORECASE)


def find_delimiter(text: Text, skip: int | None) -> str | None:
    """The delimiter that splits the most rows, or None if every row is one cell."""
    if text.delimiter:
        return text.delimiter
    splits = {mark: sum(len(row) > 1 for row in read_head(text, mark, skip)) for mark in DELIMITERS}
    best = max(splits, key=splits.__getitem__)
    return best if splits[best] else None


def read_head(text: Text, delimiter: str, skip: int | None) -> list[list[str]]:
    with text.path.open(encoding="utf-8", newline="") as file:
        rows = csv.reader(file, delimiter=delimiter, skipinitialspace=True)
        head: list[list[str]] = []
        # A giant cell comes of the wrong delimiter, or of a quote that the full read reports.
        with contextlib.suppress(csv.Error):
            for row in islice(rows, skip or 0, (skip or 0) + HEAD_ROWS):
                head.append([cell.strip() for cell in row])
    return head


def has_columns(row: Iterable[str], columns: list[str]) -> bool:
    return set(map(fold, columns)) <= set(map(fold, row))


def find_header(text: Text, head: list[list[str]], options: FileOptions) -> int:
    """The header's index in `head`."""
    filled = [index for index, row in enumerate(head) if any(row)]
    if not filled:
        raise MiningError(f"{text.name} has no rows")
    if options.skip is not None:
        return filled[0]
    if options.columns:
        for index in filled:
            if has_columns(head[index], options.columns):
                return index
    # A title is narrower than the table, or lies in a single cell.
    width = statistics.median_low(span(head[index]) for index in filled[-len(filled) // 2 :])
    is_one_column = all(span(head[index]) == 1 for index in filled)
    wide = [
        index
        for index in filled
        if span(head[index]) >= width and (is_one_column or _named(head[index]) > 1)
    ] or filled
    index = _first_of_table(text, head, wide)
    return index + 1 if _names_groups(*head[index : index + 2]) else index


def span(row: list[str]) -> int:
    """The number of cells up to the last one that is filled."""
    return max((index + 1 for index, cell in enumerate(row) if cell), default=0)


def _named(row: list[str]) -> int:
    """The number of filled cells, counting the nameless index that pandas and R put first."""
    return 1 + sum(map(bool, row[1:]))


def _is_all_names(row: list[str], width: int) -> bool:
    return _named(row) >= width and not any(map(VALUE.fullmatch, row))


def _names_groups(row: list[str], below: Sequence[str] = ()) -> bool:
    """Whether the row only names groups of the columns that the next row names."""
    width = span(row)
    return _named(row) < width and len(set(below)) >= width and _is_all_names(list(below), width)


def _first_of_table(text: Text, head: list[list[str]], wide: list[int]) -> int:
    """Tell the header from titles as wide as the table, which end at an empty row."""
    gaps = [index for index in wide[1:] if not any(head[index - 1])]
    if not gaps or wide.index(gaps[0]) > 8 or len(gaps) > max(1, len(wide) // 3):
        return wide[0]
    above, below = wide[0], gaps[0]
    if not _is_all_names(head[below], span(head[above])):
        return above
    if any(VALUE.fullmatch(cell) for row in head[below + 1 :] for cell in row):
        return below
    if wide.index(below) > 1:  # a header and its first rows
        return above
    raise MiningError(
        f"the header of {text.name} could be line {above + 1} or line {below + 1}: "
        f"give --skip {above} or --skip {below}"
    )
