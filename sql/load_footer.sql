-- The last line of data, and the start of the footer below it, if there is one. A footer is a row
-- of totals, or a remark alone in the first cell: "(6 rows)", or a phrase below one-word values.
WITH __fpm_filled AS NOT MATERIALIZED (FROM {rows} WHERE NOT {all_blank}),
__fpm_last AS (
    SELECT coalesce(max(line), 0) AS last_line
    FROM __fpm_filled
    WHERE c0 IS NULL OR NOT {may_have_footer} OR NOT (
        lower(c0) IN ('total', 'total:', 'totals', 'grand total')
        OR {rest_blank} AND (
            regexp_matches(c0, '^(```|# |\(\d+ rows?\b)')
            OR c0 LIKE '% % %' AND (SELECT c0 NOT LIKE '% %' FROM __fpm_filled LIMIT 1)
        ) IS TRUE
    )
)
SELECT last_line, (SELECT arg_min(c0, line) FROM __fpm_filled WHERE line > last_line)
FROM __fpm_last
