"""A table's rows, before they are given types or turned into items."""

from dataclasses import dataclass

from .names import find_column


@dataclass(frozen=True)
class Column:
    name: str  # as the file has it, which may be blank or repeated
    sql: str  # c0, c1, ...
    type: str | None = None  # None in a text file

    @property
    def label(self) -> str:
        return self.name or f"column{self.sql[1:]}"


@dataclass(frozen=True)
class Cells:
    source: str  # what follows FROM
    columns: list[Column]

    def find(self, name: str | None) -> Column | None:
        if name is None:
            return None
        names = [column.name for column in self.columns]
        return self.columns[names.index(find_column(names, name))]
