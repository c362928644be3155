"""Readings of text as numbers, from the strictest to the most lenient."""

from ..quoting import literal
from .values import Values, cast_if

FLOAT = r"[-+]?([0-9]+\.?|\.[0-9])[0-9]*([eE][-+]?[0-9]+)?"
CURRENCIES = "$€£¥"
MINUS = "\N{MINUS SIGN}"
SPACES = " \N{NARROW NO-BREAK SPACE}"


def as_integer(text: str) -> list[str]:
    """For identifiers: 7 is a number, but 007, +7 and 7.0 are not."""
    return [cast_if(text, "0|-?[1-9][0-9]*", "BIGINT")]


def as_written(text: str, sample: str) -> list[str]:
    """For a column that may hold anything: no two spellings become one number."""
    places = len(sample.partition(".")[2])
    fixed = cast_if(text, rf"(0|-?[1-9][0-9]*|-0)\.[0-9]{{{places}}}", f"DECIMAL(18, {places})")
    double = f"try_cast({text} AS DOUBLE)"
    return [
        *as_integer(text),
        *([fixed] if 0 < places < 10 else []),
        f"CASE WHEN {double}::VARCHAR = {text} THEN {double} END",  # 2.5 and 3.0
        rf"CASE WHEN regexp_replace({double}::VARCHAR, '\.0$', '') = {text} THEN {double} END",
        cast_if(text, "(0|-?[1-9][0-9]*|-0),[0-9]{2}", "DECIMAL(18, 2)", _with_point(text)),
        cast_if(text, "(?i)true|false", "BOOLEAN"),
    ]


def as_quantity(values: Values) -> list[str]:
    """For amounts and positions: any spelling that has one meaning, so not 1,234."""
    text = _plain(values)
    readings = [
        cast_if(text, "[-+]?[0-9]+", "BIGINT"),
        cast_if(text, _money(",", r"\."), "DECIMAL(18, 2)", f"replace({text}, ',', '')"),
        cast_if(text, _money(r"\.", ","), "DECIMAL(18, 2)", _with_point(text)),
    ]
    if not _may_be_thousands(values, text):
        readings.append(cast_if(text, FLOAT, "DOUBLE"))
    return readings


def _plain(values: Values) -> str:
    """The text without what a spreadsheet's formats add: spaces, a currency, (5) for -5."""
    text = values.column.sql
    if values.first(f"regexp_matches({text}, '[^0-9.,+-]')") is None:
        return text
    currency = "".join(sign for sign in CURRENCIES if sign in (values.sample or ""))
    bare = f"translate({text}, {literal(MINUS + SPACES + currency)}, '-')"
    return rf"regexp_replace({bare}, '^\((.*)\)$', '-\1')"


def _money(thousands: str, point: str) -> str:
    cents = f"{point}[0-9]{{1,2}}"
    return f"[-+]?([0-9]+({cents})?|[0-9]{{1,3}}({thousands}[0-9]{{3}})+{cents})"


def _may_be_thousands(values: Values, text: str) -> bool:
    """1.200 beside 900 may be twelve hundred, unless another value shows that it is not."""
    whole = f"regexp_full_match({text}, '-?[0-9]+')"
    grouped = rf"regexp_full_match({text}, '-?[1-9][0-9]?[0-9]?\.[0-9]{{3}}')"
    return bool(values.first(whole)) and values.first(f"NOT ({whole} OR {grouped})") is None


def _with_point(text: str) -> str:
    return f"translate({text}, ',.', '.')"
