"""A real cluster of worker processes gives the rows that one machine gives."""

import os
import re
import signal
import subprocess
import sys
import threading
import time
import uuid
from datetime import timedelta

import dask.config
import psutil
import pyarrow as pa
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
        (fpmsql.itemsets, BASKETS | {"min_count": 4, "target": "generators"}),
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
        (data[1], {"min_count": 9, "pairs": "sql"}, "in the kernels"),
        ("missing/*.parquet", {"min_count": 1}, "missing"),
        (data[0], {"min_count": 1}, "Parquet"),
    ]:
        with pytest.raises(fpmsql.MiningError, match=words):
            fpmsql.itemsets(path, cluster=client, **BASKETS | options)


def test_an_input_with_no_baskets_or_no_items(client, scratch, tmp_path_factory):
    path = tmp_path_factory.mktemp("empty") / "rows.parquet"
    for tids, items in [([], []), ([None], [1]), ([1, 2], [None, None])]:
        columns = {"tid": pa.array(tids, pa.int32()), "item": pa.array(items, pa.int32())}
        pq.write_table(pa.table(columns), path)
        assert rows(fpmsql.itemsets(path, cluster=client, top_k=3, **BASKETS)) == []


def test_lists_of_items_and_files_whose_types_differ(client, scratch, tmp_path_factory):
    folder, jam, tea = tmp_path_factory.mktemp("lists"), uuid.UUID(int=1), uuid.UUID(int=2**127)
    with fpmsql.connect() as con:
        for name, kind, items in [("a", "BIGINT", [jam]), ("b", "SMALLINT", [tea])]:
            query = f"SELECT -range::{kind} AS tid, if(range > 0, ?, []) AS item FROM range(50)"
            con.sql(query, params=[items]).write_parquet(f"{folder}/{name}.parquet")
    found = fpmsql.itemsets(f"{folder}/*.parquet", cluster=client, min_count=1, **BASKETS)
    assert rows(found.filter("size = 2").select("items::VARCHAR[], count, support")) == [
        ((str(jam), str(tea)), 49, 0.98)
    ]


@pytest.mark.parametrize(
    ("names", "columns"),
    [
        (["s[1]", "s1", "s?", "s*"], "1 AS shop"),
        (["a", "b"], "1 AS shop, range + 1000 AS File_Row_Number, 'x' AS filename"),
        (["shop=0x10/a", "shop=16/a", "shop=x/a"], "0 AS other"),
        (["shop=1/a", "b"], "range % 2 AS shop"),
    ],
)
def test_files_are_read_as_one_machine_reads_them(client, con, tmp_path, names, columns):
    for number, name in enumerate(names):
        path = tmp_path / "data" / f"{name}.parquet"
        path.parent.mkdir(parents=True, exist_ok=True)
        query = f"SELECT range // 3 AS tid, range % 4 + {number} AS item, {columns} FROM range(30)"
        pq.write_table(con.sql(query).to_arrow_table(), path)
    files, scratch = f"{tmp_path}/data/**/*.parquet", tmp_path / "n=5" / "item=[5]"
    scratch.mkdir(parents=True)
    wanted = rows(con.sql(f"FROM fpm.itemsets_by('{files}', shop, tid, item, min_count := 1)"))
    with dask.config.set({"temporary-directory": str(scratch)}):
        assert rows(fpmsql.itemsets(files, by="shop", min_count=1, cluster=client)) == wanted


def test_too_many_candidates_are_refused(client, data, scratch, monkeypatch):
    monkeypatch.setattr(pool.Pool, "task_bytes", 70_000)
    monkeypatch.setattr(engine, "CHEAP_CANDIDATES", 1)
    with pytest.raises(fpmsql.MiningError, match="most common items give more candidates"):
        fpmsql.itemsets(data[1], cluster=client, min_count=1, max_patterns=2, **BASKETS)


def test_workers_that_are_too_small_are_refused(client, data, monkeypatch):
    monkeypatch.setattr(pool, "IDLE_WORKER_BYTES", 2 << 30)
    with pytest.raises(fpmsql.MiningError, match="too little memory"):
        fpmsql.itemsets(data[1], cluster=client, min_count=4, **BASKETS)


def test_a_local_cluster_listens_on_loopback_only(client):
    processes = [psutil.Process(pid) for pid in (os.getpid(), *client.run(os.getpid).values())]
    sockets = [socket for process in processes for socket in process.net_connections()]
    assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


@pytest.mark.parametrize("stage", ["worker", "run", "shards"])
def test_ctrl_c_ends_the_run_and_removes_its_files(tmp_path, stage):
    """A terminal sends it to the workers too. The search would never end."""
    path, folder = tmp_path / "endless.parquet", tmp_path / "scratch"
    folder.mkdir()
    with fpmsql.connect() as con:
        con.sql("FROM range(60) a(tid), range(60) b(item) WHERE tid <> item").to_parquet(str(path))
    command = [sys.executable, "-m", "fpmsql", "itemsets", path, "--cluster", "local"]
    command += ["--target", "maximal", "--min-count", "30", "--max-size", "29"]
    environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(folder)}
    with subprocess.Popen(
        command, env=environment, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as run:
        while run.poll() is None and not list(folder.glob(f"*/*/{stage}-*")):
            time.sleep(0.005)
        os.killpg(run.pid, signal.SIGINT)
        said = run.communicate()[1]
    assert (run.returncode, said.splitlines()[-1:]) == (130, ["Interrupted."]), said
    assert "Traceback" not in said
    assert not list(folder.iterdir())


def test_the_command_line(client, data):
    command = [sys.executable, "-m", "fpmsql", "rules", data[1], "--tid", "tid", "--item", "item"]
    command += ["--min-support", "3%", "--where", "n > 0", "--by", "shop"]

    def lines(*more):
        done = subprocess.run([*command, *more], capture_output=True, text=True, check=True)
        assert "Warning" not in done.stderr
        assert "Left out" in done.stderr
        return sorted(done.stdout.splitlines() + re.findall("Left out.*", done.stderr))

    wanted = lines()
    assert len(wanted) > 10
    assert lines("--cluster", client.scheduler.address) == wanted
    assert lines("--cluster", "local") == wanted
