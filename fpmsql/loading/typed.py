"""Reads Parquet and JSON, whose values come with types."""

import re
from pathlib import Path

import duckdb

from ..errors import MiningError, one_line
from ..quoting import literal
from .cells import Cells, Column
from .files import file_list
from .names import fold
from .text import copy_text
from .workspace import Workspace

# What DuckDB makes of JSON strings and of mixed values. It would guess at day and month, and
# keep the quotes of a JSON value, so these are read as text.
GUESSED = re.compile(r"^(JSON|UUID|DATE|TIME[A-Z_ ]*)(?=(\[\])*$)")


def read_parquet(work: Workspace, files: list[Path]) -> Cells:
    # Folders such as year=2026 are columns of a data set, but not of a single file.
    partitions = "" if len(files) > 1 else ", hive_partitioning = false"
    reader = f"read_parquet({file_list(files)}, union_by_name = true{partitions})"
    return _cells(reader, column_types(work, reader))


def read_json(work: Workspace, files: list[Path]) -> Cells:
    texts = [copy_text(work, file) for file in files]
    source = f"{file_list([text.path for text in texts])}, hive_partitioning = false"
    try:
        found = column_types(work, f"read_json({source}, sample_size = -1, union_by_name = true)")
        types = {name: _json_type(work, name, type) for name, type in found.items()}
        columns = ", ".join(f"{literal(name)}: {literal(type)}" for name, type in types.items())
        table = work.new_table(f"FROM read_json({source}, columns = {{{columns}}})")
    except (duckdb.InvalidInputException, duckdb.BinderException) as error:
        problem = one_line(error).strip()
        for text in texts:
            problem = problem.replace(str(text.path), text.name)
        raise MiningError(f"cannot read as JSON: {problem}") from None
    return _cells(table, types)


def _json_type(work: Workspace, name: str, type: str) -> str:
    ids = (work.options.tid, work.options.item)
    if type == "DOUBLE" and fold(name) in map(fold, filter(None, ids)):
        return "VARCHAR"  # ids too long for an integer would be rounded together
    return GUESSED.sub("VARCHAR", type)


def column_types(work: Workspace, source: str) -> dict[str, str]:
    return {name: type for name, type, *_ in work.rows(f"DESCRIBE FROM {source}")}


def _cells(source: str, types: dict[str, str]) -> Cells:
    columns = [Column(name, f"c{i}", type) for i, (name, type) in enumerate(types.items())]
    return Cells(f"{source} AS cells({', '.join(column.sql for column in columns)})", columns)
