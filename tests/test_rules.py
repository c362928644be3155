"""Rules against brute force."""

import oracle
import pytest
from support import (
    Sql,
    call,
    item_lists,
    load_baskets,
    load_sequences,
    random_baskets,
    random_gaps,
    random_sequences,
    random_weights,
    rows_of,
    seeded,
    some,
)

COUNTS = "antecedent, consequent, count, antecedent_count, consequent_count, total"


def random_options(rng, algorithm):
    options = {"algorithm": algorithm, "min_count": rng.choice([1, 2, 3])}
    options |= some(rng, 0.4, min_confidence=[0.5, 0.75, 1], max_consequent=[2, None])
    options |= some(rng, 0.2, min_lift=[1, 1.2], max_antecedent=[1, 2], min_size=[3], max_size=[3])
    options |= some(rng, 0.3, top_k=[1, 4, 15], pairs=["sql", "kernel"])
    options |= some(rng, 0.25, antecedent_in=item_lists(rng, 4), consequent_in=item_lists(rng))
    options |= some(rng, 0.2, containing=item_lists(rng))
    if "top_k" in options and rng.random() < 0.6:
        del options["min_count"]
    return options


@pytest.mark.parametrize("algorithm", ["eclat", "apriori"])
@pytest.mark.parametrize("padding", [0, 200])  # empty baskets make every restriction selective
def test_every_option_equals_filtering_all_rules(con, algorithm, padding):
    for rng in seeded():
        baskets = random_baskets(rng, items=rng.randint(2, 7)) + [[]] * padding
        weights, options = random_weights(rng, len(baskets)), random_options(rng, algorithm)
        load_baskets(con, baskets, weights)
        frequent = oracle.frequent_itemsets(baskets, options.get("min_count", 1), weights)
        source = call("rules", "t, tid, item", options | {"weight": Sql("n")})
        wanted = oracle.rules(frequent, sum(weights) if weights else len(baskets), options)
        assert rows_of(con, f"SELECT {COUNTS} FROM {source}") == wanted, (source, baskets)


@pytest.mark.parametrize("algorithm", ["prefixspan", "apriori"])
def test_every_option_equals_filtering_all_sequence_rules(con, algorithm):
    for rng in seeded():
        sequences, gaps = random_sequences(rng), random_gaps(rng)
        weights, options = random_weights(rng, len(sequences)), random_options(rng, algorithm)
        load_sequences(con, sequences, weights)
        min_count = options.get("min_count", 1)
        frequent = oracle.frequent_sequences(sequences, oracle.Gaps(**gaps), min_count, weights)
        frequent = {oracle.flat(pattern): count for pattern, count in frequent.items()}
        source = call("sequence_rules", "t, tid, item, pos", options | gaps | {"weight": Sql("n")})
        wanted = oracle.rules(frequent, sum(weights) if weights else len(sequences), options, True)
        assert rows_of(con, f"SELECT {COUNTS} FROM {source}") == wanted, (source, sequences)


def test_top_k_from_closed_itemsets_equals_filtering_all_rules(con, monkeypatch):
    monkeypatch.setattr("fpmsql.mining.rules.explosive_size", lambda query, limit: 0)
    for rng in seeded():
        baskets = random_baskets(rng, items=rng.randint(2, 7))
        options = random_options(rng, "auto") | {"top_k": rng.choice([1, 5, 40, 500])}
        load_baskets(con, baskets)
        frequent = oracle.frequent_itemsets(baskets, options.get("min_count", 1))
        source = call("rules", "t, tid, item", options)
        wanted = oracle.rules(frequent, len(baskets), options)
        assert rows_of(con, f"SELECT {COUNTS} FROM {source}") == wanted, (source, baskets)


@pytest.mark.parametrize(
    ("options", "rules"),
    [
        ({}, [((0,), (1,)), ((0,), (2,))]),
        ({"consequent_in": [0]}, [((1,), (0,)), ((1, 2), (0,))]),
        ({"min_size": 100}, [((*range(99),), (99,)), ((*range(98), 99), (98,))]),
        ({"min_lift": 1.1}, []),
    ],
)
def test_top_k_of_one_long_basket(con, options, rules):
    load_baskets(con, [list(range(100))])
    source = call("rules", "t, tid, item", {"top_k": 2} | options)
    assert rows_of(con, f"SELECT antecedent, consequent FROM {source}") == rules


def test_a_rule_meets_its_own_confidence_and_lift(con):
    load_baskets(con, random_baskets(next(seeded()), 97, items=5))
    con.execute("CREATE TABLE r AS FROM fpm.rules(t, tid, item, min_count := 1)")
    for measure in ("confidence", "lift"):
        for (value,) in rows_of(con, f"SELECT DISTINCT {measure} FROM r")[::3]:
            mined = f"FROM fpm.rules(t, tid, item, min_count := 1, min_{measure} := ?) ORDER BY ALL"
            kept = f"FROM r WHERE {measure} >= ? ORDER BY ALL"
            assert con.execute(mined, [value]).fetchall() == con.execute(kept, [value]).fetchall()


def test_one_itemset_may_give_more_rules_than_a_page_holds(con):
    load_baskets(con, [list(range(16))])
    source = "fpm.rules(t, tid, item, min_count := 1, min_size := 16, max_consequent := NULL)"
    assert rows_of(con, f"SELECT count(DISTINCT antecedent), count(*) FROM {source}") == [
        (2**16 - 2, 2**16 - 2)
    ]
