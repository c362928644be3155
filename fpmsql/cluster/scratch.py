"""The folder that the client and the workers share, and how a task works in it."""

import contextlib
import tempfile
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import duckdb
import numpy as np

from ..connection import connect, read_sql
from ..errors import MiningError
from ..udfs.patterns import Patterns


@dataclass(frozen=True)
class Scratch:
    folder: Path
    memory_limit: int  # of one task's DuckDB, and again of its kernels

    def files(self, stage: str) -> str:
        return str(self.folder / f"{stage}-*.parquet")

    @contextlib.contextmanager
    def database(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """One thread, as Dask runs a task on each of its own."""
        if not self.folder.exists():
            raise MiningError(
                f"a worker cannot see {self.folder}: set Dask's temporary-directory, on the "
                "client, to a folder that all machines share"
            )
        with tempfile.TemporaryDirectory(dir=self.folder) as spill:
            limit = f"{self.memory_limit} bytes"
            config = {"threads": 1, "memory_limit": limit, "temp_directory": spill}
            with connect(config=config | {"preserve_insertion_order": False}) as con:
                yield con.execute(read_sql("cluster_steps"))

    @contextlib.contextmanager
    def writing(self, name: str) -> Iterator[Path]:
        """A file appears whole, so a task whose worker died can simply run again."""
        draft = self.folder / f"draft-{uuid.uuid4().hex}"
        yield draft
        draft.replace(self.folder / name)

    def save(self, rows: duckdb.DuckDBPyRelation, stage: str, number: int) -> Path:
        """Small row groups let a reader skip to its own bucket or shard."""
        name = f"{stage}-{number}.parquet"
        with self.writing(name) as draft:
            rows.write_parquet(str(draft), row_group_size=1 << 15)
        return self.folder / name

    def save_pages(self, pages: Iterable[Patterns]) -> Path:
        name = f"patterns-{uuid.uuid4().hex}"
        with self.writing(name) as draft, draft.open("wb") as file:
            for page in pages:
                for array in page:
                    np.save(file, array)
        return self.folder / name


def take_pages(path: Path) -> Iterator[Patterns]:
    with path.open("rb") as file:
        while file.peek(1):
            yield Patterns(*(np.load(file) for _ in Patterns._fields))
    path.unlink()
