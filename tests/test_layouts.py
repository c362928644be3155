"""The kernels' layouts of the data, at the sizes where they change their ways."""

import numpy as np
import oracle
import pytest
from support import (
    SEEDS,
    call,
    load_baskets,
    load_sequences,
    patterns_of,
    random_baskets,
    random_gaps,
    random_sequences,
    random_weights,
    rows_of,
    seeded,
    weight_option,
)

from fpmsql.scheduler import Runtime
from fpmsql.udfs import blocks, tidmap
from fpmsql.udfs.memory import Memory
from fpmsql.udfs.patterns import starts_of


@pytest.fixture
def tiny_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_ENTRIES", 3)
    monkeypatch.setattr(blocks, "ENTRIES_PER_RUN", 0)
    monkeypatch.setattr(tidmap, "ENTRIES_PER_PIECE", 5)


@pytest.mark.parametrize("has_times", [False, True])
def test_sorted_lists_keep_each_time_with_its_basket(tiny_blocks, has_times):
    runtime = Runtime(2, Memory(1 << 30))
    for seed in range(SEEDS):
        rng = np.random.default_rng(seed)
        starts = starts_of(rng.choice([0, 1, 2, 9, 3000], rng.integers(5)))
        baskets = rng.integers(1 << rng.integers(32), size=starts[-1], dtype=np.uint32)
        times = np.arange(starts[-1] * has_times, dtype=np.uint32)
        order = np.lexsort([baskets, np.repeat(np.arange(len(starts) - 1), np.diff(starts))])
        given = tidmap.TidMap(np.zeros(len(starts) - 1, np.int32), starts, baskets.copy(), times)
        found = tidmap.sort_lists(given, runtime.memory, runtime.for_each)
        assert found.baskets.tolist() == baskets[order].tolist()
        assert found.times.tolist() == order.tolist() * has_times


def test_baskets_in_many_blocks(con, tiny_blocks):
    for rng in seeded(SEEDS // 2):
        baskets = random_baskets(rng)
        weights = random_weights(rng, len(baskets))
        load_baskets(con, baskets, weights)
        source = call("itemsets", "t, tid, item", {"min_count": 2} | weight_option(weights))
        assert patterns_of(con, source) == oracle.frequent_itemsets(baskets, 2, weights)


def test_sequences_in_many_blocks(con, tiny_blocks):
    for rng in seeded(SEEDS // 2):
        sequences, gaps = random_sequences(rng), random_gaps(rng)
        weights = random_weights(rng, len(sequences))
        load_sequences(con, sequences, weights)
        options = {"min_count": 2} | gaps | weight_option(weights)
        frequent = oracle.frequent_sequences(sequences, oracle.Gaps(**gaps), 2, weights, True)
        assert patterns_of(con, call("basket_sequences", "t, tid, item, pos", options)) == frequent


@pytest.mark.parametrize("length", [2**16 - 1, 2**16, 2**16 + 1])
@pytest.mark.parametrize("limit", ["min_gap", "max_gap", "max_span", "max_skip"])
def test_gaps_longer_than_16_bits_can_count(con, length, limit):
    """The long sequence is 1, then 0s, then 2. Short ones come before and after it."""
    con.execute(f"""
        CREATE TABLE t AS
        SELECT 1 AS tid, pos, CASE pos WHEN 0 THEN 1 WHEN {length - 1} THEN 2 ELSE 0 END AS item
        FROM range({length}) r(pos)
        UNION ALL SELECT range // 2 * 2, range % 2 * 2**20, 3 FROM range(4)
    """)
    exact = length - 2 if limit == "max_skip" else length - 1
    for value, is_found in [(exact, True), (exact + (1 if limit == "min_gap" else -1), False)]:
        options = {"min_count": 1, "max_size": 2, "starts_with": 1, limit: value}
        found = patterns_of(con, call("sequences", "t, tid, item, pos", options))
        assert ((1, 2) in found) == is_found


@pytest.mark.parametrize("between", [0, 1, 4, 40])
def test_rare_steps_count_for_max_skip_however_few_events_remain(con, between):
    sequences = [[0, *range(first, first + between), 1] for first in (100, 200)]
    load_sequences(con, [list(enumerate(sequence)) for sequence in sequences])
    con.execute("CREATE TABLE p AS SELECT [0, 1] AS items")
    for max_skip in {max(between - 1, 0), between, between + 1, 2**60}:
        limit, count = f"max_skip := {max_skip}", 2 * (max_skip >= between)
        mined = patterns_of(con, f"fpm.sequences(t, tid, item, pos, min_count := 2, {limit})")
        assert mined.get((0, 1), 0) == count
        matched = rows_of(con, f"FROM fpm.sequence_matches(p, items, t, tid, item, pos, {limit})")
        assert len(matched) == count


@pytest.mark.parametrize("items", [2**16, 2**16 + 1])
def test_more_frequent_items_than_16_bits_can_number(con, items):
    con.execute(f"""
        CREATE TABLE t AS
        SELECT tid, pos, (tid + pos) % {items} AS item FROM range({items}) a(tid), range(2) b(pos)
    """)
    source = "fpm.sequences(t, tid, item, pos, min_count := 1, min_size := 2)"
    is_next = f"items[2] = (items[1] + 1) % {items}"
    assert rows_of(con, f"SELECT {is_next}, count(DISTINCT items) FROM {source} GROUP BY 1") == [
        (True, items)
    ]
