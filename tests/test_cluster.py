"""A real cluster of worker processes gives the rows that one machine gives."""

import os
import signal
import subprocess
import sys
import threading
import time
from datetime import timedelta

import dask.config
import pyarrow.parquet as pq
import pytest
from support import frozen

import fpmsql
from fpmsql.cluster import cluster_at, engine, pool
from fpmsql.data.quest import quest

BASKETS = {"tid": "tid", "item": "item"}
EVENTS = {"sid": "tid", "item": "item", "pos": "at"}


@pytest.fixture(scope="module")
def client():
    with cluster_at("local", 2, 4 << 30) as workers:
        yield workers


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Three files, with the rows of every basket spread over them. Some ids and items are NULL."""
    folder = tmp_path_factory.mktemp("it's data")
    with fpmsql.connect() as con:
        con.register("q", quest(400, 6, items=25, patterns=20, skew=0.7, ordered=True))
        table = con.sql("""
            SELECT nullif(tid, 5) AS tid, 'item ' || nullif(item, 3) AS item, tid % 3 AS n,
                nullif(least(tid % 7, 2), 1) AS shop,
                TIMESTAMP '2026-01-01' + to_minutes(pos * 2 // 3) AS "at"
            FROM q ORDER BY hash(tid, pos)
        """).to_arrow_table()
    for number, part in enumerate(table.to_batches(len(table) // 3 + 1)):
        pq.write_table(type(table).from_batches([part]), folder / f"{number}.parquet")
    return table, f"{folder}/*.parquet"


@pytest.fixture
def scratch(tmp_path):
    with dask.config.set({"temporary-directory": str(tmp_path)}):
        yield tmp_path
    assert not list(tmp_path.iterdir())


@pytest.fixture(params=["shards", "sums", "both"])
def route(request, monkeypatch):
    """Tasks that are planned this small make the commonest items too heavy for a shard."""
    monkeypatch.setattr(engine, "LEAST_SHARE", 0 if request.param == "sums" else 10**6)
    if request.param != "shards":
        monkeypatch.setattr(pool.Pool, "task_bytes", 70_000)


def rows(relation):
    return sorted(frozen(relation.fetchall()), key=repr)


@pytest.mark.parametrize(
    ("mine", "options"),
    [
        (fpmsql.itemsets, BASKETS | {"min_support": 0.02}),
        (fpmsql.itemsets, BASKETS | {"min_count": 4, "target": "closed", "weight": "n"}),
        (fpmsql.itemsets, BASKETS | {"min_count": 4, "target": "maximal", "excluding": ["item 0"]}),
        (
            fpmsql.itemsets,
            BASKETS | {"min_count": 4, "target": "generators", "containing": ["item 1"]},
        ),
        (fpmsql.itemsets, BASKETS | {"top_k": 40, "min_size": 2, "target": "closed"}),
        (fpmsql.itemsets, BASKETS | {"min_count": 9, "target": "maximal", "algorithm": "apriori"}),
        (fpmsql.rules, BASKETS | {"min_count": 8, "min_confidence": 0.6, "max_consequent": 2}),
        (fpmsql.rules, BASKETS | {"top_k": 30, "consequent_in": ["item 2"]}),
        (fpmsql.rules, EVENTS | {"min_count": 8, "consequent_in": ["item 1"]}),
        (fpmsql.sequences, EVENTS | {"min_count": 6, "target": "closed"}),
        (fpmsql.sequences, EVENTS | {"min_count": 6, "max_skip": 0, "target": "maximal"}),
        (fpmsql.sequences, EVENTS | {"top_k": 50, "max_gap": timedelta(minutes=2), "steps": True}),
        (fpmsql.itemsets, BASKETS | {"min_count": 5, "target": "closed", "max_size": 2}),
        (fpmsql.itemsets, BASKETS | {"min_support": 0.05, "target": "closed", "by": "shop"}),
        (fpmsql.rules, BASKETS | {"top_k": 5, "by": ["shop", "n"]}),
        (fpmsql.sequences, EVENTS | {"top_k": 9, "by": "shop", "ends_with": "item 1"}),
        (fpmsql.sequences, EVENTS | {"min_count": 12, "steps": True, "weight": "n", "max_skip": 1}),
        (fpmsql.sequences, EVENTS | {"min_count": 8, "min_gap": "2 min", "max_span": "4 min"}),
    ],
)
def test_the_rows_equal_the_embedded_ones(client, data, scratch, route, mine, options):
    table, path = data
    wanted = rows(mine(table, **options))
    assert wanted
    assert rows(mine(path, cluster=client, **options)) == wanted


def test_many_small_tasks_and_a_worker_that_is_killed(client, data, scratch, monkeypatch):
    monkeypatch.setattr(pool.Pool, "task_bytes", 70_000)
    victim = next(iter(client.run(os.getpid).values()))

    def kill_in_the_shuffle():
        while not list(scratch.glob("*/shards-*")):
            time.sleep(0.005)
        os.kill(victim, signal.SIGKILL)

    killer = threading.Thread(target=kill_in_the_shuffle, daemon=True)
    killer.start()
    found = fpmsql.itemsets(data[1], cluster=client, min_count=4, **BASKETS)
    assert not killer.is_alive()
    assert rows(found) == rows(fpmsql.itemsets(data[0], min_count=4, **BASKETS))


def test_no_patterns_and_mistakes(client, data, scratch):
    nothing = fpmsql.itemsets(data[1], cluster=client, min_count=10**6, **BASKETS)
    assert (rows(nothing), str(nothing.types[0])) == ([], "VARCHAR[]")
    for path, options, words in [
        (data[1], {"min_support": 10}, "min_count"),
        (data[1], {"min_count": 1, "max_patterns": 100}, "max_patterns"),
        (data[1], {"min_count": 1, "weight": "item"}, "weight"),
        (data[1], {"min_count": 1, "item": "product"}, "tid, item, n, shop, at"),
        ("missing/*.parquet", {"min_count": 1}, "missing"),
        (data[0], {"min_count": 1}, "Parquet"),
    ]:
        with pytest.raises(fpmsql.MiningError, match=words):
            fpmsql.itemsets(path, cluster=client, **BASKETS | options)


def test_the_command_line(client, data):
    command = [sys.executable, "-m", "fpmsql", "rules", data[1], "--tid", "tid", "--item", "item"]
    command += ["--min-support", "3%", "--where", "n > 0"]

    def lines(*more):
        done = subprocess.run([*command, *more], capture_output=True, text=True, check=True)
        return sorted(done.stdout.splitlines())

    wanted = lines()
    assert len(wanted) > 10
    assert lines("--cluster", client.scheduler.address) == wanted
    assert lines("--cluster", "local") == wanted
