-- A basket per segment, which holds the segment's items and weighs as much as all its baskets.
SELECT s.segment, 1 AS tid, i.item, s.pos, s.total AS weight
FROM read_parquet({segments}, hive_partitioning := false) s
LEFT JOIN read_parquet({items}, hive_partitioning := false) i USING (n)
