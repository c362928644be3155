"""Sequences against brute force."""

import random
from dataclasses import dataclass
from datetime import datetime, timedelta
from unittest import mock

import oracle
import pytest
from support import (
    SEEDS,
    Sql,
    call,
    item_lists,
    load_sequences,
    patterns_of,
    random_gaps,
    random_sequences,
    random_weights,
    rows_of,
    seeded,
    some,
    weight_option,
)

from fpmsql.mining import engine, prefixspan
from fpmsql.request import PRUNINGS, ROUTINGS

TARGETS = ["all", "closed", "maximal"]


def expected(sequences, gaps, options, weights=None, has_steps=False):
    excluded = options.get("excluding", ())
    kept = [[(pos, None if item in excluded else item) for pos, item in s] for s in sequences]
    min_count = options.get("min_count", 1)
    frequent = oracle.frequent_sequences(kept, oracle.Gaps(**gaps), min_count, weights, has_steps)
    patterns = oracle.sequences_of_target(frequent, options.get("target", "all"))
    patterns = oracle.filtered(patterns, options)
    return patterns if has_steps else {oracle.flat(p): count for p, count in patterns.items()}


def check(con, function, sequences, gaps, options, weights=None):
    load_sequences(con, sequences, weights)
    source = call(function, "t, tid, item, pos", options | gaps | weight_option(weights))
    wanted = expected(sequences, gaps, options, weights, function == "basket_sequences")
    assert patterns_of(con, source) == wanted, (source, sequences, weights)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(
    ("function", "algorithm"),
    [("sequences", "prefixspan"), ("sequences", "apriori"), ("basket_sequences", "auto")],
)
def test_every_option_equals_filtering_the_full_result(
    con, monkeypatch, function, algorithm, target
):
    for rng in seeded():
        sequences = random_sequences(rng)
        options = {"target": target, "algorithm": algorithm, "min_count": rng.choice([1, 2, 3])}
        options |= some(rng, 0.7, pairs=["sql", "kernel"])
        options |= some(rng, 0.25, min_size=[2, 3], max_size=[3, 4], top_k=[1, 3, 10])
        options |= some(rng, 0.15, containing=item_lists(rng, 2, 3), excluding=item_lists(rng))
        options |= some(rng, 0.15, starts_with=[0, 1], ends_with=[0, 1])
        if "top_k" in options and target != "maximal" and rng.random() < 0.6:
            del options["min_count"]
        con.execute(f"SET threads = {rng.choice([1, 2, 5])}")
        weights = random_weights(rng, len(sequences))
        monkeypatch.setattr(prefixspan, "LEAST_BATCH_EVENTS", rng.choice([1, 12, 1000]))
        check(con, function, sequences, random_gaps(rng), options, weights)


@pytest.mark.parametrize("routing", ROUTINGS)
def test_every_routing_with_every_pruning(con, routing):
    for rng in seeded(SEEDS // 3):
        options = {"routing": routing, "pruning": rng.choice(PRUNINGS), "min_count": 2}
        options |= some(rng, 1, caching=[True, False], pairs=["sql", "kernel"])
        check(con, "sequences", random_sequences(rng, longest=9), random_gaps(rng), options)


@pytest.mark.parametrize("algorithm", ["prefixspan", "apriori"])
@pytest.mark.parametrize("items", [63, 64, 65, 200])
def test_alphabets_around_one_word(con, items, algorithm):
    rng = random.Random(items)
    sequences = [
        [(0, 0), *((rng.randrange(1, 9), rng.randrange(items)) for _ in range(5))]
        for _ in range(700)
    ]
    check(con, "sequences", sequences, {}, {"min_count": 2, "algorithm": algorithm})


@pytest.mark.parametrize("algorithm", ["prefixspan", "apriori"])
def test_long_sequences(con, algorithm):
    """The second item lies beyond several vectors of the first."""
    load_sequences(con, [list(enumerate([0] * length + [1, 0])) for length in (31, 32, 33, 700)])
    options = {"min_count": 4, "max_size": 3, "containing": [1], "algorithm": algorithm}
    assert list(patterns_of(con, call("sequences", "t, tid, item, pos", options))) == [
        (0, 0, 1),
        (0, 1),
        (0, 1, 0),
        (1,),
        (1, 0),
    ]


@pytest.mark.parametrize(("copies", "uses_trie"), [(1, False), (10_000, True)])
def test_auto_takes_the_trie_for_sequences_that_repeat(con, copies, uses_trie):
    sequences = random_sequences(random.Random(3))
    load_sequences(con, sequences)
    con.execute(f"CREATE TABLE many AS FROM t, range({copies}) r(copy)")
    with mock.patch.object(engine, "trie_sequences", wraps=engine.trie_sequences) as trie:
        found = patterns_of(con, "fpm.sequences(many, (tid, copy), item, pos, min_count := 1)")
    assert found == {items: copies * count for items, count in expected(sequences, {}, {}).items()}
    assert trie.called == uses_trie


@dataclass
class Month:
    """SQL's INTERVAL 1 MONTH in 2026. It takes 30 and 31 January to the same day."""

    def __radd__(self, time):
        return time.replace(month=time.month + 1, day=min(time.day, 28 if time.month == 1 else 31))


@pytest.mark.parametrize("algorithm", ["prefixspan", "apriori"])
def test_months_that_undo_the_order_of_times(con, algorithm):
    starts = [datetime(2026, 1, 28), datetime(2026, 1, 30), datetime(2026, 2, 27)]
    for rng in seeded(SEEDS // 2):
        sequences = [
            [
                (rng.choice(starts) + timedelta(hours=rng.randrange(48)), rng.randrange(3))
                for _ in range(7)
            ]
            for _ in range(3)
        ]
        names = rng.sample(["min_gap", "max_gap", "max_span"], rng.randint(1, 2))
        options = {"min_count": 1, "algorithm": algorithm, "target": rng.choice(TARGETS)}
        load_sequences(con, sequences)
        months = dict.fromkeys(names, Sql("INTERVAL 1 MONTH"))
        source = call("sequences", "t, tid, item, pos", options | months)
        assert patterns_of(con, source) == expected(
            sequences, dict.fromkeys(names, Month()), options
        )


@pytest.mark.parametrize(
    ("pos", "gap"),
    [
        ("(pos + 117)::TINYINT", "5"),  # the sum overflows
        ("pos * 1000000000000", "5000000000000"),
        ("pos / 4", "1.25"),
        ("(pos / 10)::DECIMAL(4, 1)", "0.5"),
        ("DATE '2026-02-25' + pos::INTEGER", "5"),
        ("DATE '2026-02-25' + pos::INTEGER", "INTERVAL 5 DAY"),
        ("TIMESTAMPTZ '2026-01-01' + to_seconds(pos)", "INTERVAL 5 SECOND"),
        ("(TIMESTAMP '2026-01-01' + to_seconds(pos))::TIMESTAMP_MS", "INTERVAL 5 SECOND"),
        ("make_timestamp_ns(pos * 1000 + 7)", "INTERVAL 5 MICROSECOND"),
    ],
)
def test_gaps_are_inclusive_in_the_units_of_pos(con, pos, gap):
    load_sequences(con, [[(0, 1), (5, 2), (9, 3), (10, 4)]])
    for limit, pairs in [
        ("max_gap", [(1, 2), (2, 3), (2, 4), (3, 4)]),
        ("min_gap", [(1, 2), (1, 3), (1, 4), (2, 4)]),
    ]:
        options = {"min_count": 1, "min_size": 2, "max_size": 2, limit: Sql(gap)}
        assert list(patterns_of(con, call("sequences", f"t, tid, item, {pos}", options))) == pairs


def test_gap_limits_need_no_nested_loop_where_duckdb_expects_few_positions(con):
    """It estimates those of `step + 5 * tid` by the first column."""
    con.execute("CREATE TABLE t AS FROM range(2000) a(tid), range(5) b(step)")
    source = "fpm.sequences(t, tid, step, step + 5 * tid, min_count := 2, max_gap := 1)"
    [(_, plan)] = con.execute(f"EXPLAIN (FORMAT json) FROM {source}").fetchall()
    assert "NESTED_LOOP_JOIN" not in plan
    runs = {tuple(range(start, stop)): 2000 for stop in range(6) for start in range(stop)}
    assert patterns_of(con, source) == runs


@pytest.mark.parametrize("target", ["closed", "maximal"])
def test_one_long_pattern_is_found_without_listing_its_parts(con, target):
    con.execute("CREATE TABLE t AS FROM range(2) a(tid), range(200) b(item)")
    for function, pos in [("sequences", "item"), ("basket_sequences", "item // 50")]:
        source = call(function, f"t, tid, item, {pos}", {"min_count": 2, "target": target})
        assert rows_of(con, f"SELECT size, count FROM {source}") == [(200, 2)]


def test_an_empty_list_is_a_step(con):
    con.execute("CREATE TABLE t AS FROM (VALUES (1, ['a']), (2, []), (3, ['b', 'c'])) v(pos, step)")
    for max_skip, pairs in [(0, []), (1, [("a", "b"), ("a", "c")])]:
        options = {"min_count": 1, "min_size": 2, "max_skip": max_skip}
        assert list(patterns_of(con, call("sequences", "t, 1, step, pos", options))) == pairs
