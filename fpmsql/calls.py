"""A call to an `fpm` function, as data. The command line and the Python API both build these."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from decimal import Decimal
from numbers import Integral, Real

import duckdb

from .arguments import ITEM_OPTIONS, SIGNATURES, GapOptions
from .errors import MiningError, one_line
from .quoting import identifier, literal

TableName = Sequence[str]  # its parts: (table,) or (schema, table)


@dataclass(frozen=True)
class Call:
    """Nothing in a call reaches SQL unquoted but `where`, which must parse as one expression."""

    function: str
    table: TableName
    columns: Mapping[str, Sequence[str]]  # by role; several columns form one key
    options: Mapping[str, object] = field(default_factory=dict)
    where: str | None = None
    rules: TableName | None = None  # for recommend

    def __post_init__(self) -> None:
        if self.function not in SIGNATURES:
            raise MiningError(f"there is no function called {self.function!r}")
        required, optional, options = SIGNATURES[self.function]
        if missing := [role for role in required if not self.columns.get(role)]:
            raise MiningError(f"{self.function} needs a column for {missing[0]}")
        if strays := (self.columns.keys() - {*required, *optional}) | (
            self.options.keys() - options
        ):
            takes = ", ".join(sorted(options)) or "none"
            raise MiningError(f"{self.function} has no option {min(strays)}: it takes {takes}")

    def run(self, con: duckdb.DuckDBPyConnection, catalog: str = "fpm") -> duckdb.DuckDBPyRelation:
        """The call's rows, which are mined as they are read."""
        return con.sql(self.sql(catalog))

    def sql(self, catalog: str = "fpm") -> str:
        function, positional = self.function, SIGNATURES[self.function].columns
        if "segment" in self.columns and function != "recommend":
            function, positional = f"{function}_by", ("segment", *positional)
        tables = [] if self.rules is None else [literal(qualified(self.rules))]
        tables.append(literal(qualified(self.table)) if self.where is None else "chosen_rows")
        arguments = [
            ", ".join([*tables, *map(self.expression, positional)]),
            *(f"{r} := {self.expression(r)}" for r in self.columns if r not in positional),
            *(f"{name} := {_option(name, value)}" for name, value in self.options.items()),
        ]
        opening = "" if self.where is None else f"WITH chosen_rows AS ({self.source()})\n"
        return f"{opening}FROM {catalog}.{function}(\n    " + ",\n    ".join(arguments) + "\n)"

    def source(self) -> str:
        """A query for the rows that are mined."""
        condition = "" if self.where is None else f" WHERE ({_one_expression(self.where)})"
        return f"FROM {qualified(self.table)}{condition}"

    def expression(self, role: str) -> str:
        names = [identifier(name) for name in self.columns[role]]
        return names[0] if len(names) == 1 else f"struct_pack({', '.join(names)})"


def qualified(table: TableName) -> str:
    return ".".join(map(identifier, table))


def view_parquet(con: duckdb.DuckDBPyConnection, path: str) -> TableName:
    """A temporary view of the files that a cluster is to read. It tells their columns."""
    try:
        con.execute(f"CREATE TEMP VIEW data AS FROM read_parquet({literal(path)})")
    except duckdb.Error as error:
        raise MiningError(f"a cluster reads Parquet files: {one_line(error)}") from None
    return ["data"]


def _one_expression(text: str) -> str:
    try:
        return str(duckdb.SQLExpression(text))
    except duckdb.Error as error:
        raise MiningError(f"the filter {text!r} is not one SQL condition: {error}") from None


def _option(name: str, value: object) -> str:
    if value is None:
        return "NULL"
    if name in ITEM_OPTIONS:  # the functions cast text to the type of the items
        if isinstance(value, str) or not isinstance(value, Iterable):
            return literal(str(value))
        return f"[{', '.join(_option(name, item) for item in value)}]"
    if name in GapOptions.__optional_keys__ and isinstance(value, str):
        return _gap(value)
    return _constant(name, value)


def _gap(text: str) -> str:
    """SQL would read INTERVAL '7' as seconds, but a bare number is in the units of pos."""
    try:
        number = float(text)
    except ValueError:
        return f"INTERVAL {literal(text)}"
    return _constant("a gap", int(text) if text.isdecimal() else number)


def _constant(name: str, value: object) -> str:
    match value:
        case bool():
            return str(value).lower()
        case Integral():
            return str(int(value))
        case Real() | Decimal():
            return repr(float(value)) if math.isfinite(value) else f"'{float(value)}'::DOUBLE"
        case timedelta():
            time = f"{value.seconds} seconds {value.microseconds} microseconds"
            return f"INTERVAL '{value.days} days {time}'"
        case str():
            return literal(value)
    raise MiningError(f"{name} cannot be {value!r}")
