"""Mining of data frames and lists, for those who would rather not write the SQL."""

import functools
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Unpack

import duckdb
import numpy as np
import pyarrow as pa

from .arguments import SIGNATURES, ItemsetOptions, SequenceOptions, SequenceRuleOptions
from .arrays import from_numpy
from .calls import Call, view_parquet
from .connection import connect, read_sql
from .errors import MiningError, one_line
from .loading import find_column

Data = Any  # a pandas, Polars or Arrow table, a list of lists, or for a cluster a Parquet path
Cluster = Any  # a Dask client
Columns = str | Sequence[str] | None
BASKETS_PER_BATCH = 1 << 13  # DuckDB reads a batch on one thread


def itemsets(
    data: Data,
    *,
    tid: Columns = None,
    item: str | None = None,
    by: Columns = None,
    weight: str | None = None,
    cluster: Cluster = None,
    **options: Unpack[ItemsetOptions],
) -> duckdb.DuckDBPyRelation:
    """Frequent itemsets, as `items, size, count, support`.

    `data` is a list of baskets, or a table whose columns `tid` and `item` name. `by` mines each
    segment on its own. With `cluster`, a Dask client, `data` is a Parquet path or glob. The other
    arguments are those of `fpm.itemsets`.

    >>> itemsets([["jam", "tea"], ["tea"]], min_count=2).fetchall()
    [(['tea'], 1, 2, 1.0)]
    """
    return _mine("itemsets", data, options, cluster, tid=tid, item=item, segment=by, weight=weight)


def rules(
    data: Data,
    *,
    tid: Columns = None,
    item: str | None = None,
    sid: Columns = None,
    pos: str | None = None,
    by: Columns = None,
    weight: str | None = None,
    cluster: Cluster = None,
    **options: Unpack[SequenceRuleOptions],
) -> duckdb.DuckDBPyRelation:
    """Association rules, with their counts, confidence, lift, leverage and conviction.

    Takes its data as `itemsets` does, and the options of `fpm.rules`. With `pos` it mines
    sequence rules, and takes the gap limits too.

    >>> found = rules([["jam", "tea"], ["tea"]], min_count=1, min_confidence=1)
    >>> found.select("antecedent, consequent").fetchall()
    [(['jam'], ['tea'])]
    """
    function = "rules" if pos is None else "sequence_rules"
    key = _either(tid, sid)
    return _mine(
        function, data, options, cluster, tid=key, item=item, pos=pos, segment=by, weight=weight
    )


def sequences(
    data: Data,
    *,
    sid: Columns = None,
    item: str | None = None,
    pos: str | None = None,
    tid: Columns = None,
    steps: bool = False,
    by: Columns = None,
    weight: str | None = None,
    cluster: Cluster = None,
    **options: Unpack[SequenceOptions],
) -> duckdb.DuckDBPyRelation:
    """Sequential patterns, as `items, size, count, support`.

    `data` is a list of sequences, or a table whose columns `sid`, `item` and `pos` name. With
    `steps`, a pattern is a sequence of sets. The other arguments are those of `fpm.sequences`.

    >>> sequences([["home", "faq", "pay"], ["home", "pay"]], min_count=2, min_size=2).fetchall()
    [(['home', 'pay'], 2, 2, 1.0)]
    """
    function = "basket_sequences" if steps else "sequences"
    key = _either(tid, sid)
    return _mine(
        function, data, options, cluster, tid=key, item=item, pos=pos, segment=by, weight=weight
    )


def _either(tid: Columns, sid: Columns) -> Columns:
    if tid is not None and sid is not None:
        raise MiningError("tid and sid are two names for one argument: give only one")
    return sid if tid is None else tid


def _mine(
    function: str, data: Data, options: Mapping[str, object], cluster: Cluster, **named: Columns
) -> duckdb.DuckDBPyRelation:
    roles: dict[str, Sequence[str]] = {role: role for role in SIGNATURES[function].columns}
    roles |= {role: names for role, names in named.items() if names is not None}
    with _engine().cursor() as cursor:
        if cluster is None:
            _register(cursor, data)
        elif isinstance(data, str | os.PathLike):
            view_parquet(cursor, os.fspath(data))
        else:
            raise MiningError("with cluster, data must be the path or glob of Parquet files")
        available = cursor.table("data").columns
        columns = {role: _find_columns(available, names) for role, names in roles.items()}
        call = Call(function, ["data"], columns, options)
        try:
            if cluster is None:
                found = call.run(cursor).to_arrow_table()
            else:
                from .cluster import mine_on_cluster

                found = mine_on_cluster(cursor, cluster, os.fspath(data), call).to_arrow_table()
        except (duckdb.InvalidInputException, duckdb.ConversionException) as error:
            raise MiningError(one_line(error).replace(" := ", "=")) from None
    # In the default database, `duckdb.sql` can join the result with the caller's other data.
    return duckdb.cursor().from_arrow(found)


@functools.cache
def _engine() -> duckdb.DuckDBPyConnection:
    return connect()


def _find_columns(available: list[str], names: Sequence[str]) -> list[str]:
    """A frame's columns may be numbered, which DuckDB takes as text."""
    is_one = isinstance(names, str) or not isinstance(names, Iterable)
    return [find_column(available, str(name)) for name in ([names] if is_one else names)]


def _register(cursor: duckdb.DuckDBPyConnection, data: Data) -> None:
    """Make `data` the name of a table that only this cursor sees."""
    if isinstance(data, list | tuple):
        cursor.register("lists", _table_of_lists(data))
        cursor.execute(read_sql("api_lists"))
        return
    try:
        cursor.register("data", data)
    except duckdb.InvalidInputException as error:
        raise MiningError(
            "data must be a pandas, Polars or Arrow table with columns, or a list of lists, "
            f"not this {type(data).__name__}"
        ) from error


def _table_of_lists(baskets: Sequence[Any]) -> pa.Table:
    kinds = set(map(type, baskets))
    if any(issubclass(kind, str | bytes | Mapping) for kind in kinds):
        raise MiningError("each basket must be a list of items, as in [['jam', 'tea'], ['tea']]")
    try:
        lists = baskets if kinds <= {list, tuple} else list(map(list, baskets))
        items = pa.array(lists, from_pandas=True)
    except (TypeError, OverflowError, pa.ArrowInvalid) as error:
        raise MiningError(f"each basket must be a list of items of one type: {error}") from None
    if items.type in (pa.null(), pa.list_(pa.null())):  # there is no item to tell the type
        items = items.cast(pa.list_(pa.string()))
    table = pa.table({"tid": from_numpy(np.arange(len(items), dtype=np.int32)), "items": items})
    return pa.Table.from_batches(table.to_batches(BASKETS_PER_BATCH), table.schema)
