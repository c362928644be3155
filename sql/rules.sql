-- Association rules and sequence rules. The kernel gives counts; the measures are made here.

-- x/0 is signed infinity and 0/0 is NULL, whatever ieee_floating_point_ops says.
CREATE MACRO fpm._ratio(above, below) AS
CASE
    WHEN below <> 0 THEN above::DOUBLE / below::DOUBLE
    WHEN above <> 0 THEN sign(above) * 'inf'::DOUBLE
END;

CREATE MACRO fpm._rules(job) AS TABLE
SELECT
    segments[found.segment].value AS segment,
    fpm._decode(found.antecedent, dictionary, is_labelled) AS antecedent,
    fpm._decode(found.consequent, dictionary, is_labelled) AS consequent,
    found.count,
    found.antecedent_count,
    found.consequent_count,
    total,
    a / n AS support,
    a / x AS confidence,
    (n * a) / (x * y) AS lift,
    (n * a - x * y) / (n * n) AS leverage,
    fpm._ratio(x * (n - y), n * (x - a)) AS conviction
FROM (
    SELECT
        *, fpm._total(segments, found.segment) AS total, total::DOUBLE AS n, found.count::DOUBLE AS a,
        found.antecedent_count::DOUBLE AS x, found.consequent_count::DOUBLE AS y
    FROM (SELECT unnest(__fpm_rules(id, state)) AS found FROM fpm._turns(job)), query_table(job)
);

CREATE MACRO fpm.rules_by(
    src, segment, tid, item, min_support := NULL, min_count := NULL, top_k := NULL,
    min_confidence := 0, min_lift := NULL, max_antecedent := NULL, max_consequent := 1,
    antecedent_in := NULL, consequent_in := NULL, min_size := NULL, max_size := NULL,
    containing := NULL, excluding := NULL, weight := fpm._absent(), max_patterns := NULL,
    algorithm := NULL, pairs := NULL
) AS TABLE
WITH __fpm_job AS MATERIALIZED (FROM fpm._itemset_job(src, segment, tid, item, weight, {
    'miner': 'rules', 'min_support': min_support, 'min_count': min_count, 'top_k': top_k,
    'min_confidence': min_confidence, 'min_lift': min_lift, 'max_antecedent': max_antecedent,
    'max_consequent': max_consequent, 'min_size': min_size, 'max_size': max_size,
    'max_patterns': max_patterns, 'algorithm': algorithm, 'pairs': pairs,
    'containing': containing, 'excluding': excluding,
    'antecedent_in': antecedent_in, 'consequent_in': consequent_in
}))
FROM fpm._rules(__fpm_job);

CREATE MACRO fpm.rules(
    src, tid, item, min_support := NULL, min_count := NULL, top_k := NULL, min_confidence := 0,
    min_lift := NULL, max_antecedent := NULL, max_consequent := 1, antecedent_in := NULL,
    consequent_in := NULL, min_size := NULL, max_size := NULL, containing := NULL,
    excluding := NULL, weight := fpm._absent(), max_patterns := NULL, algorithm := NULL,
    pairs := NULL
) AS TABLE
SELECT * EXCLUDE (segment) FROM fpm.rules_by(
    src, fpm._absent(), tid, item, min_support, min_count, top_k, min_confidence, min_lift,
    max_antecedent, max_consequent, antecedent_in, consequent_in, min_size, max_size, containing,
    excluding, weight, max_patterns, algorithm, pairs
);

CREATE MACRO fpm.sequence_rules_by(
    src, segment, sid, item, pos, min_support := NULL, min_count := NULL, top_k := NULL,
    min_confidence := 0, min_lift := NULL, max_antecedent := NULL, max_consequent := 1,
    antecedent_in := NULL, consequent_in := NULL, min_gap := NULL, max_gap := NULL,
    max_span := NULL, max_skip := NULL, min_size := NULL, max_size := NULL, containing := NULL,
    excluding := NULL, weight := fpm._absent(), max_patterns := NULL, algorithm := NULL,
    pairs := NULL
) AS TABLE
WITH __fpm_job AS MATERIALIZED (FROM fpm._sequence_job(src, segment, sid, item, pos, weight, {
    'miner': 'sequence_rules', 'min_support': min_support, 'min_count': min_count, 'top_k': top_k,
    'min_confidence': min_confidence, 'min_lift': min_lift, 'max_antecedent': max_antecedent,
    'max_consequent': max_consequent, 'min_gap': min_gap, 'max_gap': max_gap, 'max_span': max_span,
    'max_skip': max_skip, 'min_size': min_size, 'max_size': max_size, 'max_patterns': max_patterns,
    'algorithm': algorithm, 'pairs': pairs,
    'containing': containing, 'excluding': excluding,
    'antecedent_in': antecedent_in, 'consequent_in': consequent_in
}))
FROM fpm._rules(__fpm_job);

CREATE MACRO fpm.sequence_rules(
    src, sid, item, pos, min_support := NULL, min_count := NULL, top_k := NULL, min_confidence := 0,
    min_lift := NULL, max_antecedent := NULL, max_consequent := 1, antecedent_in := NULL,
    consequent_in := NULL, min_gap := NULL, max_gap := NULL, max_span := NULL, max_skip := NULL,
    min_size := NULL, max_size := NULL, containing := NULL, excluding := NULL,
    weight := fpm._absent(), max_patterns := NULL, algorithm := NULL, pairs := NULL
) AS TABLE
SELECT * EXCLUDE (segment) FROM fpm.sequence_rules_by(
    src, fpm._absent(), sid, item, pos, min_support, min_count, top_k, min_confidence, min_lift,
    max_antecedent, max_consequent, antecedent_in, consequent_in, min_gap, max_gap, max_span,
    max_skip, min_size, max_size, containing, excluding, weight, max_patterns, algorithm, pairs
);
