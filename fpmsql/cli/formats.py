"""The text formats. Each is a SQL expression that turns a row into a line."""

from typing import NamedTuple, cast

from duckdb import DuckDBPyRelation
from duckdb.sqltypes import DuckDBPyType

from ..errors import MiningError
from ..quoting import literal

NESTED = ("list", "array", "struct", "tuple", "map")
FLOATS = ("float", "double")


class TextFormat(NamedTuple):
    line: str
    header: str | None = None
    opening: bytes = b""
    separator: str = "\n"
    closing: bytes = b""


def text_format(name: str, rows: DuckDBPyRelation, is_ordered: bool) -> TextFormat:
    """Columns are read by position, as a query may give two the same name."""
    cells = [(f"#{n}", kind) for n, kind in enumerate(rows.types, 1)]
    if name == "csv":
        return TextFormat(
            _joined([_csv_cell(*cell) for cell in cells]),
            header=_joined([f"__fpm_csv_text({literal(column)})" for column in rows.columns]),
        )
    if name in ("json", "jsonl"):
        members = (
            f"{literal(column)}, {_finite(*cell)}"
            for column, cell in zip(rows.columns, cells, strict=True)
        )
        line = f"json_object({', '.join(members)})::VARCHAR"
        return TextFormat(line, None, b"[", ",\n", b"]\n") if name == "json" else TextFormat(line)
    return TextFormat(_pattern_line(name, set(rows.columns), is_ordered))


def _joined(cells: list[str]) -> str:
    return "concat(" + ", ',', ".join(cells) + ")"


def _csv_cell(cell: str, kind: DuckDBPyType) -> str:
    if kind.id in NESTED:
        return f"__fpm_csv_quoted(to_json({_finite(cell, kind)})::VARCHAR)"
    if kind.id in (*FLOATS, "decimal") or kind.id.endswith(("int", "integer")):
        return cell
    return f"__fpm_csv_text({cell}::VARCHAR)"


def _finite(value: str, kind: DuckDBPyType) -> str:
    """JSON has no infinity and no NaN."""
    if kind.id in FLOATS:
        return f"CASE WHEN isfinite({value}) THEN {value} END"
    if kind.id == "list":
        element = _finite("x", cast(DuckDBPyType, kind.children[0][1]))
        return value if element == "x" else f"list_transform({value}, lambda x: {element})"
    return value


def _pattern_line(name: str, columns: set[str], is_ordered: bool) -> str:
    if "segment" in columns:
        raise MiningError(f"the {name} format has no place for segments: use csv or json")
    if name == "fimi" and columns >= {"items", "count"}:
        return "concat(__fpm_words(items, ' '), ' (', count, ')')"
    if name == "spmf" and columns >= {"items", "count"}:
        separator, end = (" -1 ", " -1") if is_ordered else (" ", "")
        return f"concat(__fpm_words(items, '{separator}'), '{end} #SUP: ', count)"
    if name == "spmf" and columns >= {"steps", "count"}:
        steps = "list_transform(steps, lambda step: __fpm_words(step, ' '))"
        return f"concat(array_to_string({steps}, ' -1 '), ' -1 #SUP: ', count)"
    if name == "spmf" and columns >= {"antecedent", "consequent", "count", "confidence"}:
        left = f"__fpm_words(antecedent, '{' -1 ' if is_ordered else ' '}')"
        right = "__fpm_words(consequent, ' ')"
        return f"concat({left}, ' ==> ', {right}, ' #SUP: ', count, ' #CONF: ', confidence)"
    raise MiningError(f"the {name} format cannot hold these columns: use csv or json")
