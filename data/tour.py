"""The queries that `fpmsql demo` runs on the demo shop."""

from collections.abc import Iterator
from typing import NamedTuple

import duckdb


class Step(NamedTuple):
    heading: str
    note: str
    sql: str


BUNDLES = """\
WITH bundles AS (
    FROM fpm.itemsets(sales, order_id, product,
                      min_support := 0.01, min_size := 3, max_size := 3))
SELECT m.items AS bundle, count(*) AS orders, sum(o.margin) AS margin
FROM fpm.matches(bundles, items, sales, order_id, product) m
JOIN orders o ON o.order_id = m.tid
GROUP BY ALL ORDER BY margin DESC LIMIT 5"""

MISSED_SALES = """\
SELECT antecedent[1] AS bought, name AS forgot,
       antecedent_count - count AS orders, orders * margin AS lost_margin
FROM fpm.rules(sales, order_id, product,
               min_support := 0.01, min_confidence := 0.6, max_size := 2)
JOIN products ON name = consequent[1]
ORDER BY lost_margin DESC LIMIT 5"""

STORES = """\
WITH lines AS (FROM sales JOIN orders USING (order_id))
SELECT segment AS store, items AS bundle, round(100 * support, 1) AS percent
FROM fpm.itemsets_by(lines, store, order_id, product, min_size := 3, top_k := 2)
ORDER BY store, support DESC"""

NEXT_VISIT = """\
WITH history AS (FROM sales JOIN orders USING (order_id))
SELECT antecedent[1] AS bought, consequent[1] AS later, count AS customers,
       round(confidence, 2) AS confidence, round(lift, 1) AS lift
FROM fpm.sequence_rules(history, customer_id, product, ordered_at,
                        min_count := 30, max_size := 2)
ORDER BY lift DESC LIMIT 3"""

CHECKOUT = """\
SELECT items AS path, count AS sessions
FROM fpm.sequences(clicks, session_id, page, clicked_at,
                   ends_with := 'checkout', max_span := INTERVAL 10 MINUTE,
                   max_skip := 0, min_size := 4, top_k := 5)
ORDER BY sessions DESC"""


def tour(con: duckdb.DuckDBPyConnection) -> Iterator[Step]:
    """The steps, for a connection that holds the demo shop. None of them writes anything."""
    [(orders, sessions)] = con.execute(
        "SELECT (SELECT count(*) FROM orders), count(DISTINCT session_id) FROM clicks"
    ).fetchall()
    yield Step(
        "Which bundles bring in the most?",
        f"Itemsets from {orders:,} orders, with the margin of the orders that hold them.",
        BUNDLES,
    )
    yield Step(
        "What do shoppers forget?",
        "Rules, and the margin to win if the orders that break them followed them.",
        MISSED_SALES,
    )
    yield Step(
        "How do the stores differ?",
        "Each store is mined on its own, with no threshold to guess.",
        STORES,
    )
    yield Step(
        "What brings customers back?",
        "Sequence rules over each customer's orders, in time order.",
        NEXT_VISIT,
    )
    yield Step(
        "Which paths reach the checkout within ten minutes?",
        f"Runs of adjacent pages in {sessions:,} visits to the web shop.",
        CHECKOUT,
    )
