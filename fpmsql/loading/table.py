"""The table layout: every column is kept, with the most useful type that loses nothing."""

from ..errors import MiningError
from ..quoting import identifier
from . import dates, numbers
from .cells import Cells, Column
from .names import words
from .options import FileOptions
from .values import Values
from .workspace import Workspace

# 1.10 may be a price or a product code, and only the column's name can tell.
IDENTIFIER_WORDS = "id tid sid no nr num number code sku key ref item product article part version"
AMOUNT_WORDS = "price amount cost total revenue sales margin profit discount tax quantity qty"
DATE_WORDS = "date time datetime timestamp day"


def select_table(work: Workspace, cells: Cells) -> str:
    roles = _roles(cells, work.options)
    texts = {
        column: Values(work, cells.source, column, may_be_missing=roles[column] != "item")
        for column in cells.columns
        if column.type in (None, "VARCHAR")
    }
    readings = _by_date_format(texts, roles, work.options.date_format)
    for column, values in texts.items():
        if column not in readings and (reading := _reading(values, roles[column])):
            readings[column] = reading
    selected = (
        f"{readings.get(column, column.sql)} AS {identifier(column.label)}"
        for column in cells.columns
    )
    return f"SELECT {', '.join(selected)} FROM {cells.source}"


def _roles(cells: Cells, options: FileOptions) -> dict[Column, str]:
    roles = {column: _role_by_name(column.name) for column in cells.columns}
    for role, name in (("identifier", options.tid), ("item", options.item), ("pos", options.pos)):
        if column := cells.find(name):
            roles[column] = role
    return roles


def _role_by_name(name: str) -> str:
    parts = words(name)
    if parts and parts[-1] in IDENTIFIER_WORDS.split():
        return "identifier"
    if set(parts) & set(DATE_WORDS.split()):
        return "date"
    return "amount" if set(parts) & set(AMOUNT_WORDS.split()) else "other"


def _may_hold_dates(values: Values, role: str) -> bool:
    if values.sample is None or role in ("identifier", "item"):
        return False
    return role in ("pos", "date") or bool(dates.DATE_LIKE.fullmatch(values.sample))


def _by_date_format(
    texts: dict[Column, Values], roles: dict[Column, str], date_format: str | None
) -> dict[Column, str]:
    if date_format is None:
        return {}
    readings, problem = {}, "no column of text holds dates"
    for column, values in texts.items():
        if _may_hold_dates(values, roles[column]):
            reading = dates.by_format(values, date_format)
            if misfit := values.misfit(reading):
                problem = f"column {column.name!r} has {misfit!r}"
            else:
                readings[column] = dates.narrowed(values, reading)
    if not readings:
        raise MiningError(f"--date-format {date_format} does not fit: {problem}")
    return readings


def _reading(values: Values, role: str) -> str | None:
    """How to read a column of text, or None if it stays text."""
    if values.sample is None:
        return None
    text = values.column.sql
    if role == "pos":
        return _positions(values)
    if _may_hold_dates(values, role) and (reading := _dates(values)):
        return reading
    if values.column.type is not None:  # digits in a Parquet or JSON string are meant as text
        return None
    if role in ("identifier", "item"):
        return values.first_fit(numbers.as_integer(text))
    if role == "amount":
        return _amounts(values)
    return values.first_fit(numbers.as_written(text, values.sample))


def _positions(values: Values) -> str:
    if reading := dates.as_dates(values):
        return reading
    as_numbers = numbers.as_quantity(values)
    if reading := values.first_fit(as_numbers):
        return reading
    raise MiningError(
        f"--pos needs numbers or dates of one kind, but column {values.column.name!r} has "
        f"{values.odd_one(as_numbers + dates.readings(values))!r}: mend it, or give --date-format"
    )


def _dates(values: Values) -> str | None:
    try:
        reading = dates.as_dates(values)
    except dates.AmbiguousDates as problem:
        if values.work.options.item is None:
            raise
        # The user has named the columns to mine, and this is not one of them.
        values.work.notes.append(f"{problem}; it stays text")
        return None
    if reading is None and dates.DATE_LIKE.fullmatch(values.sample or ""):
        _note_text(values, dates.readings(values))
    return reading


def _amounts(values: Values) -> str | None:
    if values.first(f"regexp_matches({values.column.sql}, '^0[0-9]')"):
        return None  # a cost centre or a sales agent, 007
    readings = numbers.as_quantity(values)
    reading = values.first_fit(readings)
    if reading is None and values.first(f"coalesce({', '.join(readings)}) IS NOT NULL"):
        _note_text(values, readings)
    return reading


def _note_text(values: Values, readings: list[str]) -> None:
    name, value = values.column.name, values.odd_one(readings)
    values.work.notes.append(f"column {name!r} stays text, as it has {value!r}")
