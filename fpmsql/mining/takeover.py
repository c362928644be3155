"""Lets a caller use the SQL steps of a mining call, and then go on by other means.

A cluster does so at both ends: a worker keeps what the steps prepared from its bucket, and the
client has the searches run elsewhere.
"""

import contextlib
from collections.abc import Callable, Iterator, Mapping

import duckdb
import pyarrow as pa

from ..jobs import connection_of
from ..udfs.jit import Array
from .engine import LocalEngine

Pages = Iterator[pa.StructArray]
Miner = Callable[[LocalEngine, Mapping[str, Array], Array], Pages]  # engine, named items, labels

_miners: dict[str, Miner] = {}


@contextlib.contextmanager
def of(con: duckdb.DuckDBPyConnection, miner: Miner, catalog: str = "fpm") -> Iterator[None]:
    """Within the block, `miner` finishes this connection's mining calls."""
    [(caller,)] = con.execute(f"SELECT {catalog}._caller()").fetchall()
    _miners[connection_of(caller)] = miner
    try:
        yield
    finally:
        del _miners[connection_of(caller)]


def miner_for(caller: str) -> Miner | None:
    return _miners.get(connection_of(caller))
