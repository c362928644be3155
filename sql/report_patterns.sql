-- The head of every query of the report: a table of any kind of pattern, in one form.
-- `pattern` is all of a row's items; the table's own columns stay as they are, in `original`.
WITH patterns AS NOT MATERIALIZED (
    SELECT
        {segment} AS segment, {pattern} AS pattern, count, support::DOUBLE AS support,
        {confidence}::DOUBLE AS confidence, {lift}::DOUBLE AS lift,
        support * (1 - 1 / greatest({lift}::DOUBLE, 1e-300)) AS leverage, __fpm_row AS original
    FROM {table} __fpm_row
)
