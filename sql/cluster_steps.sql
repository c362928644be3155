-- The steps of a run on a cluster. A task makes these macros in a database of its own.
-- `n` numbers segments and `code` items, in ascending order, just as a mining call does.

SET enable_progress_bar = false;
SET preserve_insertion_order = false;
SET arrow_lossless_conversion = true;
-- Or a whole row group is held at once, however large.
SET disable_parquet_prefetching = true;
SET enable_external_file_cache = false;

CREATE MACRO file_sizes(path) AS TABLE
SELECT file_name, num_rows FROM parquet_file_metadata(path) ORDER BY file_name;

-- Read through the whole glob, a file has the types and Hive partitions that one machine would see.
CREATE MACRO whole_file(path, file) AS TABLE
FROM read_parquet(path, filename := '__fpm_file') WHERE __fpm_file = file;

CREATE MACRO part_of_file(path, file, first_row, stop_row) AS TABLE
FROM read_parquet(path, filename := '__fpm_file')
WHERE __fpm_file = file AND file_row_number >= first_row AND file_row_number < stop_row;

-- The scratch folder's path may look like a partition.
CREATE MACRO scratch_rows(files) AS TABLE FROM read_parquet(files, hive_partitioning := false);

CREATE MACRO numbered_items(entries) AS TABLE
SELECT item, (row_number() OVER () - 1)::INTEGER AS code
FROM (SELECT DISTINCT item FROM query_table(entries) WHERE item IS NOT NULL);

CREATE MACRO coded_entries(entries, items) AS TABLE
SELECT e.* REPLACE (i.code AS item) FROM query_table(entries) e LEFT JOIN query_table(items) i USING (item);

-- A bucket's counts, by the values that its numbers stand for. A row with no item has a segment's
-- total, and one position to tell their type.
CREATE MACRO tallies(entries, items, counts, totals) AS TABLE
WITH segments AS MATERIALIZED (
    SELECT segment, min(pos) AS pos, row_number() OVER (ORDER BY segment ASC) - 1 AS n
    FROM query_table(entries)
    GROUP BY segment
)
SELECT segment, n, item, code, count, rows
FROM query_table(counts) JOIN query_table(items) USING (code) JOIN segments USING (n)
UNION ALL BY NAME
SELECT segment, n, pos, total AS count FROM query_table(totals) JOIN segments USING (n);

CREATE MACRO segment_totals(tallies) AS TABLE
SELECT segment, min(pos) AS pos, sum(count)::BIGINT AS total,
    row_number() OVER (ORDER BY segment ASC) - 1 AS n
FROM scratch_rows(tallies)
WHERE item IS NULL
GROUP BY segment;

-- The items that may be frequent in some segment. The client's own call has the exact thresholds.
CREATE MACRO item_totals(tallies, segments, min_support, min_count) AS TABLE
WITH totals AS MATERIALIZED (
    SELECT s.n, t.item, sum(t.count)::BIGINT AS count, sum(t.rows)::BIGINT AS rows,
        sum(t.count) + 2 >= greatest(min_count, min_support * first(s.total)) AS may_be_frequent
    FROM scratch_rows(tallies) t JOIN query_table(segments) s ON t.segment IS NOT DISTINCT FROM s.segment
    WHERE t.item IS NOT NULL
    GROUP BY s.n, t.item
),
codes AS (
    SELECT item, (row_number() OVER (ORDER BY item ASC) - 1)::INTEGER AS code
    FROM (SELECT DISTINCT item FROM totals WHERE may_be_frequent)
)
SELECT n, item, code, count, rows FROM totals JOIN codes USING (item);

CREATE MACRO new_codes(tallies, items) AS TABLE
SELECT DISTINCT t.code AS old, i.code AS new
FROM scratch_rows(tallies) t JOIN (SELECT DISTINCT item, code FROM scratch_rows(items)) i USING (item);

CREATE MACRO new_segments(tallies, all_segments) AS TABLE
SELECT s.n AS new, (SELECT count(*) FROM scratch_rows(all_segments)) AS segments
FROM scratch_rows(tallies) t JOIN scratch_rows(all_segments) s ON t.segment IS NOT DISTINCT FROM s.segment
WHERE t.item IS NULL
ORDER BY t.n;
