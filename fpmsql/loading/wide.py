"""The onehot and attributes layouts: a row per basket, whose cells stand for items."""

from ..connection import read_sql
from ..errors import MiningError
from ..quoting import literal
from . import numbers
from .cells import Cells, Column
from .names import words
from .values import MISSING, Values
from .workspace import Workspace

ID_WORDS = ("id", "tid", "index", "transaction", "basket", "order", "invoice", "receipt")
PRESENT = ("1", "true", "t", "yes", "y", "x", "\N{CHECK MARK}", "\N{HEAVY CHECK MARK}")
ABSENT = ("0", "false", "f", "no", "n", *MISSING)


def select_onehot(work: Workspace, cells: Cells) -> str:
    id_column = cells.find(work.options.tid) or _evident_id(work, cells) or _later_id(work, cells)
    item = read_sql("load_mark").format(
        name=_name(cells, id_column),
        present=", ".join(map(literal, PRESENT)),
        absent=", ".join(map(literal, ABSENT)),
    )
    return _select(work, cells, id_column, item)


def select_attributes(work: Workspace, cells: Cells) -> str:
    id_column = cells.find(work.options.tid)
    if id_column is None and not cells.columns[0].name:
        id_column = _evident_id(work, cells)
    item = f"{_name(cells, id_column)} || '=' || nullif(value, '')"
    return _select(work, cells, id_column, item)


def _name(cells: Cells, id_column: Column | None) -> str:
    """The name of the column in which the cell at `place` lies."""
    names = (literal(column.label) for column in cells.columns if column != id_column)
    return f"[{', '.join(names)}][place]"


def _evident_id(work: Workspace, cells: Cells) -> Column | None:
    """The first column, if no value repeats and it is named as ids are, or numbers the rows."""
    first = cells.columns[0]
    is_unique, numbers_rows = _as_ids(work, cells, first)
    last_word = (words(first.name) or ["id"])[-1]  # pandas and R leave the name out
    if is_unique and (numbers_rows or last_word in ID_WORDS):
        work.notes.append(f"took the first column, {first.label!r}, for the baskets' ids")
        return first
    if last_word in ("id", "tid") and first.name:
        raise MiningError(f"column {first.name!r} looks like ids: give --tid, or rename it")
    return None


def _later_id(work: Workspace, cells: Cells) -> Column | None:
    """Further right only a name such as `order_id` will do, and values that are no marks."""
    for column in cells.columns[1:]:
        if (
            words(column.name)[-1:] in (["id"], ["tid"])
            and _as_ids(work, cells, column)[0]
            and work.value(f"SELECT count(*) > 2 FROM {cells.source}")  # 0 and 1 differ too
        ):
            work.notes.append(f"took the column {column.name!r} for the baskets' ids")
            return column
    return None


def _as_ids(work: Workspace, cells: Cells, column: Column) -> tuple[bool, bool]:
    """Whether the column's values all differ, and whether they number the rows."""
    query = read_sql("load_id_column").format(source=cells.source, column=column.sql)
    [(is_unique, numbers_rows)] = work.rows(query)
    return is_unique, numbers_rows


def _select(work: Workspace, cells: Cells, id_column: Column | None, item: str) -> str:
    """`item` makes an item, or NULL, of a cell's `value` and its `place` in the row."""
    columns = [column for column in cells.columns if column != id_column]
    if not columns:
        raise MiningError("the file has no column but its ids: check --delimiter and --layout")
    tid = "row_number() OVER ()" if id_column is None else id_column.sql
    if id_column is not None and id_column.type is None:
        tid = Values(work, cells.source, id_column).first_fit(numbers.as_integer(tid)) or tid
    baskets = read_sql("load_wide").format(
        source=cells.source,
        tid=tid,
        values=", ".join(f"{column.sql}::VARCHAR" for column in columns),
        item=item,
    )
    return read_sql("load_entries").format(baskets=baskets)
