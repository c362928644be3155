"""fpm.measures against its formulas and SciPy, and fpm.non_redundant against its definition."""

import math
import random
from fractions import Fraction

import duckdb
import numpy as np
import pyarrow as pa
import pytest
from scipy import stats
from support import SEEDS, load_baskets, random_baskets, rows_of, seeded

NAMES = ("count", "antecedent_count", "consequent_count", "total")


def measured(con, tables, **columns):
    con.register("r", pa.table(dict(zip(NAMES, zip(*tables, strict=True), strict=True)) | columns))
    return con.sql("FROM fpm.measures(r)").to_arrow_table().to_pylist()


def ratio(above, below):
    if below == 0:
        return math.copysign(math.inf, above) if above else None
    return float(Fraction(above) / Fraction(below))


def formulas(a, x, y, n):
    b, c, d, excess = x - a, y - a, n - x - y + a, n * a - x * y
    return {
        "jaccard": ratio(a, x + y - a),
        "cosine": ratio(a, math.sqrt(x * y)),
        "kulczynski": (a / x + a / y) / 2,
        "certainty": ratio(excess, x * (n - y)),
        "zhang": ratio(excess, max(a * (n - x), x * c)),
        "imbalance": ratio(abs(x - y), x + y - a),
        "added_value": float(Fraction(a, x) - Fraction(y, n)),
        "odds_ratio": ratio(a * d, b * c),
        "relative_risk": ratio(a * (n - x), x * c),
        "yule_q": ratio(a * d - b * c, a * d + b * c),
        "kappa": ratio(2 * (a * d - b * c), x * (n - y) + y * (n - x)),
        "phi": ratio(excess, math.sqrt(x * y * (n - x) * (n - y))),
        "chi_squared": ratio(n * excess**2, x * y * (n - x) * (n - y)),
    }


def random_tables(total, count=40):
    """Counts near independence, where p-values are neither 0 nor 1 and differences cancel."""
    rng = random.Random(total)
    for _ in range(count):
        x, y = (max(1, round(total ** rng.uniform(0.4, 1))) for _ in range(2))
        a = round(x * y / total + rng.gauss(0, 3) * math.sqrt(1 + x * y / total))
        yield min(max(a, x + y - total, 0), x, y), x, y, total


def test_every_small_table_and_some_huge_ones(con):
    small = [
        (a, x, y, n)
        for n in range(1, 7)
        for x in range(1, n + 1)
        for y in range(1, n + 1)
        for a in range(max(0, x + y - n), min(x, y) + 1)
    ]
    for row in measured(con, [*small, *random_tables(10**10)]):
        wanted = formulas(*(row[name] for name in NAMES))
        for name, value in wanted.items():
            assert row[name] == (value and pytest.approx(value, rel=1e-12, abs=0)), (name, row)


@pytest.mark.parametrize("total", [1, 7, 100, 10**4, 10**6, 10**8, 10**10])
def test_fisher_against_scipy(con, total):
    for row in measured(con, list(random_tables(total, 12))):
        a, x, y, n = (row[name] for name in NAMES)
        # SciPy's own error grows with the total. Its sf takes minutes at the largest.
        if total <= 10**6:
            wanted = stats.hypergeom.sf(a - 1, n, x, y)
        else:
            counts = np.arange(a, min(x, y, a + 100 + 30 * math.isqrt(x * y // n)) + 1)
            wanted = np.exp(stats.hypergeom.logpmf(counts, n, x, y)).sum()
        assert row["p_value"] == pytest.approx(wanted, rel=1e-9 + total * 1e-14, abs=1e-300)


def test_q_values_against_scipy_within_each_segment(con):
    tables = [*random_tables(500), *random_tables(500, 10)]  # with ties
    rows = measured(con, tables, segment=[("a", "b", None)[i % 3] for i in range(len(tables))])
    for segment in ("a", "b", None):
        own = [row for row in rows if row["segment"] == segment]
        wanted = stats.false_discovery_control([row["p_value"] for row in own])
        assert [row["q_value"] for row in own] == pytest.approx(list(wanted), rel=1e-12)


@pytest.mark.parametrize("table", [(5, 4, 9, 10), (1, 8, 8, 10), (-1, 1, 1, 3), (None, 1, 1, 3)])
def test_counts_that_form_no_table_are_refused(con, table):
    with pytest.raises(duckdb.InvalidInputException, match="no 2x2 table"):
        measured(con, [table, (1, 1, 1, 1)])


def test_non_redundant(con):
    for rng in seeded(SEEDS // 4):
        load_baskets(con, random_baskets(rng, 30, items=5))
        # Some rules are missing, so the more general one need not be just one item shorter.
        con.execute("""
            CREATE OR REPLACE TABLE r AS SELECT segment, antecedent, consequent, confidence
            FROM fpm.rules_by(t, tid % 2, tid, item, min_count := 1, max_consequent := 2)
            WHERE hash(antecedent) % 3 > 0
        """)
        rules = rows_of(con, "FROM r")
        assert rows_of(con, "FROM fpm.non_redundant(r)") == [
            rule
            for rule in rules
            if not any(
                other[::2] == rule[::2] and set(other[1]) < set(rule[1]) and other[3] >= rule[3]
                for other in rules
            )
        ]
