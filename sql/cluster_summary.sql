-- One basket that holds every item of a cluster's input, and weighs as much as all its baskets.
WITH tallies AS (FROM read_parquet({tallies}, union_by_name := true))
SELECT 1 AS tid, item, pos, weight
FROM (SELECT DISTINCT item FROM tallies),
    (SELECT min(pos) AS pos, sum(count) AS weight FROM tallies WHERE item IS NULL)
WHERE weight IS NOT NULL
