-- Level 2 for a miner. Only the trie, or a caller who asks for it, has it counted here.

CREATE MACRO fpm._pairs_in_sql(join_size, pair_join_limit, memory_limit) AS
isinf(pair_join_limit) OR join_size <= least(pair_join_limit, memory_limit / 32);

-- One row. `place` orders a basket's entries: `i.code` or `e.pos`.
CREATE MACRO fpm._seed_pairs(entries, place, items, census) AS TABLE
WITH __fpm_seed_entries AS (
    SELECT e.* REPLACE (i.code AS item, place AS pos)
    FROM query_table(entries) e JOIN (
        SELECT item, code FROM query_table(items), query_table(census)
        WHERE code >= 0 AND CASE
            WHEN NOT fpm._pairs_in_sql(join_size, pair_join_limit, memory_limit) THEN false
            WHEN 32 * least(join_size, code::DOUBLE * code * len(segments)) > memory_limit
            THEN error('counting pairs in SQL could pass memory_limit: '
                || 'use pairs := ''kernel'', or raise the threshold')
            ELSE true
        END
    ) i USING (item)
),
__fpm_spans AS MATERIALIZED (FROM fpm._spans(__fpm_seed_entries)),
__fpm_counted AS (
    SELECT pairs, fpm._pairs_in_sql(join_size, pair_join_limit, memory_limit) AS has_pairs
    FROM query_table(census), (
        SELECT list(p) AS pairs
        FROM fpm._pair_counts(__fpm_spans) p, (SELECT least_count FROM query_table(census))
        WHERE count >= least_count)
),
__fpm_uncounted AS (SELECT false AS has_pairs)
FROM fpm._either(
    census, fpm._gives(options, 'algorithm|pairs|routing|pruning|caching'), __fpm_counted, __fpm_uncounted);
