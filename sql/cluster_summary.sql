-- A basket per segment, which holds the segment's items and weighs as much as all its baskets.
SELECT s.segment, 1 AS tid, i.item, s.pos, s.total AS weight
FROM read_parquet({segments}) s LEFT JOIN read_parquet({items}) i USING (n)
