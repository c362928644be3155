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
            f"{literal(column)}, {_for_json(*cell)}"
            for column, cell in zip(rows.columns, cells, strict=True)
        )
        line = f"json_object({', '.join(members)})::VARCHAR"
        return TextFormat(line, None, b"[", ",\n", b"]\n") if name == "json" else TextFormat(line)
    return TextFormat(
        _pattern_line(name, dict(zip(rows.columns, rows.types, strict=True)), is_ordered)
    )


def _joined(cells: list[str]) -> str:
    return "concat(" + ", ',', ".join(cells) + ")"


def _csv_cell(cell: str, kind: DuckDBPyType) -> str:
    if kind.id in NESTED:
        return _csv_json(cell, kind)
    if kind.id == "double":
        return f"__fpm_double({cell})"
    if kind.id in (*FLOATS, "decimal") or _is_integer(kind):
        return cell
    return f"__fpm_csv_text({cell}::VARCHAR)"


def _csv_json(cell: str, kind: DuckDBPyType) -> str:
    json = f"to_json({_for_json(cell, kind)})::VARCHAR"
    if kind.id == "list" and _is_integer(_element(kind)):
        return f"__fpm_csv_list({json}, len({cell}) > 1)"
    if kind.id == "list" and str(_element(kind)) == "VARCHAR":
        doubled = f"""replace({json}, '"', '""')"""
        return f"__fpm_csv_list({doubled}, len({cell}) > 1 OR {cell}[1] IS NOT NULL)"
    return f"__fpm_csv_quoted({json})"


def _for_json(value: str, kind: DuckDBPyType) -> str:
    """JSON has no infinity and no NaN.

    Lists of integers are copied too. Those of a miner lie in one long page, all of which to_json
    would convert again for each few rows.
    """
    if kind.id in FLOATS:
        return f"CASE WHEN isfinite({value}) THEN {value} END"
    if kind.id == "list":
        element = _for_json("x", _element(kind))
        if element != "x" or _is_integer(_element(kind)):
            return f"list_transform({value}, lambda x: {element})"
    return value


def _pattern_line(name: str, types: dict[str, DuckDBPyType], is_ordered: bool) -> str:
    columns = types.keys()
    between = " -1 " if is_ordered else " "

    def words(column: str, separator: str = " ") -> str:
        return _words(column, types[column], separator)

    if "segment" in columns:
        raise MiningError(f"the {name} format has no place for segments: use csv or json")
    if name == "fimi" and columns >= {"items", "count"}:
        return f"concat({words('items')}, ' (', count, ')')"
    if name == "spmf" and columns >= {"items", "count"}:
        return f"concat({words('items', between)}, '{between}#SUP: ', count)"
    if name == "spmf" and columns >= {"steps", "count"} and types["steps"].id == "list":
        step = _words("step", _element(types["steps"]), " ")
        steps = f"list_transform(steps, lambda step: {step})"
        return f"concat(array_to_string({steps}, ' -1 '), ' -1 #SUP: ', count)"
    if name == "spmf" and columns >= {"antecedent", "consequent", "count", "confidence"}:
        left, right = words("antecedent", between), words("consequent")
        return f"concat({left}, ' ==> ', {right}, ' #SUP: ', count, ' #CONF: ', confidence)"
    raise MiningError(f"the {name} format cannot hold these columns: use csv or json")


def _words(items: str, kind: DuckDBPyType, separator: str) -> str:
    are_integers = kind.id == "list" and _is_integer(_element(kind))
    return f"{'__fpm_integer_words' if are_integers else '__fpm_words'}({items}, '{separator}')"


def _element(kind: DuckDBPyType) -> DuckDBPyType:
    return cast(DuckDBPyType, kind.children[0][1])


def _is_integer(kind: DuckDBPyType) -> bool:
    return kind.id.endswith(("int", "integer"))
