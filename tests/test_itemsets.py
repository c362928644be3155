"""Itemsets against brute force."""

import math
import random

import oracle
import pytest
from support import (
    SEEDS,
    call,
    item_lists,
    load_baskets,
    patterns_of,
    random_baskets,
    random_weights,
    rows_of,
    seeded,
    some,
    weight_option,
)

TARGETS = ["all", "closed", "maximal", "generators"]


def expected(baskets, options, weights=None):
    kept = [set(basket) - set(options.get("excluding", ())) for basket in baskets]
    frequent = oracle.frequent_itemsets(kept, options.get("min_count", 1), weights)
    total = sum(weights) if weights else len(baskets)
    return oracle.filtered(oracle.itemsets_of_target(frequent, options["target"], total), options)


def check(con, baskets, options, weights=None):
    source = call("itemsets", "t, tid, item", options | weight_option(weights))
    assert patterns_of(con, source) == expected(baskets, options, weights), (source, baskets)


@pytest.mark.parametrize("algorithm", ["eclat", "apriori"])
@pytest.mark.parametrize("target", TARGETS)
def test_every_option_equals_filtering_the_full_result(con, target, algorithm):
    for rng in seeded():
        baskets = random_baskets(rng)
        weights = random_weights(rng, len(baskets))
        options = {"target": target, "algorithm": algorithm, "min_count": rng.choice([1, 2, 3, 6])}
        options |= some(rng, 0.7, pairs=["sql", "kernel"])
        options |= some(rng, 0.3, min_size=[2, 3], max_size=[3, 4], top_k=[1, 3, 10])
        options |= some(rng, 0.25, containing=item_lists(rng), excluding=item_lists(rng))
        if algorithm == "apriori":
            options |= some(rng, 0.7, pruning=["simple", "none"], caching=[True, False])
        if "top_k" in options and target != "maximal" and rng.random() < 0.6:
            del options["min_count"]
        load_baskets(con, baskets, weights)
        con.execute(f"SET threads = {rng.choice([1, 2, 5])}")
        check(con, baskets, options, weights)


@pytest.mark.parametrize("count", [63, 64, 65, 513])
def test_word_boundaries(con, count):
    rng = random.Random(count)
    for has_weights in (False, True):
        baskets = random_baskets(rng, count, items=8)
        weights = [rng.randrange(4) for _ in baskets] if has_weights else None
        load_baskets(con, baskets, weights)
        for target in TARGETS:
            check(con, baskets, {"target": target, "min_count": 5, "pairs": "kernel"}, weights)


@pytest.mark.parametrize("target", TARGETS[:3])
def test_tall_dense_data_whose_bitmaps_get_condensed(con, target):
    rng = random.Random(1)
    kinds = [[item for item in range(14) if rng.random() < 0.75] for _ in range(60)]
    baskets = rng.choices(kinds, k=6000)
    load_baskets(con, baskets)
    check(con, baskets, {"target": target, "min_count": 250})


@pytest.mark.parametrize("target", TARGETS[:3])
def test_sparse_data_that_stays_in_rows(con, target):
    for rng in seeded(SEEDS // 20):
        baskets = [
            [item for item in (0, 1, 2) if rng.random() < 0.7] + rng.sample(range(3, 300), 4)
            for _ in range(1500)
        ]
        weights = random_weights(rng, len(baskets))
        load_baskets(con, baskets, weights)
        for options in ({}, {"pairs": "sql"}, {"containing": [0]}):
            check(con, baskets, {"target": target, "min_count": 2} | options, weights)


def test_a_rare_item_can_refute_a_set_of_common_ones(con):
    """Item 3 is in just the baskets that hold 0, 1 and 2: the fewest that those can share."""
    shapes = [[0, 1, 2, 3]] * 50 + [[0, 1]] * 100 + [[0, 2]] * 100 + [[1, 2]] * 200
    baskets = [[*shape, 4 + number % 200] for number, shape in enumerate(shapes * 2)]
    baskets += [[300 + number % 3000] for number in range(6000)]
    load_baskets(con, baskets)
    check(con, baskets, {"target": "closed", "min_count": 2})


@pytest.mark.parametrize(
    "item",
    [
        "item::TINYINT",
        "item::UBIGINT + 18000000000000000000::UBIGINT",
        "item::HUGEINT - 4",
        "item * 3000000000",
        "['é', 'B', 'a', '', ' ', 'Z''', '10', '9', 'b'][item + 1]",
        "md5(item::VARCHAR)::UUID",
        "DATE '2026-01-01' - item",
        "(item / 8)::DECIMAL(9, 3)",
        "item / 3",
        "item > 3",
        "item::VARCHAR::ENUM('8', '7', '6', '5', '4', '3', '2', '1', '0')",
    ],
)
def test_items_keep_their_type_and_sort_as_sql_sorts(con, item):
    load_baskets(con, random_baskets(random.Random(5), 30, items=7))
    con.execute(f"CREATE TABLE typed AS SELECT tid, {item} AS item FROM t")
    con.execute("CREATE TABLE found AS FROM fpm.itemsets(typed, tid, item, min_count := 2)")
    baskets = con.execute("SELECT list(item) FILTER (item NOT NULL) FROM typed GROUP BY tid")
    frequent = oracle.frequent_itemsets([basket or [] for (basket,) in baskets.fetchall()], 2)
    assert {tuple(sorted(k)): v for k, v in patterns_of(con, "found").items()} == frequent
    assert rows_of(con, "SELECT DISTINCT items = list_sort(items), typeof(items) FROM found") == (
        rows_of(con, "SELECT DISTINCT true, typeof([item]) FROM typed")
    )
    [(first,)] = rows_of(con, "SELECT min(items[1])::VARCHAR FROM found")
    restricted = "fpm.itemsets(typed, tid, item, min_count := 2, containing := [?])"
    assert (
        con.execute(f"SELECT count(*) FROM {restricted}", [first]).fetchall()
        == con.execute("SELECT count(*) FROM found WHERE items[1]::VARCHAR = ?", [first]).fetchall()
    )


@pytest.mark.parametrize("algorithm", ["eclat", "apriori"])
def test_top_k_of_one_long_basket(con, algorithm):
    load_baskets(con, [list(range(100))])
    options = {"top_k": 3, "algorithm": algorithm}
    assert list(patterns_of(con, call("itemsets", "t, tid, item", options))) == [(0,), (1,), (2,)]
    long = patterns_of(con, call("itemsets", "t, tid, item", options | {"min_size": 50}))
    assert list(long) == [(*range(49), last) for last in (49, 50, 51)]


def test_a_result_of_many_pages(con):
    load_baskets(con, [list(range(17)), list(range(16)), [3, 4]])
    source = "fpm.itemsets(t, tid, item, min_count := 1)"
    assert rows_of(con, f"SELECT count(*), count(DISTINCT items), sum(count) FROM {source}") == [
        (2**17 - 1, 2**17 - 1, 2**17 + 2**16 + 1)
    ]


@pytest.mark.parametrize("total", [3, 25, 49, 100])
def test_a_pattern_meets_its_own_support_and_no_more(con, total):
    query = "SELECT count FROM fpm.itemsets(t, tid, item, min_support := ?)"
    for count in range(1, total, 1 + total // 20):
        load_baskets(con, [[1]] * count + [[]] * (total - count))
        assert con.execute(query, [count / total]).fetchall() == [(count,)]
        assert con.execute(query, [math.nextafter(count / total, 1)]).fetchall() == []
