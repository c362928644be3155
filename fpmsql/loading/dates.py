"""Readings of text as dates and timestamps."""

import re

import duckdb

from ..errors import MiningError
from ..quoting import literal
from .values import Values, cast_if

ISO = r"\d{4}[-/]\d\d?[-/]\d\d?([T ]\d\d?:\d\d(:\d\d(\.\d+)?)?)?"
ISO_WITH_ZONE = ISO + r" ?(Z|UTC|[-+]\d\d(:?\d\d)?)"
NUMERIC = r"^\d\d?([-/.])\d\d?[-/.](\d\d+)"
TIMES = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p", "T%H:%M:%S")
UNMISTAKABLE = (
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d-%b-%y", "%d-%b-%Y", "%d %b %Y", "%d %B %Y"),
    *("%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%B %d %Y"),
)
# 10-11-12 and 1.2.10 may as well be codes, so they need a column that is known to hold dates.
DATE_LIKE = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d"
    r"|\d\d?[- ][a-z]{3,9}[- ]\d\d(\d\d)?|[a-z]{3,9} \d\d?,? \d{4})([T, ].*)?",
    re.IGNORECASE,
)


class AmbiguousDates(MiningError):
    pass


def by_format(values: Values, date_format: str) -> str:
    """The reading by --date-format. A time of day may follow without being named."""
    has_time = re.search("%-?[HIXTc]", date_format)
    reading = _parsed(values.column.sql, [date_format] if has_time else _with_times(date_format))
    try:
        values.first(f"{reading} IS NOT NULL")
    except duckdb.InvalidInputException:
        raise MiningError(f"--date-format {date_format!r} is not a format like %d/%m/%Y") from None
    return reading


def as_dates(values: Values) -> str | None:
    """The one reading that fits all values. Day and month are never guessed."""
    reading = values.first_fit(_unmistakable(values)) or _settled_order(values)
    return reading and narrowed(values, reading)


def readings(values: Values) -> list[str]:
    return [*_unmistakable(values), *_orders(values).values()]


def narrowed(values: Values, reading: str) -> str:
    """A DATE, where no value has a time of day."""
    has_time = f"contains({values.column.sql}, ':') OR {reading} <> ({reading})::DATE"
    return reading if values.first(has_time) else f"({reading})::DATE"


def _unmistakable(values: Values) -> list[str]:
    text = values.column.sql
    return [
        cast_if(text, ISO, "TIMESTAMP"),
        cast_if(text, ISO_WITH_ZONE, "TIMESTAMPTZ"),
        _parsed(text, _with_times(*UNMISTAKABLE)),
    ]


def _orders(values: Values) -> dict[str, str]:
    """The possible readings of dates such as 01/02/2026, by their formats."""
    text = values.column.sql
    sample = values.first(f"regexp_matches({text}, {literal(NUMERIC)})")
    if sample is None:
        return {}
    [(mark, year)] = re.findall(NUMERIC, sample)
    orders = ["%d/%m/%Y"] if mark == "." else ["%d/%m/%Y", "%m/%d/%Y"]  # dots put the day first
    if len(year) == 2:
        orders = [order.lower() for order in orders] + ["%y/%m/%d"] * (mark == "-")
    orders = [order.replace("/", mark) for order in orders]
    if values.work.options.date_format is not None:
        orders = [values.work.options.date_format]  # the user's word is not overruled
    return {order: by_format(values, order) for order in orders}


def _settled_order(values: Values) -> str | None:
    fitting = {
        order: reading for order, reading in _orders(values).items() if not values.misfit(reading)
    }
    if not fitting:
        return None
    first, *others = fitting.values()
    if others and (value := values.first(" OR ".join(f"{first} <> {other}" for other in others))):
        choices = " or ".join(f"--date-format {order}" for order in fitting)
        raise AmbiguousDates(
            f"day and month cannot be told apart in column {values.column.name!r}, as in "
            f"{value!r}: give {choices}"
        )
    return first


def _with_times(*dates: str) -> list[str]:
    return [date + time for date in dates for time in TIMES]


def _parsed(text: str, formats: list[str]) -> str:
    """The reading by any of the formats, or as ISO, which a spreadsheet mixes in."""
    parsed = f"try_strptime({text}, [{', '.join(map(literal, formats))}])"
    # %Y would take 26 for the year 26.
    plausible = f"list_filter([{parsed}], lambda time: year(time) >= 1000)[1]"
    return f"coalesce({plausible}, {cast_if(text, ISO, 'TIMESTAMP')})"
