"""The counting functions, which are plain SQL."""

import oracle
from support import (
    SEEDS,
    load_baskets,
    load_sequences,
    random_baskets,
    random_sequences,
    rows_of,
    seeded,
)


def test_items_tidmap_and_pairs(con):
    for rng in seeded(SEEDS // 4):
        baskets, least = random_baskets(rng), rng.randint(1, 4)
        load_baskets(con, baskets)
        rows = sorted(
            (*k, n, n / len(baskets)) for k, n in oracle.frequent_itemsets(baskets, least).items()
        )
        singles, arguments = (
            [row for row in rows if len(row) == 3],
            f"t, tid, item, min_count := {least}",
        )
        assert rows_of(con, f"FROM fpm.item_counts({arguments})") == singles
        assert rows_of(con, f"FROM fpm.pair_counts({arguments})") == [
            r for r in rows if len(r) == 4
        ]
        assert rows_of(con, f"FROM fpm.tidmap({arguments})") == [
            (item, count, tuple(7 * tid for tid, basket in enumerate(baskets) if item in basket))
            for item, count, _ in singles
        ]


def test_sequence_pairs(con):
    for rng in seeded(SEEDS // 4):
        sequences = random_sequences(rng)
        load_sequences(con, sequences)
        supports = {
            p: (n, n / len(sequences))
            for p, n in oracle.frequent_sequences(sequences, oracle.Gaps()).items()
        }
        assert rows_of(
            con, "FROM fpm.sequence_pair_counts(t, tid, item, pos, min_support := 0.3)"
        ) == sorted(
            (*oracle.flat(p), *found)
            for p, found in supports.items()
            if len(p) == 2 and found[1] >= 0.3
        )


def test_profile(con):
    con.execute("""
        CREATE TABLE t AS FROM (VALUES
            (1, 'a', 1), (1, 'a', 2), (1, 'b', NULL), (2, 'b', 1), (3, NULL, 1), (NULL, 'c', 1)
        ) v(tid, item, pos)
    """)
    assert rows_of(con, "FROM fpm.profile(t, tid, item)") == [(3, 2, 3, 1, 0, 1.0, 2, 0.5)]
    assert rows_of(con, "FROM fpm.profile(t, tid, item, pos := pos)") == [
        (3, 2, 3, 2, 0, 1.0, 2, 1 / 3)
    ]
    assert rows_of(con, "WITH e AS (FROM t LIMIT 0) FROM fpm.profile(e, tid, item)") == [
        (0, 0, 0, 0, None, None, None, None)
    ]
