"""The folder that the client and the workers share, and how a task works in it."""

import contextlib
import pickle
import tempfile
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

from ..connection import read_sql
from ..errors import MiningError
from ..scheduler import Runtime
from ..udfs.memory import Memory

LEAST_DUCKDB_BYTES = 96 << 20  # it reserves more for a join than it touches


class Stored(NamedTuple):
    """A value in a scratch file."""

    path: Path
    offset: int

    def load(self) -> Any:
        with self.path.open("rb") as file:
            file.seek(self.offset)
            return pickle.load(file)


@dataclass(frozen=True)
class Scratch:
    """Every file gets a new name, so a task whose worker died can simply run again."""

    folder: Path
    memory_limit: int  # of one task

    def check(self) -> None:
        """The client removes the folder when it is done, which ends the tasks that still run."""
        if not self.folder.exists():
            raise MiningError(
                f"a worker cannot see {self.folder}: set Dask's temporary-directory, on the "
                "client, to a folder that all machines share"
            )

    def new_path(self, kind: str) -> Path:
        self.check()
        return self.folder / f"{kind}-{uuid.uuid4().hex}"

    def runtime(self) -> Runtime:
        """One thread, as Dask runs a task on each of its own."""
        return Runtime(1, Memory(self.memory_limit), self.check)

    @contextlib.contextmanager
    def database(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """Without the fpm functions, which take longer to register than some tasks do to run."""
        self.check()
        with tempfile.TemporaryDirectory(dir=self.folder, ignore_cleanup_errors=True) as spill:
            limit = f"{max(self.memory_limit, LEAST_DUCKDB_BYTES)} bytes"
            config: dict[str, Any] = {"threads": 1, "memory_limit": limit, "temp_directory": spill}
            with duckdb.connect(config=config) as con:
                yield con.execute(read_sql("cluster_steps"))

    def save(self, kind: str, rows: duckdb.DuckDBPyRelation) -> str:
        path = str(self.new_path(kind))
        rows.write_parquet(path, row_group_size=1 << 15)
        return path

    def store(self, kind: str, values: Iterable[object]) -> list[Stored]:
        path, places = self.new_path(kind), []
        with path.open("wb") as file:
            for value in values:
                places.append(Stored(path, file.tell()))
                pickle.dump(value, file, pickle.HIGHEST_PROTOCOL)
        return places


def discard(values: Iterable[Stored]) -> None:
    """Remove the files that hold these values."""
    for path in {value.path for value in values}:
        path.unlink(missing_ok=True)


def take(values: list[Stored]) -> Iterator[Any]:
    yield from (value.load() for value in values)
    discard(values)
