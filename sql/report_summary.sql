-- A row per segment, the largest first. Counts and supports give back the number of baskets.
SELECT
    segment::VARCHAR AS name,
    count(*) AS patterns,
    coalesce(round(max(count / nullif(support, 0))), 0)::BIGINT AS total,
    coalesce(max(len(pattern)), 0) AS longest
FROM patterns
GROUP BY segment
ORDER BY total DESC, segment ASC NULLS LAST
