-- Levels 1 and 2: the steps that the miners and the public counting functions share.

-- The vertical layout. `count` is exact only if `entries` has no repeats; the miners leave those
-- in, and drop them in the kernel, because DISTINCT costs more than most searches.
CREATE MACRO fpm._tidmap(entries) AS TABLE
SELECT item, count(*) AS count, list(basket) AS baskets, list(pos) AS positions
FROM query_table(entries)
GROUP BY item;

-- Where each item first and last occurs in each basket.
CREATE MACRO fpm._spans(entries) AS TABLE
SELECT basket, item, min(pos) AS first_pos, max(pos) AS last_pos
FROM query_table(entries)
WHERE item IS NOT NULL
GROUP BY basket, item;

-- Frequent pairs "a, later b". For itemsets an item's position is the item itself.
CREATE MACRO fpm._pair_counts(spans, baskets, segments) AS TABLE
SELECT
    s.first_basket, a.item AS item_a, b.item AS item_b, sum(k.weight)::BIGINT AS count, s.total
FROM query_table(spans) a
JOIN query_table(spans) b ON a.basket = b.basket AND a.first_pos < b.last_pos
JOIN query_table(baskets) k ON k.basket = a.basket
JOIN query_table(segments) s ON s.segment IS NOT DISTINCT FROM k.segment
GROUP BY s.first_basket, s.total, s.threshold, a.item, b.item
HAVING sum(k.weight) >= s.threshold;

CREATE MACRO fpm._support(count, total) AS count::DOUBLE / total::DOUBLE;
