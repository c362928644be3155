"""Explosions, interrupts and abandoned queries take neither the process nor the connection."""

import os
import signal
import subprocess
import sys
import threading
import time
from unittest import mock

import duckdb
import pytest
from support import rows_of

from fpmsql import jobs, parking
from fpmsql.mining import engine, prefixspan

# Every set of these items is closed, and every sequence too, so no miner ever finishes.
ENDLESS = """
    CREATE TABLE t AS SELECT tid, item FROM range(60) a(tid), range(60) b(item) WHERE tid <> item
"""
NO_CAP = "min_count := 1, max_patterns := 1e18"
ENDLESS_CALLS = [
    f"itemsets(t, tid, item, {NO_CAP}, target := 'closed')",
    f"itemsets(t, tid, item, {NO_CAP}, max_size := 9, algorithm := 'apriori')",
    f"sequences(t, tid, item, item, {NO_CAP})",
    f"sequences(t, tid, item, item, {NO_CAP}, algorithm := 'apriori')",
    f"basket_sequences(t, tid, item, item // 2, {NO_CAP})",
]
ONE_BASKET = "CREATE TABLE t AS SELECT 1 AS tid, range AS item FROM range(30)"


def wait_until_idle():
    for thread in threading.enumerate():
        if thread.name == "fpmsql":
            thread.join(120)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("fpmsql")]
    assert jobs.rows_found() == 0


def run_python(code, **options):
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, timeout=300, **options
    )


@pytest.mark.parametrize(
    "call",
    [
        "itemsets(t, tid, item, min_count := 1",
        "itemsets(t, tid, item, min_count := 1, algorithm := 'apriori'",
        "sequences(t, tid, item, item, min_count := 1, max_patterns := 50000",
        "sequences(t, tid, item, item, min_count := 1, max_patterns := 50000, max_skip := 9",
        "sequences(t, tid, item, item, min_count := 1, max_patterns := 50000, caching := true",
        "rules(t, tid, item, min_count := 1",
    ],
)
def test_an_explosion_fails_with_advice_that_works(con, call):
    con.execute(ONE_BASKET)
    with pytest.raises(duckdb.InvalidInputException, match="max_patterns") as error:
        con.execute(f"SELECT count(*) FROM fpm.{call})").fetchall()
    advice = [way.removeprefix("set ") for way in str(error.value).split(", ") if ":=" in way]
    assert advice
    for way in advice:
        assert rows_of(con, f"SELECT count(*) FROM fpm.{call}, {way.removeprefix('use ')})") > [
            (0,)
        ]


@pytest.mark.parametrize("target", ["closed", "generators"])
def test_the_trie_is_not_started_on_a_target_that_explodes(con, target):
    con.execute(ENDLESS).execute("SET memory_limit = '200MB'")
    options = f"min_count := 1, algorithm := 'apriori', target := '{target}'"
    with (
        mock.patch.object(engine, "trie_itemsets") as trie,
        pytest.raises(duckdb.InvalidInputException, match="raise min_support"),
    ):
        con.execute(f"SELECT count(*) FROM fpm.itemsets(t, tid, item, {options})").fetchall()
    assert not trie.called


@pytest.mark.parametrize(("function", "pos"), [("sequences", "1"), ("basket_sequences", "4")])
def test_a_dive_finds_the_long_sequence_behind_many_short_ones(con, monkeypatch, function, pos):
    """The commonest items come last, so the search itself meets nothing long for a while."""
    con.execute(
        "CREATE TABLE t AS FROM range(9) a(tid), range(60) b(item) WHERE tid > 0 OR item > 40"
    )
    monkeypatch.setattr(prefixspan, "DIVE_AFTER_SLICES", 0)
    call = f"fpm.{function}(t, tid, item, item // {pos}, min_count := 2)"
    with pytest.raises(duckdb.InvalidInputException, match="max_patterns"):
        rows_of(con, f"FROM {call} LIMIT 1")


@pytest.mark.parametrize(
    "call",
    [
        f"rules(t, tid, item, {NO_CAP}, min_confidence := 0.99)",
        f"sequence_rules(t, tid, item, item, {NO_CAP}, min_confidence := 0.99)",
        f"itemsets(t, tid, item, {NO_CAP}, target := 'generators')",
        f"itemsets(t, tid, item, {NO_CAP}, target := 'maximal', algorithm := 'apriori')",
        f"sequences(t, tid, item, item, {NO_CAP}, min_size := 20, algorithm := 'apriori')",
        f"itemsets(wide, tid, item, {NO_CAP}, pairs := 'sql')",
    ],
)
def test_growth_out_of_sight_is_refused(con, call):
    con.execute(ENDLESS).execute(
        "CREATE TABLE wide AS SELECT 1 AS tid, range AS item FROM range(50000)"
    )
    con.execute("SET memory_limit = '60MB'")
    with pytest.raises(duckdb.InvalidInputException, match="memory_limit"):
        con.execute(f"SELECT count(*) FROM fpm.{call}").fetchall()
    wait_until_idle()


@pytest.mark.parametrize("call", ENDLESS_CALLS)
def test_limit_error_and_interrupt_end_the_search(con, call):
    con.execute(ENDLESS)
    assert len(rows_of(con, f"FROM fpm.{call} LIMIT 5")) == 5
    wait_until_idle()
    with pytest.raises(duckdb.InvalidInputException, match="enough"):
        rows_of(con, f"SELECT max(if(size > 2, error('enough'), 0)) FROM fpm.{call}")
    wait_until_idle()

    def interrupt_when_mining():
        while jobs.rows_found() == 0:
            time.sleep(0.01)
        con.interrupt()

    threading.Thread(target=interrupt_when_mining, daemon=True).start()
    with pytest.raises(duckdb.InterruptException):
        rows_of(con, f"SELECT count(*) FROM fpm.{call}")
    wait_until_idle()
    assert rows_of(con, "SELECT count(*) FROM fpm.itemsets(t, tid, item, top_k := 7)") == [(7,)]


def test_lists_of_a_query_that_failed_before_its_search_are_freed(con):
    con.execute("CREATE TABLE t AS SELECT 1 AS tid, range AS item FROM range(50000)")
    before = set(parking._chunks)
    with pytest.raises(duckdb.InvalidInputException, match="counting pairs"):
        con.execute("FROM fpm.itemsets(t, tid, item, min_count := 1, pairs := 'sql')").fetchall()
    assert rows_of(con, "FROM fpm.itemsets(t, tid, item, top_k := 1)")
    assert set(parking._chunks) <= before


@pytest.mark.skipif(sys.platform != "linux", reason="caps the process")
@pytest.mark.parametrize("cap", ["RLIMIT_DATA", "RLIMIT_AS"])
def test_explosions_under_a_cap_on_the_process(cap):
    """memory_limit is left at its default, far above the cap."""
    calls = [
        "itemsets(t, tid, item",
        "itemsets(endless, tid, item, target := 'closed', max_patterns := 1e9",
        "sequences(t, tid, item, item",
        "rules(t, tid, item, max_size := 9, min_confidence := 1",
        "sequence_rules(t, tid, item, item, min_confidence := 1",
    ]
    result = run_python(
        f"""
import resource
resource.setrlimit(resource.{cap}, (2 << 30, 2 << 30))
import duckdb, fpmsql
con = fpmsql.connect(config={{"threads": 2}}).execute("SET enable_progress_bar = false")
con.execute({ONE_BASKET!r}).execute({ENDLESS.replace("TABLE t", "TABLE endless")!r})
for call in {calls}:
    try:
        con.execute(f"CREATE TABLE r AS FROM fpm.{{call}}, min_count := 1)")
    except duckdb.InvalidInputException as error:
        print("raise min_support" in str(error))
print(con.execute("SELECT count(*) FROM fpm.rules(t, tid, item, top_k := 7)").fetchall())
""",
        # On many cores, numpy's pool of threads would reserve most of the address space.
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    assert result.stdout == "True\n" * len(calls) + "[(7,)]\n", result.stderr


def test_a_reader_that_pauses_loses_nothing(con):
    con.execute("CREATE TABLE t AS SELECT 1 AS tid, range AS item FROM range(20)")
    reader = con.sql("FROM fpm.itemsets(t, tid, item, min_count := 1)").to_arrow_reader(1000)
    first = reader.read_next_batch()
    time.sleep(3 * jobs.SECONDS_AHEAD)
    assert rows_of(con.cursor(), "SELECT count(*) FROM fpm.itemsets(t, tid, item, top_k := 3)")
    assert first.num_rows + reader.read_all().num_rows == 2**20 - 1


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_ctrl_c_in_python():
    result = run_python(f"""
import os, threading, time, fpmsql
from fpmsql import jobs

def press():
    while jobs.rows_found() == 0:
        time.sleep(0.01)
    os.kill(os.getpid(), {signal.SIGINT})

con = fpmsql.connect().execute("SET enable_progress_bar = false")
con.execute({ENDLESS!r})
for attempt in range(8):  # DuckDB may run the query on the main thread, or on another
    threading.Thread(target=press).start()
    try:
        con.execute("SELECT count(*) FROM fpm.{ENDLESS_CALLS[0]}").fetchall()
    except BaseException:
        assert jobs.rows_found() == 0
print(con.execute("SELECT count(*) FROM fpm.itemsets(t, tid, item, top_k := 7)").fetchall())
""")
    assert result.stdout == "[(7,)]\n", result.stderr


def test_exit_in_the_middle_of_a_search():
    result = run_python(f"""
import fpmsql
con = fpmsql.connect().execute("SET enable_progress_bar = false")
con.execute({ENDLESS!r})
print(len(con.execute("FROM fpm.{ENDLESS_CALLS[0]}").fetchmany(5)))
""")
    assert (result.returncode, result.stdout, result.stderr) == (0, "5\n", "")
