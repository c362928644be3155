-- The public counting functions: plain SQL, with no kernel behind them.

CREATE MACRO fpm._counting_request(min_support, min_count) AS TABLE
FROM fpm._request({'miner': 'counts', 'min_support': min_support, 'min_count': min_count});

CREATE MACRO fpm._is_frequent(count, total, min_count, min_support) AS
count >= min_count AND fpm._support(count, total) >= min_support;

CREATE MACRO fpm._frequent_items(src, tid, item, min_support, min_count) AS TABLE
WITH __fpm_request AS MATERIALIZED (FROM fpm._counting_request(min_support, min_count)),
__fpm_rows AS (FROM fpm._read(src, fpm._absent(), tid, item, fpm._absent(), fpm._absent())),
__fpm_entries AS MATERIALIZED (FROM fpm._entries(__fpm_rows)),
__fpm_baskets AS (FROM fpm._baskets(__fpm_entries)),
__fpm_distinct AS (SELECT DISTINCT e.tid AS basket, e.item, NULL AS pos FROM __fpm_entries e)
SELECT t.item, t.count, c.least_total AS total, t.baskets
FROM fpm._tidmap(__fpm_distinct) t, fpm._census(__fpm_baskets, __fpm_request) c
WHERE t.item IS NOT NULL AND fpm._is_frequent(t.count, c.least_total, c.min_count, c.min_support);

CREATE MACRO fpm.item_counts(src, tid, item, min_support := NULL, min_count := NULL) AS TABLE
SELECT f.item, f.count, fpm._support(f.count, f.total) AS support
FROM fpm._frequent_items(src, tid, item, min_support, min_count) f;

CREATE MACRO fpm.tidmap(src, tid, item, min_support := NULL, min_count := NULL) AS TABLE
SELECT f.item, f.count, list_sort(f.baskets, 'ASC') AS tids
FROM fpm._frequent_items(src, tid, item, min_support, min_count) f;

-- `place` is the column that orders a basket's entries: `n.item` or `n.pos`.
CREATE MACRO fpm._frequent_pairs(source_rows, place, min_support, min_count) AS TABLE
WITH __fpm_request AS MATERIALIZED (FROM fpm._counting_request(min_support, min_count)),
__fpm_entries AS MATERIALIZED (FROM fpm._entries(source_rows)),
__fpm_baskets AS MATERIALIZED (FROM fpm._baskets(__fpm_entries)),
__fpm_census AS MATERIALIZED (FROM fpm._census(__fpm_baskets, __fpm_request)),
__fpm_placed AS (SELECT * REPLACE (place AS pos) FROM fpm._numbered(__fpm_entries, __fpm_baskets) n),
__fpm_spans AS MATERIALIZED (FROM fpm._spans(__fpm_placed)),
__fpm_frequent AS MATERIALIZED (
    FROM __fpm_spans
    WHERE item IN (
        SELECT item FROM __fpm_spans GROUP BY item
        HAVING count(*) >= (SELECT least_count FROM __fpm_census))
)
SELECT item_a, item_b, count, fpm._support(count, c.least_total) AS support
FROM fpm._pair_counts(__fpm_frequent), __fpm_census c
WHERE fpm._is_frequent(count, c.least_total, c.min_count, c.min_support);

CREATE MACRO fpm.pair_counts(src, tid, item, min_support := NULL, min_count := NULL) AS TABLE
WITH __fpm_rows AS (FROM fpm._read(src, fpm._absent(), tid, item, fpm._absent(), fpm._absent()))
FROM fpm._frequent_pairs(__fpm_rows, n.item, min_support, min_count);

CREATE MACRO fpm.sequence_pair_counts(src, sid, item, pos, min_support := NULL, min_count := NULL) AS TABLE
WITH __fpm_rows AS (FROM fpm._read(src, fpm._absent(), sid, item, pos, fpm._absent()))
FROM fpm._frequent_pairs(__fpm_rows, n.pos, min_support, min_count);

-- `rows` counts the distinct entries: (basket, item), or with `pos`, (sequence, item, pos).
CREATE MACRO fpm.profile(src, tid, item, pos := fpm._absent()) AS TABLE
WITH __fpm_rows AS MATERIALIZED (FROM fpm._read(src, fpm._absent(), tid, item, pos, fpm._absent())),
__fpm_places AS (SELECT r.pos AS place FROM __fpm_rows r),
__fpm_once AS (SELECT DISTINCT e.tid, e.item, 1 AS times FROM fpm._entries(__fpm_rows) e),
__fpm_repeated AS (
    SELECT e.tid, e.item, count(DISTINCT e.pos) AS times FROM fpm._entries(__fpm_rows) e GROUP BY ALL),
__fpm_distinct AS MATERIALIZED (
    FROM fpm._either(__fpm_places, fpm._is_absent(place), __fpm_once, __fpm_repeated)),
__fpm_sizes AS (
    SELECT sum(if(d.item IS NULL, 0, times)) AS size, count(d.item) AS kinds
    FROM __fpm_distinct d
    GROUP BY d.tid
)
SELECT
    baskets, items, "rows", skipped_rows, min_size, mean_size, max_size,
    filled / nullif(baskets::DOUBLE * items, 0) AS density
FROM (
    SELECT
        count(*) AS baskets, coalesce(sum(size), 0)::BIGINT AS "rows", sum(kinds)::DOUBLE AS filled,
        min(size)::INTEGER AS min_size, avg(size) AS mean_size, max(size)::INTEGER AS max_size
    FROM __fpm_sizes
),
(SELECT count(DISTINCT d.item) AS items FROM __fpm_distinct d),
(SELECT count(*) AS skipped_rows FROM __fpm_rows r WHERE NOT fpm._is_placed(r.tid, r.pos));
