-- Positions of any type reach the kernels as ranks, called times. Gap limits reach them as the
-- time that each time can reach, so all arithmetic on dates and numbers stays SQL's own.

CREATE MACRO fpm._times(entries) AS TABLE
SELECT pos, (row_number() OVER (ORDER BY pos ASC) - 1)::INTEGER AS time
FROM query_table(entries)
GROUP BY pos;

-- These bind for every pairing of position and gap, so that a wrong one gets our own message.
CREATE MACRO fpm._unless_interval(gap INTERVAL) AS NULL, (gap) AS gap;

CREATE MACRO fpm._as_number(gap VARCHAR) AS NULL::TINYINT, (gap) AS fpm._unless_interval(gap);

CREATE MACRO fpm._as_interval(gap) AS
coalesce(to_days(try_cast(gap AS INTEGER)), try_cast(gap AS INTERVAL));

CREATE MACRO fpm._plus
    (pos DATE, gap) AS pos + fpm._as_interval(gap),
    (pos TIMESTAMP, gap) AS pos + fpm._as_interval(gap),
    (pos TIMESTAMP_NS, gap) AS make_timestamp_ns(
        epoch_ns(pos) + 1000 * (epoch_us(pos::TIMESTAMP + fpm._as_interval(gap)) - epoch_us(pos::TIMESTAMP))),
    (pos TIMESTAMPTZ, gap) AS pos + fpm._as_interval(gap),
    (pos VARCHAR, gap) AS pos,
    (pos TIME, gap) AS pos,
    (pos, gap) AS pos + fpm._as_number(gap);

-- For each time, the first time at or after pos + min_gap, and the last at or before the other two.
-- A sum that overflows is beyond every position, and is left out.
CREATE MACRO fpm._clock(times, request) AS TABLE
WITH __fpm_bounds AS (
    SELECT time, unnest([0, 1, 2]) AS kind, unnest([
        try(fpm._plus(pos, options.min_gap)),
        try(fpm._plus(pos, options.max_gap)),
        try(fpm._plus(pos, options.max_span))]) AS bound
    FROM query_table(times), query_table(request)
),
-- One sort. DuckDB can take quadratic time over an ASOF join, or over a window with a FILTER.
-- A position has no kind. Among equals it sorts after a min_gap bound, and before the other two.
__fpm_merged AS (
    SELECT time, kind, sum((kind IS NULL)::INTEGER) OVER (
        ORDER BY bound ASC, coalesce(2 * kind, 1) ASC ROWS UNBOUNDED PRECEDING) AS times_before
    FROM (
        SELECT time, kind, bound FROM __fpm_bounds WHERE bound IS NOT NULL
        UNION ALL SELECT time, NULL, pos FROM query_table(times))
),
__fpm_limited AS (
    SELECT {
        'pos_type': (SELECT typeof(first(pos)) FROM query_table(times)),
        'times': (SELECT count(*) FROM query_table(times)),
        'reaches': list({'time': time, 'kind': kind, 'reach': (times_before - sign(kind))::INTEGER})
    } AS clock
    FROM __fpm_merged
    WHERE kind IS NOT NULL
),
__fpm_free AS (SELECT true AS is_free)
FROM fpm._either(request, fpm._gives(options, 'min_gap|max_gap|max_span'), __fpm_limited, __fpm_free);
