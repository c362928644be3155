-- Sequences of items, and of steps that hold several items.

CREATE MACRO fpm.sequences_by(
    src, segment, sid, item, pos, min_support := NULL, min_count := NULL, top_k := NULL,
    target := 'all', min_gap := NULL, max_gap := NULL, max_span := NULL, max_skip := NULL,
    starts_with := NULL, ends_with := NULL, min_size := NULL, max_size := NULL, containing := NULL,
    excluding := NULL, weight := fpm._absent(), max_patterns := NULL, algorithm := NULL,
    pairs := NULL, routing := NULL, pruning := NULL, caching := NULL
) AS TABLE
WITH __fpm_job AS MATERIALIZED (FROM fpm._sequence_job(src, segment, sid, item, pos, weight, {
    'miner': 'sequences', 'min_support': min_support, 'min_count': min_count, 'top_k': top_k,
    'target': target, 'min_gap': min_gap, 'max_gap': max_gap, 'max_span': max_span,
    'max_skip': max_skip, 'min_size': min_size, 'max_size': max_size, 'max_patterns': max_patterns,
    'algorithm': algorithm, 'pairs': pairs, 'routing': routing, 'pruning': pruning,
    'caching': caching,
    'containing': containing, 'excluding': excluding,
    'starts_with': starts_with, 'ends_with': ends_with
}))
FROM fpm._patterns(__fpm_job);

CREATE MACRO fpm.sequences(
    src, sid, item, pos, min_support := NULL, min_count := NULL, top_k := NULL, target := 'all',
    min_gap := NULL, max_gap := NULL, max_span := NULL, max_skip := NULL, starts_with := NULL,
    ends_with := NULL, min_size := NULL, max_size := NULL, containing := NULL, excluding := NULL,
    weight := fpm._absent(), max_patterns := NULL, algorithm := NULL, pairs := NULL,
    routing := NULL, pruning := NULL, caching := NULL
) AS TABLE
SELECT * EXCLUDE (segment) FROM fpm.sequences_by(
    src, fpm._absent(), sid, item, pos, min_support, min_count, top_k, target, min_gap, max_gap,
    max_span, max_skip, starts_with, ends_with, min_size, max_size, containing, excluding, weight,
    max_patterns, algorithm, pairs, routing, pruning, caching
);

CREATE MACRO fpm._step_patterns(job) AS TABLE
SELECT
    segments[found.segment].value AS segment,
    list_transform(found.steps, lambda step: fpm._decode(step, dictionary, is_labelled)) AS steps,
    found.size,
    found.count,
    fpm._support(found.count, fpm._total(segments, found.segment)) AS support
FROM (SELECT unnest(__fpm_steps(id, state)) AS found FROM fpm._turns(job)), query_table(job);

CREATE MACRO fpm.basket_sequences_by(
    src, segment, sid, item, pos, min_support := NULL, min_count := NULL, top_k := NULL,
    target := 'all', min_gap := NULL, max_gap := NULL, max_span := NULL, max_skip := NULL,
    starts_with := NULL, ends_with := NULL, min_size := NULL, max_size := NULL, containing := NULL,
    excluding := NULL, weight := fpm._absent(), max_patterns := NULL, algorithm := NULL,
    pairs := NULL
) AS TABLE
WITH __fpm_job AS MATERIALIZED (FROM fpm._sequence_job(src, segment, sid, item, pos, weight, {
    'miner': 'basket_sequences', 'min_support': min_support, 'min_count': min_count, 'top_k': top_k,
    'target': target, 'min_gap': min_gap, 'max_gap': max_gap, 'max_span': max_span,
    'max_skip': max_skip, 'min_size': min_size, 'max_size': max_size, 'max_patterns': max_patterns,
    'algorithm': algorithm, 'pairs': pairs,
    'containing': containing, 'excluding': excluding,
    'starts_with': starts_with, 'ends_with': ends_with
}))
FROM fpm._step_patterns(__fpm_job);

CREATE MACRO fpm.basket_sequences(
    src, sid, item, pos, min_support := NULL, min_count := NULL, top_k := NULL, target := 'all',
    min_gap := NULL, max_gap := NULL, max_span := NULL, max_skip := NULL, starts_with := NULL,
    ends_with := NULL, min_size := NULL, max_size := NULL, containing := NULL, excluding := NULL,
    weight := fpm._absent(), max_patterns := NULL, algorithm := NULL, pairs := NULL
) AS TABLE
SELECT * EXCLUDE (segment) FROM fpm.basket_sequences_by(
    src, fpm._absent(), sid, item, pos, min_support, min_count, top_k, target, min_gap, max_gap,
    max_span, max_skip, starts_with, ends_with, min_size, max_size, containing, excluding, weight,
    max_patterns, algorithm, pairs
);
