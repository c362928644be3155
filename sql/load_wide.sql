-- A row's items, from its cells.
SELECT
    tid,
    list_filter(
        list_transform(cells, lambda value, place: {item}),
        lambda item: item IS NOT NULL
    ) AS items
FROM (SELECT {tid} AS tid, [{values}] AS cells FROM {source})
