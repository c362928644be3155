"""The temporary files and tables of one load, and what it has to tell the user."""

import contextlib
import uuid
from functools import cached_property
from pathlib import Path
from typing import Any

import duckdb

from ..temporary import temporary_folder
from .options import FileOptions


class Workspace(contextlib.ExitStack):
    def __init__(self, con: duckdb.DuckDBPyConnection, options: FileOptions) -> None:
        super().__init__()
        self.con = con
        self.options = options
        self.skipped_rows = 0
        self.notes: list[str] = []

    def rows(self, query: str) -> list[tuple[Any, ...]]:
        return self.con.execute(query).fetchall()

    def value(self, query: str) -> Any:
        """The first value of a query's result, or None if it has no rows."""
        rows = self.rows(query)
        return rows[0][0] if rows else None

    def new_file(self) -> Path:
        return self._folder / uuid.uuid4().hex

    @cached_property
    def _folder(self) -> Path:
        return self.enter_context(temporary_folder())

    def new_table(self, query: str) -> str:
        """Keep a query's rows in a temporary table, and return its name."""
        name = f"temp.main.__fpm_load_{uuid.uuid4().hex}"
        self.callback(self._drop, name)
        self.con.execute(f"CREATE TEMP TABLE {name} AS {query}")
        return name

    def _drop(self, name: str) -> None:
        # This fails only after an error that undoes the table anyway, and must not hide it.
        with contextlib.suppress(duckdb.Error):
            self.con.execute(f"DROP TABLE IF EXISTS {name}")
