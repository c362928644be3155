"""A local cluster on skewed data several times its workers' memory, against one process."""

import logging
import os
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

import fpmsql
from fpmsql.calls import Call, view_parquet
from fpmsql.cluster import cluster_at
from fpmsql.data.quest import quest

from .measure import _status, print_header, print_row, timed

WORKERS, WORKER_BYTES = 2, 500_000_000
FILES, BASKETS_PER_FILE = 6, 500_000  # of 10 items
CASES: list[tuple[str, dict[str, str], dict[str, Any]]] = [
    ("itemsets", {}, {"min_support": 0.005, "target": "all"}),
    ("itemsets", {}, {"min_support": 0.0003, "target": "closed"}),
    ("sequences", {"pos": "pos"}, {"min_support": 0.005, "target": "all"}),
]
AS_TEXT = "md5(tid || '/{copy}') AS tid, 'catalogue/product/' || (100000 + item) AS item, pos"


class Shuffle(NamedTuple):
    """As the cluster logs it."""

    rows: int
    size: int
    parts: int
    kind: str
    largest: int

    def __str__(self) -> str:
        skew = self.largest * self.parts / self.rows
        return f"{self.rows / 1e6:,.0f}M rows, {self.size / 1e6:,.0f} MB, {self.parts}, {skew:.2f}"


def report() -> None:
    """The data's size is that of the columns read, uncompressed, as the workers hold them."""
    records: list[Any] = []
    log = logging.getLogger("fpmsql.cluster")
    log.setLevel(logging.INFO)
    log.addFilter(lambda record: records.append(record.args))
    print_header(
        "Call",
        "Input rows",
        "Result rows",
        "Seconds",
        "Embedded",
        "Data / worker memory",
        "Worker peak, MB",
        "Buckets: volume, number, largest / mean",
        "Shards: the same",
    )
    with tempfile.TemporaryDirectory() as folder:
        path = _write_files(Path(folder))
        for function, columns, options in CASES:
            records.clear()
            columns = {"tid": "tid", "item": "item"} | columns
            answer, seconds, peak = _on_cluster(function, path, columns | options)
            wanted, embedded_seconds = _embedded(function, path, columns, options)
            if answer != wanted:
                raise SystemExit("the cluster's rows differ from the embedded ones")
            buckets, *shards = (Shuffle(*record) for record in records)
            print_row(
                f"{function}, {options['target']}, at {options['min_support']:.2%}",
                f"{buckets.rows:,}",
                f"{len(answer):,}",
                seconds,
                embedded_seconds,
                buckets.size / WORKER_BYTES,
                round(peak * 2**20 / 1e6),
                str(buckets),
                str(shards[0]) if shards else "none",
            )


def _write_files(folder: Path) -> str:
    """Item popularity follows Zipf's law. Each file holds the same baskets under new ids."""
    baskets = duckdb.from_arrow(quest(BASKETS_PER_FILE, 10, items=5000, skew=1.0, ordered=True))
    for copy in range(FILES):
        baskets.select(AS_TEXT.format(copy=copy)).write_parquet(str(folder / f"{copy}.parquet"))
    return f"{folder}/*.parquet"


def _on_cluster(function: str, path: str, arguments: dict[str, Any]) -> tuple[Any, float, float]:
    """On new workers, so that their peak is this call's."""
    mine = getattr(fpmsql, function)
    with cluster_at("local", WORKERS, WORKERS * WORKER_BYTES) as client:
        workers = client.run(os.getpid)
        run = timed(lambda: mine(path, cluster=client, **arguments), _sorted_rows)
        if client.run(os.getpid) != workers:
            raise SystemExit("a worker was restarted")
        return run.answer, run.seconds, max(client.run(_status, "VmHWM").values())


def _embedded(
    function: str, path: str, columns: dict[str, str], options: dict[str, Any]
) -> tuple[Any, float]:
    with fpmsql.connect() as con:
        con.execute("SET enable_progress_bar = false")
        roles = {role: [name] for role, name in columns.items()}
        call = Call(function, view_parquet(con, path), roles, options)
        run = timed(lambda: con.from_arrow(call.run(con).to_arrow_table()), _sorted_rows)
    return run.answer, run.seconds


def _sorted_rows(rows: duckdb.DuckDBPyRelation) -> list[Any]:
    return rows.order("items").fetchall()
