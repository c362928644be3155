-- The first rows of one segment in one order. DuckDB keeps a small heap and sorts nothing else.
SELECT {columns}
FROM (
    FROM patterns
    WHERE segment::VARCHAR IS NOT DISTINCT FROM $segment
        AND len(pattern) >= $min_size
        AND {needed} IS NOT NULL
    ORDER BY {measure} DESC, count DESC, len(pattern) ASC, pattern ASC, confidence DESC
    LIMIT $rows
)
