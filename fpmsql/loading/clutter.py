"""Removes the rows below a header that are no data, and counts them."""

from ..connection import read_sql
from ..quoting import literal
from .cells import Cells, Column
from .head import VALUE
from .names import fold
from .text import Text
from .workspace import Workspace


def remove_clutter(work: Workspace, text: Text, cells: Cells, layout: str) -> None:
    """Delete the footer, repeated headers and blank rows."""
    rows, columns = cells.source, cells.columns
    end = _last_line(work, text, cells)
    unwanted = [f"line > {end}"]
    if not VALUE.fullmatch(columns[0].name):  # columns called 0 and 1 look like a row of data
        same = (f"lower(coalesce({c.sql}, '')) = lower({literal(c.name)})" for c in columns)
        unwanted.append(" AND ".join(same))
    if not (layout == "onehot" and _leaves_cells_blank(work, cells, end)):
        unwanted.append(_all_blank(columns))
    work.skipped_rows += work.value(f"DELETE FROM {rows} WHERE {' OR '.join(unwanted)}")


def _last_line(work: Workspace, text: Text, cells: Cells) -> int:
    first, *rest = cells.columns
    item = work.options.item
    starts_with_items = item is not None and fold(item) == fold(first.name)  # Total is a brand
    query = read_sql("load_footer").format(
        rows=cells.source,
        all_blank=_all_blank(cells.columns),
        rest_blank=_all_blank(rest),
        may_have_footer=bool(rest) and not starts_with_items,
    )
    [(line, footer)] = work.rows(query)
    if footer is not None:
        work.notes.append(f"left out the footer {footer!r} of {text.name}")
    return line


def _leaves_cells_blank(work: Workspace, cells: Cells, end: int) -> bool:
    """Whether a blank cell is how an item is absent, which makes a blank row an empty basket."""
    filled = f"list_count([{', '.join(column.sql for column in cells.columns)}])"
    is_patchy = f"{filled} BETWEEN 1 AND {len(cells.columns) - 1}"
    query = f"SELECT true FROM {cells.source} WHERE line <= {end} AND {is_patchy} LIMIT 1"
    return bool(work.value(query))


def _all_blank(columns: list[Column]) -> str:
    return f"(coalesce({', '.join(column.sql for column in columns) or 'NULL'}) IS NULL)"
