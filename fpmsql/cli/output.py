"""Sends rows to a terminal, a pipe or a file."""

import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple

import duckdb
import pyarrow as pa

from ..connection import read_sql
from ..errors import MiningError
from ..quoting import identifier, literal
from .atomic import whole_file
from .database import Given
from .formats import TextFormat, text_format
from .messages import counted, note, printable
from .options import FORMATS
from .terminal import progress, show_table

SUFFIXES = {f".{name}": name for name in FORMATS[1:]} | {".ndjson": "jsonl", ".dat": "fimi"}
DEFAULT_ROWS = 20
BATCH_ROWS = 50_000
# Control characters but tab and line ends, in UTF-8.
CONTROL_BYTES = bytes({*range(0x20), 0x7F} - {*b"\t\r\n"})
CONTROL = re.compile(b"[%b]|\xc2[\x80-\x9f]" % CONTROL_BYTES)


class View(NamedTuple):
    """How to present a result."""

    order: str | None = None  # puts the top rows first
    minor_columns: tuple[str, ...] = ()  # a table leaves these out
    is_ordered: bool = False  # whether lists of items are sequences


@dataclass(frozen=True)
class Output:
    format: str
    path: str | None = None
    max_rows: int = DEFAULT_ROWS

    @classmethod
    def chosen(cls, given: Given) -> "Output":
        name, path, max_rows = given["format"], given["output"], given["max_rows"]
        if path is None:
            name = name or ("table" if sys.stdout.isatty() else "csv")
        elif not (name := name or SUFFIXES.get(Path(path).suffix.lower())):
            endings = ", ".join(SUFFIXES)
            raise MiningError(f"give --format, or an --output that ends in one of {endings}")
        if name == "parquet" and path is None:
            raise MiningError("--format parquet needs --output FILE")
        if name == "table" and path is not None:
            raise MiningError("--format table is for reading on screen: leave out --output")
        if name != "table" and max_rows:
            raise MiningError(f"--max-rows is for --format table: {name} always gets every row")
        return cls(name, path, max_rows or DEFAULT_ROWS)

    def write(
        self, con: duckdb.DuckDBPyConnection, rows: duckdb.DuckDBPyRelation, view: View
    ) -> int:
        """Write the rows, reading them once, and return how many there were."""
        if self.format == "table":
            return _write_table(rows, view, self.max_rows)
        if self.path is None:
            with nullcontext() if sys.stdout.isatty() else progress("Working"):
                return self._write_text(con, rows, view, sys.stdout.buffer)
        with whole_file(self.path) as draft, progress("Working"):
            if self.format == "parquet":
                count = _write_parquet(rows, draft)
            else:
                with draft.open("wb") as file:
                    count = self._write_text(con, rows, view, file)
        note(f"Wrote {counted(count, 'row')} to {self.path}.")
        return count

    def _write_text(
        self,
        con: duckdb.DuckDBPyConnection,
        rows: duckdb.DuckDBPyRelation,
        view: View,
        file: BinaryIO,
    ) -> int:
        form = text_format(self.format, rows, view.is_ordered)
        con.execute(read_sql("cli_formats"))
        start = form.opening
        if form.header:
            start += con.execute(f"SELECT {form.header} || chr(10)").fetchall()[0][0].encode()
        count = 0
        # The start waits for the first rows, so that a call that is refused writes nothing.
        for size, text in _batches(rows, form):
            file.write(_without_controls(start + text))
            file.flush()
            start, count = form.separator.encode(), count + size
        file.write((b"\n" if count else _without_controls(start)) + form.closing)
        file.flush()
        return count


def _write_table(rows: duckdb.DuckDBPyRelation, view: View, max_rows: int) -> int:
    with progress("Working"):
        rows = rows.materialize()
    total = len(rows)
    top = (rows.order(view.order) if view.order else rows).limit(max_rows)
    if minor := [name for name in view.minor_columns if name in rows.columns]:
        top = top.project(f"* EXCLUDE ({', '.join(map(identifier, minor))})")
    show_table(top, total)
    return total


def _write_parquet(rows: duckdb.DuckDBPyRelation, path: Path) -> int:
    from pyarrow import parquet

    rows.to_parquet(str(path))
    return parquet.read_metadata(path).num_rows


def _batches(rows: duckdb.DuckDBPyRelation, form: TextFormat) -> Iterator[tuple[int, bytes]]:
    """Runs of lines with separators between them. Arrow holds a column's text end to end."""
    lines = rows.project(f"concat({form.line}, {literal(form.separator)})")
    for batch in lines.to_arrow_reader(BATCH_ROWS):
        column = batch.column(0)
        _, offsets, text = column.buffers()
        bounds = memoryview(offsets).cast("q" if column.type == pa.large_string() else "i")
        start, end = bounds[column.offset], bounds[column.offset + len(column)]
        yield len(column), text[start : end - len(form.separator)].to_pybytes()


def _without_controls(text: bytes) -> bytes:
    """Any output may end up on a terminal. In JSON these escapes mean the same value."""
    if b"\xc2" not in text and len(text.translate(None, CONTROL_BYTES)) == len(text):
        return text  # far quicker than the search
    return CONTROL.sub(lambda found: printable(found[0].decode()).encode(), text)
