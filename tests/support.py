"""Random inputs, and calls with their options written as SQL."""

import os
import random

import pyarrow as pa

# FPMSQL_SEEDS=2000 makes the property tests look much harder.
SEEDS = int(os.environ.get("FPMSQL_SEEDS", 60))


def seeded(count=SEEDS):
    return (random.Random(seed) for seed in range(count))


def random_baskets(rng, count=None, items=None):
    """From sparse to dense, often with items that imply one another."""
    items = items or rng.randint(1, 9)
    odds = [rng.choice([0.05, 0.2, 0.5, 0.8, 0.95, 1.0]) for _ in range(items)]
    twins = {rng.randrange(items): rng.randrange(items) for _ in range(rng.randrange(3))}
    baskets = []
    for _ in range(count or rng.randint(1, 40)):
        basket = [item for item in range(items) if rng.random() < odds[item]]
        baskets.append(basket + [twins[item] for item in basket if item in twins])
    return baskets


def random_sequences(rng, longest=7):
    """Lists of (pos, item), with ties, repeats and NULL items."""
    items = [*range(rng.randint(1, 5)), *[None] * (rng.random() < 0.3)]
    last_pos = rng.choice([3, 8, 30])
    sequences = [
        [(rng.randint(0, last_pos), rng.choice(items)) for _ in range(rng.randint(1, longest))]
        for _ in range(rng.randint(1, 8))
    ]
    return sequences + rng.choices(sequences, k=rng.randrange(4))


def some(rng, chance, **choices):
    """Each option with the given chance, set to one of its choices."""
    return {name: rng.choice(values) for name, values in choices.items() if rng.random() < chance}


def random_gaps(rng):
    chance = rng.choice([0, 0.4])
    skips = [0, 0, 1, 3, 2**60]
    return some(rng, chance, min_gap=[0, 2, 4], max_gap=[1, 3, 9], max_span=[2, 6], max_skip=skips)


def item_lists(rng, most=2, items=5):
    return [rng.sample(range(items), size) for size in range(1, most + 1)]


def random_weights(rng, count):
    return [rng.choice([0, 1, 1, 2, 5, 1000]) for _ in range(count)] if rng.random() < 0.3 else None


def load_baskets(con, baskets, weights=None):
    """Table t(tid, item, n), in no order. An empty basket is a NULL item."""
    load_sequences(con, [[(0, item) for item in basket or [None]] for basket in baskets], weights)


def load_sequences(con, sequences, weights=None):
    """Table t(tid, pos, item, n), in no order."""
    rows = [
        {"tid": 7 * tid, "pos": pos, "item": item, "n": weights[tid] if weights else 1}
        for tid, events in enumerate(sequences)
        for pos, item in events
    ]
    random.Random(0).shuffle(rows)
    con.register("given", pa.Table.from_pylist(rows))
    con.execute("CREATE OR REPLACE TABLE t AS SELECT * REPLACE (item::INTEGER AS item) FROM given")


class Sql(str):
    """Text that stands in a call as it is."""


def weight_option(weights):
    return {"weight": Sql("n")} if weights else {}


def call(function, arguments, options):
    def written(value):
        return "NULL" if value is None else value if isinstance(value, Sql) else repr(value)

    named = "".join(f", {name} := {written(value)}" for name, value in options.items())
    return f"fpm.{function}({arguments}{named})"


def frozen(value):
    return tuple(map(frozen, value)) if isinstance(value, list | tuple) else value


def rows_of(con, query):
    return sorted(frozen(con.execute(query).fetchall()))


def patterns_of(con, source):
    """{pattern: count}, having checked that no pattern comes twice."""
    rows = rows_of(con, f"SELECT #1, count FROM {source}")
    assert len(rows) == len(dict(rows)), source
    return dict(rows)
