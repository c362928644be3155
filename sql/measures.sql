-- Functions over a table of rules. Both keep to the segment, where the rules have that column.

CREATE MACRO fpm._with_segment_key(rules) AS TABLE
SELECT
    * EXCLUDE (__fpm_one),
    row(*COLUMNS(lambda name: lower(name) IN ('segment', '__fpm_one'))) AS __fpm_segment
FROM (SELECT *, 1 AS __fpm_one FROM query_table(rules));

-- The 2x2 table of a rule. Products are HUGEINT, so that their differences are exact.
CREATE MACRO fpm._cells(a, x, y, n) AS
CASE WHEN 0 <= a AND a <= least(x, y) AND x + y - a <= n AND (a + x + y + n) IS NOT NULL
    THEN {
        'a': a::DOUBLE, 'b': (x - a)::DOUBLE, 'c': (y - a)::DOUBLE, 'd': (n - x - y + a)::DOUBLE,
        'x': x::DOUBLE, 'y': y::DOUBLE, 'n': n::DOUBLE,
        'excess': (n::HUGEINT * a - x::HUGEINT * y)::DOUBLE  -- which is also ad - bc
    }
    ELSE error('count, antecedent_count, consequent_count and total are ' || [a, x, y, n]::VARCHAR
        || ', which form no 2x2 table: those of sequence rules need not')
END;

CREATE MACRO fpm._measures(a, b, c, d, x, y, n, excess) AS {
    'jaccard': fpm._ratio(a, x + y - a),
    'cosine': fpm._ratio(a, sqrt(x * y)),
    'kulczynski': (fpm._ratio(a, x) + fpm._ratio(a, y)) / 2,
    'certainty': fpm._ratio(excess, x * (n - y)),
    'zhang': fpm._ratio(excess, greatest(a * (n - x), x * c)),
    'imbalance': fpm._ratio(abs(x - y), x + y - a),
    'added_value': fpm._ratio(excess, x * n),
    'odds_ratio': fpm._ratio(a * d, b * c),
    'relative_risk': fpm._ratio(a * (n - x), x * c),
    'yule_q': fpm._ratio(excess, a * d + b * c),
    'kappa': fpm._ratio(2 * excess, x * (n - y) + y * (n - x)),
    'phi': fpm._ratio(excess, sqrt(x * y * (n - x) * (n - y))),
    'chi_squared': fpm._ratio(n * excess * excess, x * y * (n - x) * (n - y)),
    'p_value': __fpm_fisher(a::BIGINT, x::BIGINT, y::BIGINT, n::BIGINT)
};

-- q_value is Benjamini and Hochberg's: the least p * rows / rank from this row's p upwards.
CREATE MACRO fpm.measures(rules) AS TABLE
WITH __fpm_tables AS (
    SELECT *, fpm._cells(
        count::BIGINT, antecedent_count::BIGINT, consequent_count::BIGINT, total::BIGINT) AS __fpm_t
    FROM fpm._with_segment_key(rules)
),
__fpm_measured AS (
    SELECT * EXCLUDE (__fpm_t), fpm._measures(
        __fpm_t.a, __fpm_t.b, __fpm_t.c, __fpm_t.d, __fpm_t.x, __fpm_t.y, __fpm_t.n, __fpm_t.excess
    ) AS __fpm_m
    FROM __fpm_tables
),
__fpm_scaled AS (
    SELECT *, __fpm_m.p_value / cume_dist() OVER (
        PARTITION BY __fpm_segment ORDER BY __fpm_m.p_value ASC) AS __fpm_q
    FROM __fpm_measured
)
SELECT
    * EXCLUDE (__fpm_segment, __fpm_m, __fpm_q),
    __fpm_m.*,
    min(__fpm_q) OVER (PARTITION BY __fpm_segment ORDER BY __fpm_m.p_value DESC) AS q_value
FROM __fpm_scaled;

-- Rules with one consequent form a segment, in which antecedents are both patterns and baskets.
CREATE MACRO fpm.non_redundant(rules) AS TABLE
WITH __fpm_given AS MATERIALIZED (
    SELECT *, (row_number() OVER () - 1)::INTEGER AS __fpm_rule FROM fpm._with_segment_key(rules)),
__fpm_lists AS MATERIALIZED (
    SELECT
        __fpm_rule AS pattern, coalesce(antecedent, []) AS list, 0 AS tag,
        dense_rank() OVER (ORDER BY __fpm_segment, list_sort(consequent)) AS segment,
        list_unique(antecedent) AS size, confidence
    FROM __fpm_given
),
__fpm_rows AS (FROM fpm._read(__fpm_lists, segment, pattern, list, fpm._absent(), fpm._absent())),
__fpm_request AS MATERIALIZED (FROM fpm._lookup_request('matches')),
__fpm_job AS MATERIALIZED (FROM fpm._lookup_job(__fpm_rows, __fpm_request, __fpm_lists)),
__fpm_pairs AS (
    SELECT found.pattern AS general, tids[found.basket] + 1 AS special, sizes, confidences
    FROM (SELECT unnest(__fpm_matches(id, state)) AS found FROM fpm._turns(__fpm_job)), (
        FROM __fpm_job, (
            SELECT list(size ORDER BY pattern ASC) AS sizes,
                list(confidence ORDER BY pattern ASC) AS confidences
            FROM __fpm_lists))
)
SELECT * EXCLUDE (__fpm_segment, __fpm_rule)
FROM __fpm_given
WHERE __fpm_rule + 1 NOT IN (
    SELECT DISTINCT special FROM __fpm_pairs
    WHERE sizes[general] < sizes[special] AND confidences[general] >= confidences[special]);
