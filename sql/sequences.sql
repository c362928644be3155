-- Sequences of items, and of steps that hold several items.

CREATE MACRO fpm.sequences_by(
    src, segment, sid, item, pos, min_support := NULL, min_count := NULL, top_k := NULL,
    target := 'all', min_gap := NULL, max_gap := NULL, max_span := NULL, max_skip := NULL,
    starts_with := NULL, ends_with := NULL, min_size := NULL, max_size := NULL, containing := NULL,
    excluding := NULL, weight := fpm._absent(), max_patterns := 10000000, algorithm := 'auto',
    pairs := 'auto', routing := NULL, pruning := NULL, caching := NULL
) AS TABLE
WITH __fpm_request AS MATERIALIZED (FROM fpm._request({
    'miner': 'sequences', 'min_support': min_support, 'min_count': min_count, 'top_k': top_k,
    'target': target, 'min_gap': min_gap, 'max_gap': max_gap, 'max_span': max_span,
    'max_skip': max_skip, 'min_size': min_size, 'max_size': max_size, 'max_patterns': max_patterns,
    'algorithm': algorithm, 'pairs': pairs, 'routing': routing, 'pruning': pruning,
    'caching': caching,
    'named': [
        fpm._texts(containing), fpm._texts(excluding), fpm._texts(starts_with),
        fpm._texts(ends_with)]
})),
__fpm_rows AS MATERIALIZED (FROM fpm._read(src, segment, sid, item, pos, weight)),
__fpm_job AS MATERIALIZED (FROM fpm._sequence_job(
    __fpm_rows, __fpm_request, fpm._has_gaps(min_gap, max_gap, max_span), max_skip))
FROM fpm._patterns(__fpm_job);

CREATE MACRO fpm.sequences(
    src, sid, item, pos, min_support := NULL, min_count := NULL, top_k := NULL, target := 'all',
    min_gap := NULL, max_gap := NULL, max_span := NULL, max_skip := NULL, starts_with := NULL,
    ends_with := NULL, min_size := NULL, max_size := NULL, containing := NULL, excluding := NULL,
    weight := fpm._absent(), max_patterns := 10000000, algorithm := 'auto', pairs := 'auto',
    routing := NULL, pruning := NULL, caching := NULL
) AS TABLE
SELECT * EXCLUDE (segment) FROM fpm.sequences_by(
    src, fpm._absent(), sid, item, pos, min_support, min_count, top_k, target, min_gap, max_gap,
    max_span, max_skip, starts_with, ends_with, min_size, max_size, containing, excluding, weight,
    max_patterns, algorithm, pairs, routing, pruning, caching
);

CREATE MACRO fpm._step_patterns(job) AS TABLE
SELECT
    segment_values[found.segment] AS segment,
    list_transform(found.steps, lambda step: fpm._decode(step, dictionary, is_labelled)) AS steps,
    found.size,
    found.count,
    fpm._support(found.count, fpm._total(totals, found.segment)) AS support
FROM (SELECT unnest(__fpm_steps(id, state)) AS found FROM fpm._turns(job)), query_table(job);

CREATE MACRO fpm.basket_sequences_by(
    src, segment, sid, item, pos, min_support := NULL, min_count := NULL, top_k := NULL,
    target := 'all', min_gap := NULL, max_gap := NULL, max_span := NULL, max_skip := NULL,
    starts_with := NULL, ends_with := NULL, min_size := NULL, max_size := NULL, containing := NULL,
    excluding := NULL, weight := fpm._absent(), max_patterns := 10000000, algorithm := 'auto',
    pairs := 'auto'
) AS TABLE
WITH __fpm_request AS MATERIALIZED (FROM fpm._request({
    'miner': 'basket_sequences', 'min_support': min_support, 'min_count': min_count, 'top_k': top_k,
    'target': target, 'min_gap': min_gap, 'max_gap': max_gap, 'max_span': max_span,
    'max_skip': max_skip, 'min_size': min_size, 'max_size': max_size, 'max_patterns': max_patterns,
    'algorithm': algorithm, 'pairs': pairs,
    'named': [
        fpm._texts(containing), fpm._texts(excluding), fpm._texts(starts_with),
        fpm._texts(ends_with)]
})),
__fpm_rows AS MATERIALIZED (FROM fpm._read(src, segment, sid, item, pos, weight)),
__fpm_job AS MATERIALIZED (FROM fpm._sequence_job(
    __fpm_rows, __fpm_request, fpm._has_gaps(min_gap, max_gap, max_span), max_skip))
FROM fpm._step_patterns(__fpm_job);

CREATE MACRO fpm.basket_sequences(
    src, sid, item, pos, min_support := NULL, min_count := NULL, top_k := NULL, target := 'all',
    min_gap := NULL, max_gap := NULL, max_span := NULL, max_skip := NULL, starts_with := NULL,
    ends_with := NULL, min_size := NULL, max_size := NULL, containing := NULL, excluding := NULL,
    weight := fpm._absent(), max_patterns := 10000000, algorithm := 'auto', pairs := 'auto'
) AS TABLE
SELECT * EXCLUDE (segment) FROM fpm.basket_sequences_by(
    src, fpm._absent(), sid, item, pos, min_support, min_count, top_k, target, min_gap, max_gap,
    max_span, max_skip, starts_with, ends_with, min_size, max_size, containing, excluding, weight,
    max_patterns, algorithm, pairs
);
