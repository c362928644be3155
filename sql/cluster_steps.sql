-- The steps of a run on a cluster. A task makes these macros in a database of its own.

SET enable_progress_bar = false;

CREATE MACRO file_sizes(path) AS TABLE
SELECT file_name, num_rows FROM parquet_file_metadata(path) ORDER BY file_name;

CREATE MACRO file_rows(file, first_row, stop_row) AS TABLE
SELECT * EXCLUDE (file_row_number) FROM read_parquet(file, file_row_number := true)
WHERE file_row_number >= first_row AND file_row_number < stop_row;

-- A basket may span files, and their id columns may differ in width. Its id as text does not.
CREATE MACRO by_bucket(src, tid, item, pos, weight, buckets) AS TABLE
WITH __fpm_rows AS MATERIALIZED (FROM fpm._read(src, fpm._absent(), tid, item, pos, weight))
SELECT (hash(e.tid::VARCHAR) % buckets)::INTEGER AS bucket, e.* EXCLUDE (segment)
FROM fpm._entries(__fpm_rows) e
ORDER BY bucket;

CREATE MACRO bucket_entries(files, number) AS TABLE
SELECT fpm._absent() AS segment, * FROM read_parquet(files, union_by_name := true) WHERE bucket = number;

-- Each item's count, and the rows of its baskets. The row of no item has the total, and a position.
CREATE MACRO tallies(files, number) AS TABLE
WITH entries AS MATERIALIZED (FROM bucket_entries(files, number)),
baskets AS MATERIALIZED (FROM fpm._baskets(entries))
SELECT item, sum(weight)::BIGINT AS count, sum(size)::BIGINT AS rows
FROM (SELECT DISTINCT tid, item FROM entries WHERE item IS NOT NULL) JOIN baskets USING (tid)
GROUP BY item
UNION ALL BY NAME
SELECT sum(weight)::BIGINT AS count, (SELECT min(pos) FROM entries) AS pos FROM baskets;

-- Codes number all items in order, just as the client's own call does.
CREATE MACRO frequent_items(files, threshold) AS TABLE
FROM (
    SELECT item, (row_number() OVER (ORDER BY item) - 1)::INTEGER AS code, sum(count)::BIGINT AS count,
        sum(rows)::BIGINT AS rows
    FROM read_parquet(files, union_by_name := true)
    WHERE item IS NOT NULL
    GROUP BY item
) WHERE count >= threshold;

-- Rare items stay as NULL codes. Baskets get numbers that no other bucket has.
CREATE MACRO coded_rows(files, number, plan) AS TABLE
WITH entries AS MATERIALIZED (FROM bucket_entries(files, number)),
baskets AS (
    SELECT tid, weight, (number::BIGINT << 32) + row_number() OVER () AS basket
    FROM fpm._baskets(entries)
)
SELECT basket, code, shard, pos, baskets.weight
FROM entries JOIN baskets USING (tid) LEFT JOIN read_parquet(plan) USING (item);

CREATE MACRO by_shard(coded, whole, keeps_steps) AS TABLE
SELECT owner.shard, basket, code, pos, weight
FROM (SELECT DISTINCT basket, shard FROM query_table(coded) WHERE shard IS NOT NULL) owner
JOIN query_table(coded) entry USING (basket)
WHERE keeps_steps OR entry.shard >= if(whole, 0, owner.shard)
ORDER BY owner.shard;

CREATE MACRO shard_rows(files, number) AS TABLE
FROM read_parquet(files, union_by_name := true) WHERE shard = number;
