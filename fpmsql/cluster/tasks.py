"""What a worker does. Each task reads files and writes one, so it can be repeated."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

import duckdb
import numpy as np

from ..calls import Call
from ..errors import MiningError
from ..mining import takeover
from ..mining.engine import LocalEngine
from ..mining.query import Query
from ..mining.top_k import lead
from ..quoting import literal
from ..udfs.goal import Exploded
from ..udfs.jit import Array
from ..udfs.patterns import Patterns
from .scratch import Scratch

Result = TypeVar("Result")
COLUMNS = {"tid": ["basket"], "item": ["code"], "pos": ["pos"], "weight": ["weight"]}


class Partition(NamedTuple):
    file: str
    first_row: int
    stop_row: int


def partition(scratch: Scratch, number: int, rows: Partition, call: Call, buckets: int) -> None:
    """`call` names the columns and the filter, and its table is `part`."""
    file, first_row, stop_row = rows
    columns = [call.expression(role) if role in call.columns else "1" for role in COLUMNS]
    with scratch.database() as con:
        con.execute(f"CREATE VIEW part AS FROM file_rows({literal(file)}, {first_row}, {stop_row})")
        chosen = f"WITH chosen AS ({call.source()})"
        query = f"{chosen} FROM by_bucket(chosen, {', '.join(columns)}, {buckets})"
        scratch.save(con.sql(query), "rows", number)


def count(scratch: Scratch, bucket: int) -> None:
    with scratch.database() as con:
        tallies = con.sql(f"FROM tallies({literal(scratch.files('rows'))}, {bucket})")
        scratch.save(tallies, "tallies", bucket)


def shard(scratch: Scratch, bucket: int, whole: bool, keeps_steps: bool) -> Counter[int]:
    """Copy a bucket's baskets to their shards, and return how many rows each got."""
    with scratch.database() as con:
        _code_bucket(con, scratch, bucket)
        saved = scratch.save(
            con.sql(f"FROM by_shard(coded, {whole}, {keeps_steps})"), "shards", bucket
        )
        return Counter(dict(con.read_parquet(str(saved)).aggregate("shard, count(*)").fetchall()))


def search(scratch: Scratch, number: int, call: Call, query: Query, depth_first: bool) -> Path:
    """The file of the patterns that one shard owns."""

    def save(engine: LocalEngine) -> Path:
        found = engine.depth_first(query) if depth_first else engine.search(query)
        pages = _owned(scratch, engine, query, found)
        is_racing = depth_first and query.race is not None
        return scratch.save_pages(
            [lead(pages, query, engine.runtime.memory)] if is_racing else pages
        )

    with scratch.database() as con:
        con.execute(
            f"CREATE VIEW coded AS FROM shard_rows({literal(scratch.files('shards'))}, {number})"
        )
        return _with_engine(con, call, save) or scratch.save_pages([])


def recount(scratch: Scratch, bucket: int, call: Call, itemsets: Patterns) -> Array:
    with scratch.database() as con:
        _code_bucket(con, scratch, bucket)
        counts = _with_engine(con, call, lambda engine: engine.count(itemsets))
        return np.zeros_like(itemsets.counts) if counts is None else counts


def _code_bucket(con: duckdb.DuckDBPyConnection, scratch: Scratch, bucket: int) -> None:
    rows, plan = literal(scratch.files("rows")), literal(scratch.files("plan"))
    con.execute(f"CREATE TABLE coded AS FROM coded_rows({rows}, {bucket}, {plan})")


def _with_engine(
    con: duckdb.DuckDBPyConnection, call: Call, work: Callable[[LocalEngine], Result]
) -> Result | None:
    """Run the call's SQL steps on the table `coded`, and hand what they prepare to `work`."""
    outcome: Future[Result] = Future()  # carries an error past DuckDB as it is

    def instead(engine: LocalEngine, named: Mapping[str, Array], labels: Array) -> takeover.Pages:
        try:
            outcome.set_result(work(replace(engine, source=engine.source.recoded(labels))))
        except Exception as error:
            outcome.set_exception(error)
        return iter(())

    columns = {role: names for role, names in COLUMNS.items() if role in ("weight", *call.columns)}
    with takeover.of(con, instead):
        replace(call, table=["coded"], columns=columns, where=None).run(con).fetchall()
    return outcome.result() if outcome.done() else None


def _owned(
    scratch: Scratch, engine: LocalEngine, query: Query, pages: Iterator[Patterns]
) -> Iterator[Patterns]:
    assert query.shard is not None
    own, earlier, rows = *query.shard, 0
    for page in pages:
        if not scratch.folder.exists():
            raise MiningError("the client has gone")
        if not engine.request.is_ordered:
            page = page.where(page.holding_any(own) & ~page.holding_any(earlier))
        else:
            page = page.where(np.isin(page.items[page.starts[:-1]], own))
        rows += query.keep(page).rows
        if rows > query.row_limit:
            raise Exploded
        yield page
