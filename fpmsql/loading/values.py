"""Tries out readings of a text column.

A reading is a SQL expression that gives a value of the new type, or NULL if it cannot.
"""

from dataclasses import dataclass
from functools import cached_property

from ..quoting import literal
from .cells import Column
from .workspace import Workspace

# How R, pandas, databases and spreadsheets write a missing value, in lower case.
MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "none", r"\n", "?", "-")


def is_missing(text: str) -> str:
    return f"lower(coalesce({text}, '')) IN ({', '.join(map(literal, MISSING))})"


def cast_if(text: str, pattern: str, type: str, digits: str | None = None) -> str:
    """The reading of values that match `pattern`. DuckDB's casts alone take far too much."""
    matches = f"regexp_full_match({text}, {literal(pattern)})"
    return f"CASE WHEN {matches} THEN try_cast({digits or text} AS {type}) END"


def trimmed(text: str) -> str:
    """Without the spaces around it. Few values have any, and trim() is slow."""
    edges = " OR ".join(f"{end}({text}, '{c}')" for end in ("prefix", "suffix") for c in " \t")
    return f"CASE WHEN {edges} THEN trim({text}, ' \t') ELSE {text} END"


@dataclass(frozen=True)
class Values:
    work: Workspace
    source: str
    column: Column
    may_be_missing: bool = True  # whether NA and the like stand for NULL

    @cached_property
    def sample(self) -> str | None:
        return self.first("true")

    def first(self, condition: str) -> str | None:
        """The first value that meets the condition. The scan ends there, so misfits are cheap."""
        text = self.column.sql
        missing = is_missing(text) if self.may_be_missing else f"{text} IS NULL"
        where = f"CASE WHEN {condition} THEN NOT {missing} END"
        return self.work.value(f"SELECT {text} FROM {self.source} WHERE {where} LIMIT 1")

    def misfit(self, reading: str) -> str | None:
        return self.first(f"({reading}) IS NULL")

    def first_fit(self, readings: list[str]) -> str | None:
        return next((reading for reading in readings if self.misfit(reading) is None), None)

    def odd_one(self, readings: list[str]) -> str | None:
        """The first value that does not fit the reading which most values fit."""
        counts = ", ".join(f"count({reading})" for reading in readings)
        [fitting] = self.work.rows(f"SELECT {counts} FROM {self.source}")
        return self.misfit(readings[fitting.index(max(fitting))])
