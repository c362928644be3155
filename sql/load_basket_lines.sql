-- The lines that are baskets: in each file, from the first that is filled to the last.
WITH __fpm_starts AS (SELECT file, min(place) - 1 AS start FROM {lines} GROUP BY file),
__fpm_candidates AS MATERIALIZED (
    SELECT file, place - start AS line, if(regexp_full_match(text, {blank}), '', text) AS text
    FROM {lines} JOIN __fpm_starts USING (file)
    WHERE place - start > {skip} AND NOT regexp_full_match(text, {remark})
),
__fpm_bounds AS (
    SELECT file, min(line) AS first_line, max(line) AS last_line
    FROM __fpm_candidates
    WHERE text <> ''
    GROUP BY file
)
SELECT row_number() OVER (ORDER BY file ASC, line ASC) AS tid, file, line, text
FROM __fpm_candidates JOIN __fpm_bounds USING (file)
WHERE line BETWEEN first_line AND last_line
ORDER BY tid ASC
