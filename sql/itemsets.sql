-- Each miner is defined once, per segment. Its plain form is the case of no segment.

CREATE MACRO fpm._patterns(job) AS TABLE
SELECT
    segments[found.segment].value AS segment,
    fpm._decode(found.items, dictionary, is_labelled) AS items,
    len(found.items)::INTEGER AS size,
    found.count,
    fpm._support(found.count, fpm._total(segments, found.segment)) AS support
FROM (SELECT unnest(__fpm_patterns(id, state)) AS found FROM fpm._turns(job)), query_table(job);

CREATE MACRO fpm.itemsets_by(
    src, segment, tid, item, min_support := NULL, min_count := NULL, top_k := NULL, target := 'all',
    min_size := NULL, max_size := NULL, containing := NULL, excluding := NULL,
    weight := fpm._absent(), max_patterns := NULL, algorithm := NULL, pairs := NULL,
    pruning := NULL, caching := NULL
) AS TABLE
WITH __fpm_job AS MATERIALIZED (FROM fpm._itemset_job(src, segment, tid, item, weight, {
    'miner': 'itemsets', 'min_support': min_support, 'min_count': min_count, 'top_k': top_k,
    'target': target, 'min_size': min_size, 'max_size': max_size, 'max_patterns': max_patterns,
    'algorithm': algorithm, 'pairs': pairs, 'pruning': pruning, 'caching': caching,
    'containing': containing, 'excluding': excluding
}))
FROM fpm._patterns(__fpm_job);

CREATE MACRO fpm.itemsets(
    src, tid, item, min_support := NULL, min_count := NULL, top_k := NULL, target := 'all',
    min_size := NULL, max_size := NULL, containing := NULL, excluding := NULL,
    weight := fpm._absent(), max_patterns := NULL, algorithm := NULL, pairs := NULL,
    pruning := NULL, caching := NULL
) AS TABLE
SELECT * EXCLUDE (segment) FROM fpm.itemsets_by(
    src, fpm._absent(), tid, item, min_support, min_count, top_k, target, min_size, max_size,
    containing, excluding, weight, max_patterns, algorithm, pairs, pruning, caching
);
