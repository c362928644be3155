-- The last line of data, and the start of the footer below it, if there is one. A footer is a row
-- of totals, or a remark that has no delimiter and cannot be an id, such as "(6 rows)".
WITH __fpm_filled AS NOT MATERIALIZED (SELECT line, is_one_cell, c0 FROM {rows} WHERE NOT {is_blank}),
__fpm_last AS (
    SELECT coalesce(max(line), 0) AS last_line
    FROM __fpm_filled
    WHERE c0 IS NULL OR NOT (
        lower(c0) IN ('total', 'total:', 'totals', 'grand total')
        OR is_one_cell AND regexp_matches(c0, '^[`#(]| ')
    )
)
SELECT last_line, (SELECT arg_min(c0, line) FROM __fpm_filled WHERE line > last_line)
FROM __fpm_last
