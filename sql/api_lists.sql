-- A list of lists as (tid, item, pos). An empty list gives a NULL item, so that it still counts.
CREATE TEMP VIEW data AS
SELECT tid, unnest(items) AS item, unnest(generate_series(1, greatest(len(items), 1))) AS pos
FROM lists;
