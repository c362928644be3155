"""Each `_by` form equals its plain form, run on each segment."""

import pytest
from support import SEEDS, Sql, call, load_sequences, random_sequences, seeded, some


@pytest.mark.parametrize(
    ("function", "targets", "algorithms"),
    [
        ("itemsets", ["all", "closed", "maximal", "generators"], ["auto", "apriori"]),
        ("rules", [], ["auto", "apriori"]),
        ("sequences", ["all", "closed", "maximal"], ["auto", "apriori"]),
        ("basket_sequences", ["all", "closed"], ["auto"]),
        ("sequence_rules", [], ["auto", "apriori"]),
    ],
)
def test_segments_are_mined_on_their_own(con, function, targets, algorithms):
    columns = "tid, item, pos" if "sequence" in function else "tid, item"
    for rng in seeded(SEEDS // 3):
        sequences = [events for _ in range(4) for events in random_sequences(rng)]
        load_sequences(con, sequences, [rng.choice([1, 1, 3]) for _ in sequences])
        # A basket's id recurs in other segments, and NULL is a segment.
        con.execute(
            "CREATE OR REPLACE TABLE s AS SELECT *, ['a', 'b'][(pos + tid) % 3 + 1] AS store FROM t"
        )
        options = {"min_support": rng.choice([0.1, 0.3]), "algorithm": rng.choice(algorithms)}
        options |= some(rng, 1, target=targets) if targets else {}
        options |= some(rng, 0.3, top_k=[2, 6], containing=[[1]], weight=[Sql("n")])
        options |= some(rng, 0.7, pairs=["sql", "kernel"])
        options |= some(rng, 0.3, max_gap=[4]) if "sequence" in function else {}
        source = call(f"{function}_by", f"s, store, {columns}", options)
        con.execute(f"CREATE OR REPLACE TABLE together AS FROM {source}")
        for store in ("a", "b", None):
            alone = call(function, f"part, {columns}", options)
            part = "WITH part AS (FROM s WHERE store IS NOT DISTINCT FROM ?)"
            share = "SELECT * EXCLUDE (segment) FROM together WHERE segment IS NOT DISTINCT FROM ?"
            assert (
                con.execute(f"{share} ORDER BY ALL", [store]).fetchall()
                == con.execute(f"{part} FROM {alone} ORDER BY ALL", [store]).fetchall()
            ), source
