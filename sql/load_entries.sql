-- From (tid, items) to a row per item. An empty basket gets a NULL item, so that it still counts.
SELECT tid, unnest(items) AS item, unnest(range(1, greatest(len(items), 1) + 1))::INTEGER AS pos
FROM ({baskets})
