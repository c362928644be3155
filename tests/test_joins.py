"""Joining patterns back, against brute force."""

import duckdb
import oracle
import pyarrow as pa
import pytest
from support import (
    SEEDS,
    call,
    load_baskets,
    load_sequences,
    random_baskets,
    random_gaps,
    random_sequences,
    rows_of,
    seeded,
)


def load_patterns(con, rng, items):
    """Lists in any order, with repeats, unknown items, an empty one and a NULL."""
    patterns = [rng.choices(range(items + 1), k=rng.randrange(5)) for _ in range(25)]
    con.register("p", pa.table({"items": pa.array([*patterns, None], pa.list_(pa.int64()))}))
    return set(map(tuple, patterns))


def test_matches_and_recount(con):
    for rng in seeded(SEEDS // 2):
        baskets = random_baskets(rng, rng.choice([5, 64, 200]), items=6)
        weights = [rng.choice([0, 1, 6]) for _ in baskets]
        load_baskets(con, baskets, weights)
        patterns = load_patterns(con, rng, 6)
        holders = {p: [i for i, b in enumerate(baskets) if set(p) <= set(b)] for p in patterns}
        assert rows_of(con, "FROM fpm.matches(p, items, t, tid, item)") == sorted(
            (pattern, 7 * tid) for pattern, tids in holders.items() for tid in tids
        )
        assert rows_of(con, "FROM fpm.recount(p, items, t, tid, item)") == sorted(
            (pattern, len(tids), len(tids) / len(baskets)) for pattern, tids in holders.items()
        )
        weighted = "SELECT items, count FROM fpm.recount(p, items, t, tid, item, weight := n)"
        assert rows_of(con, weighted) == sorted(
            (pattern, sum(weights[tid] for tid in tids)) for pattern, tids in holders.items()
        )


def test_sequence_matches_give_the_smallest_positions(con):
    for rng in seeded():
        sequences, gaps = random_sequences(rng, longest=9), random_gaps(rng)
        load_sequences(con, sequences)
        patterns, wanted = load_patterns(con, rng, 2), []
        for sid, events in enumerate(sequences):
            found = [
                (oracle.flat(p), at) for p, at in oracle.embeddings(events, oracle.Gaps(**gaps))
            ]
            first = dict(sorted(found, reverse=True)) | {(): ()}
            wanted += [(p, 7 * sid, tuple(first[p])) for p in patterns if p in first]
        source = call("sequence_matches", "p, items, t, tid, item, pos", gaps)
        assert rows_of(con, f"FROM {source}") == sorted(wanted), (source, sequences)


@pytest.mark.parametrize("rank_by", ["confidence", "lift"])
def test_recommend(con, rank_by):
    for rng in seeded(SEEDS // 3):
        load_baskets(con, random_baskets(rng, 30, items=7))
        con.execute(
            "CREATE OR REPLACE TABLE r AS "
            "FROM fpm.rules(t, tid, item, min_count := 2, max_consequent := 2)"
        )
        rules = rows_of(con, f"SELECT antecedent, consequent, {rank_by} FROM r")
        baskets, k = random_baskets(rng, 20, items=5), rng.choice([1, 2, 9])
        load_baskets(con, baskets)
        wanted = []
        for tid, basket in enumerate(baskets):
            offers = sorted(
                (-score, item, len(left), left)
                for left, right, score in rules
                for item in right
                if set(left) <= set(basket) and item not in basket
            )
            best = sorted({offer[1]: offer for offer in reversed(offers)}.values())[:k]
            wanted += [(7 * tid, o[1], rank, -o[0], o[3]) for rank, o in enumerate(best, 1)]
        query = "FROM fpm.recommend(r, t, tid, item, k := ?, rank_by := ?)"
        found = con.execute(query, [k, rank_by]).fetchall()
        assert sorted((*row[:4], tuple(row[4])) for row in found) == sorted(wanted)


def test_recommend_keeps_to_the_segment(con):
    con.execute("""
        CREATE TABLE r AS FROM (VALUES ('n', ['a'], ['x'], 0.5), (NULL, ['a'], ['y'], 0.6))
            v(segment, antecedent, consequent, confidence);
        CREATE TABLE plain AS SELECT * EXCLUDE (segment) FROM r;
        CREATE TABLE t AS FROM (VALUES ('n', 1, 'a'), ('s', 2, 'a'), (NULL, 3, 'a'))
            v(store, tid, item)
    """)
    query = "SELECT tid, item FROM fpm.recommend(r, t, tid, item, segment := store)"
    assert rows_of(con, query) == [(1, "x"), (3, "y")]
    with pytest.raises(duckdb.InvalidInputException, match="segment := "):
        con.execute("FROM fpm.recommend(r, t, tid, item)").fetchall()
    with pytest.raises(duckdb.InvalidInputException, match="no segment column"):
        con.execute("FROM fpm.recommend(plain, t, tid, item, segment := store)").fetchall()


def test_patterns_are_cast_to_the_items_type(con):
    con.execute("""
        CREATE TABLE t AS FROM (VALUES (1, 2), (1, 7)) v(tid, item);
        CREATE TABLE p AS FROM (VALUES (['2', '007']), (['1.5']), (['milk']), (['2', NULL]))
            v(items)
    """)
    counts = con.execute("SELECT items, count FROM fpm.recount(p, items, t, tid, item) ORDER BY 1")
    assert counts.fetchall() == [(["1.5"], 0), (["2", "007"], 1), (["2", None], 0), (["milk"], 0)]


def test_empty_tables(con):
    con.execute("""
        CREATE TABLE t AS SELECT 1 AS tid, 'a' AS item; CREATE TABLE no_t AS FROM t LIMIT 0;
        CREATE TABLE p AS SELECT ['a'] AS items; CREATE TABLE no_p AS FROM p LIMIT 0;
        CREATE TABLE no_r AS FROM fpm.rules(t, tid, item, min_count := 1)
    """)
    assert rows_of(con, "FROM fpm.recount(p, items, no_t, tid, item)") == [(("a",), 0, None)]
    for source in [
        "matches(p, items, no_t, tid, item)",
        "matches(no_p, items, t, tid, item)",
        "recount(no_p, items, t, tid, item)",
        "sequence_matches(p, items, no_t, tid, item, 1)",
        "sequence_matches(no_p, items, t, tid, item, 1)",
        "recommend(no_r, t, tid, item)",
        "non_redundant(no_r)",
        "measures(no_r)",
    ]:
        assert rows_of(con, f"FROM fpm.{source}") == []


@pytest.mark.parametrize(
    ("mined", "asked"),
    [
        ("1", "1::DOUBLE"),
        ("DATE '2026-01-01'", "TIMESTAMP '2026-01-01'"),
        ("1.5::DECIMAL(4, 1)", "1.5::DECIMAL(6, 2)"),
        ("{'a': 1, 'b': NULL}", "(1, NULL)"),
    ],
)
def test_recommend_takes_segments_that_are_equal_in_sql(con, mined, asked):
    assert rows_of(
        con,
        f"""WITH x AS (FROM (VALUES (1, 'a'), (1, 'b'), (2, 'a')) v(t, i)),
            r AS (FROM fpm.rules_by(x, {mined}, t, i, min_count := 1))
        SELECT tid, item FROM fpm.recommend(r, x, t, i, segment := {asked})""",
    ) == [(2, "b")]


def test_patterns_take_the_collation_of_the_items(con):
    con.execute("CREATE TABLE p AS FROM (VALUES (['A' COLLATE nocase, 'z']), (['a'])) v(items)")
    con.execute("CREATE TABLE y AS SELECT 1 AS t, unnest(['a', 'z']) AS i")
    counts = "SELECT len(items), count FROM fpm.recount(p, items, y, t, {})"
    assert rows_of(con, counts.format("i")) == [(1, 1), (2, 0)]
    assert rows_of(con, counts.format("i COLLATE nocase")) == [(1, 1), (2, 1)]
