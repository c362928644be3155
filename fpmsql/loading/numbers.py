"""Readings of text as numbers, from the strictest to the most lenient."""

from .values import cast_if

WHOLE = "0|-?[1-9][0-9]*"


def as_integer(text: str) -> list[str]:
    """For identifiers: 7 is a number, but 007, +7 and 7.0 are not."""
    return [cast_if(text, WHOLE, "BIGINT")]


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


def as_quantity(text: str) -> list[str]:
    """For amounts and positions: any spelling that has one meaning, so not 1,234."""
    return [
        cast_if(text, "[-+]?[0-9]+", "BIGINT"),
        cast_if(text, r"[-+]?[0-9]+(\.[0-9]{1,2})?", "DECIMAL(18, 2)"),
        cast_if(text, r"[-+]?([0-9]+\.?|\.[0-9])[0-9]*([eE][-+]?[0-9]+)?", "DOUBLE"),
        cast_if(
            text,
            r"[-+]?([0-9]+(\.[0-9]{1,2})?|[0-9]{1,3}(,[0-9]{3})+\.[0-9]{1,2})",
            "DECIMAL(18, 2)",
            f"replace({text}, ',', '')",
        ),
        cast_if(
            text,
            r"[-+]?([0-9]+(,[0-9]{1,2})?|[0-9]{1,3}(\.[0-9]{3})+,[0-9]{1,2})",
            "DECIMAL(18, 2)",
            _with_point(text),
        ),
    ]


def _with_point(text: str) -> str:
    return f"translate({text}, ',.', '.')"
