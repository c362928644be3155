"""Reads a table of patterns. Only summaries and leading rows ever leave DuckDB."""

import re
from typing import Any, NamedTuple

import duckdb

from ..connection import read_sql
from ..errors import MiningError
from ..quoting import identifier
from .kinds import BASKET_SEQUENCES, ITEMSETS, ORDERED, RULES, Kind

NUMBERS = r"U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL\(.*\)"

# Items that come together, one group after another. An itemset is a single step.
Steps = tuple[tuple[str, ...], ...]


class Segment(NamedTuple):
    name: str | None
    patterns: int
    total: int
    longest: int


class Pattern(NamedTuple):
    sides: tuple[Steps, ...]
    values: dict[str, Any]  # by column
    interest: float  # a rule's leverage, or else the count

    @property
    def steps(self) -> Steps:
        return sum(self.sides, ())

    @property
    def items(self) -> tuple[str, ...]:
        return sum(self.steps, ())


class PatternTable:
    def __init__(self, con: duckdb.DuckDBPyConnection, name: str, function: str | None) -> None:
        """`function` is the one that made the table, if that is known."""
        self._con = con
        self.name = name
        self._types = self._describe()
        self.is_segmented = "segment" in self._types
        self.kind = self._kind_by_columns()
        if self.kind in ORDERED and ("sequence" in function if function else self._shows_order()):
            self.kind = ORDERED[self.kind]

    @property
    def value_columns(self) -> list[str]:
        """The main measures, and then every other column that does not hold the pattern."""
        placed = {"segment", *self.kind.sides, *self.kind.measures}
        return [*self.kind.measures, *(name for name in self._types if name not in placed)]

    def is_number(self, column: str) -> bool:
        return re.fullmatch(NUMBERS, self._types[column]) is not None

    def segments(self) -> list[Segment]:
        return [Segment(*row) for row in self._query(read_sql("report_summary"))]

    def leaders(
        self, segment: Segment, measure: str, rows: int, min_size: int = 1
    ) -> list[Pattern]:
        """The segment's first rows by `measure`, a column of report_patterns.sql."""
        sides, names = self.kind.sides, self.value_columns
        interest = "leverage" if self.kind.is_rule else "count"
        columns = [interest, *map(self._side_as_steps, sides), *map(self._plain_value, names)]
        query = read_sql("report_leaders").format(
            columns=", ".join(columns), measure=measure, needed=" + ".join(self.kind.measures)
        )
        return [
            Pattern(
                tuple(map(_steps, row[: len(sides)])),
                dict(zip(names, row[len(sides) :], strict=True)),
                score,
            )
            for score, *row in self._query(
                query, segment=segment.name, rows=rows, min_size=min_size
            )
        ]

    def _describe(self) -> dict[str, str]:
        try:
            columns = self._con.execute(f"DESCRIBE FROM {identifier(self.name)}").fetchall()
        except duckdb.CatalogException:
            raise MiningError(f"there is no table called {self.name}") from None
        return {name.lower(): column_type for name, column_type, *_ in columns}

    def _kind_by_columns(self) -> Kind:
        for kind in (RULES, BASKET_SEQUENCES, ITEMSETS):
            suffix = "[][]" if kind is BASKET_SEQUENCES else "[]"
            if all(self._types.get(side, "").endswith(suffix) for side in kind.sides):
                lacking = [
                    m for m in kind.measures if m not in self._types or not self.is_number(m)
                ]
                if lacking:
                    raise MiningError(
                        f"a report needs numbers in {', '.join(lacking)}, which {self.name} lacks"
                    )
                return kind
        raise MiningError(
            f"{self.name} is not a table of patterns: it needs lists in items, in steps, or in "
            f"antecedent and consequent, and its columns are {', '.join(self._types)}"
        )

    def _shows_order(self) -> bool:
        query = read_sql("report_order").format(side=f"original.{self.kind.sides[0]}")
        return self._query(query) == [(True,)]

    def _side_as_steps(self, side: str) -> str:
        if self.kind is BASKET_SEQUENCES:
            return f"original.{side}::VARCHAR[][]"
        if self.kind.is_ordered:
            return f"[[item] FOR item IN original.{side}::VARCHAR[]]"
        return f"[original.{side}::VARCHAR[]]"

    def _plain_value(self, column: str) -> str:
        return f"original.{identifier(column)}::{'DOUBLE' if self.is_number(column) else 'VARCHAR'}"

    def _query(self, query: str, **arguments: Any) -> list[tuple[Any, ...]]:
        pattern = " || ".join(self.kind.sides)
        head = read_sql("report_patterns").format(
            table=identifier(self.name),
            segment="segment" if self.is_segmented else "NULL::VARCHAR",
            pattern=pattern,
            confidence="confidence" if self.kind.is_rule else "NULL",
            lift="lift" if self.kind.is_rule else "NULL",
        )
        return self._con.execute(head + query, arguments).fetchall()


def _steps(lists: list[list[str | None] | None]) -> Steps:
    """NULL is never an item."""
    steps = (tuple(item for item in step or () if item is not None) for step in lists)
    return tuple(filter(None, steps))
