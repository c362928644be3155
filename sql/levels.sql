-- Levels 1 and 2: the steps that the miners and the public counting functions share.

-- The vertical layout. `count` is exact only if `entries` has no repeats; the miners leave those
-- in, and drop them in the kernel, because DISTINCT costs more than most searches.
CREATE MACRO fpm._tidmap(entries) AS TABLE
SELECT item, count(*) AS count, list(basket) AS baskets, list(pos) AS positions
FROM query_table(entries)
GROUP BY item;

-- Where each item first and last occurs in each basket.
CREATE MACRO fpm._spans(entries) AS TABLE
SELECT basket, item, min(pos) AS first_pos, max(pos) AS last_pos, first(segment) AS segment,
    CASE WHEN fpm._is_absent(first(e.weight)) THEN 1 ELSE first(e.weight)::BIGINT END AS weight
FROM query_table(entries) e
GROUP BY basket, item;

-- The pairs "a, later b" of each segment, with one of their baskets to tell which.
-- For itemsets, an item's position is the item itself.
CREATE MACRO fpm._pair_counts(spans) AS TABLE
SELECT min(a.basket) AS basket, a.item AS item_a, b.item AS item_b, sum(a.weight)::BIGINT AS count
FROM query_table(spans) a JOIN query_table(spans) b ON a.basket = b.basket AND a.first_pos < b.last_pos
GROUP BY a.segment, a.item, b.item;

CREATE MACRO fpm._support(count, total) AS count::DOUBLE / total::DOUBLE;
