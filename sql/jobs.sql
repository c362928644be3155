-- Hands the TIDMap to a kernel, and streams the kernel's pages back.

-- Items that could be frequent, with codes that sort as they do.
CREATE MACRO fpm._coded_items(tidmap, segments) AS TABLE
SELECT item, (row_number() OVER (ORDER BY item ASC) - 1)::INTEGER AS code
FROM query_table(tidmap)
WHERE item IS NOT NULL
    AND count >= (SELECT min(threshold / greatest(heaviest, 1)::DOUBLE) * (1 - 1e-9) FROM query_table(segments));

-- Small integers cross the kernel as themselves, which saves decoding every result.
CREATE MACRO fpm._dictionary(items) AS TABLE
SELECT
    list(item ORDER BY code ASC) AS dictionary,
    CASE WHEN regexp_full_match(typeof(first(item)), 'U?[A-Z]*INT(EGER)?')
        AND count(try_cast(item AS INTEGER)) = count(*)
        THEN try_cast(dictionary AS INTEGER[])
    END AS labels
FROM query_table(items);

CREATE MACRO fpm._decode(codes, dictionary, is_labelled) AS
CASE WHEN is_labelled THEN cast_to_type(codes, dictionary) ELSE list_select(dictionary, codes) END;

CREATE MACRO fpm._population(baskets, segments) AS TABLE
FROM (
    SELECT
        list(segment ORDER BY first_basket ASC) AS segment_values,
        list({'baskets': basket_count, 'total': total, 'threshold': threshold} ORDER BY first_basket ASC) AS segments
    FROM query_table(segments)
), (
    SELECT list({'basket': basket, 'weight': weight}) AS weights FROM query_table(baskets) WHERE weight <> 1
);

-- Level 2 is counted here if the self-join is cheap enough, or if the caller insists.
CREATE MACRO fpm._pair_plan(segments, items, request) AS TABLE
SELECT CASE
    WHEN join_size > pair_join_limit THEN false
    WHEN least(join_size, candidates) * 32 <= coalesce(memory_limit, 'inf') THEN true
    WHEN isfinite(pair_join_limit) THEN false
    ELSE error('counting pairs in SQL could pass memory_limit: use pairs := ''kernel'', or raise the threshold')
END AS pairs_in_sql
FROM (SELECT sum(join_size) AS join_size, count(*) AS segment_count FROM query_table(segments)),
    (SELECT count(*) AS item_count FROM query_table(items)),
    query_table(request),
    (SELECT segment_count * item_count::DOUBLE * item_count AS candidates);

-- `lists` is the coded TIDMap; `place` orders a basket's entries, and may use its columns.
CREATE MACRO fpm._seed_pairs(lists, place, plan, baskets, segments) AS TABLE
WITH __fpm_seed_entries AS (
    SELECT unnest(l.baskets) AS basket, l.code AS item, place AS pos
    FROM query_table(lists) l
    WHERE (SELECT pairs_in_sql FROM query_table(plan))
),
__fpm_spans AS MATERIALIZED (FROM fpm._spans(__fpm_seed_entries))
SELECT
    (SELECT pairs_in_sql FROM query_table(plan)) AS pairs_in_sql,
    list({'first_basket': first_basket, 'first': item_a, 'second': item_b, 'count': count}) AS pairs
FROM fpm._pair_counts(__fpm_spans, baskets, segments);

-- One row: the job's id, and what decodes its rows. `data` is one row of the job's other inputs.
CREATE MACRO fpm._start(request, items, baskets, segments, data) AS TABLE
SELECT
    __fpm_start(
        {
            'options': r.options, 'memory_limit': r.memory_limit, 'threads': current_setting('threads'),
            'connection': fpm._instance() || current_connection_id(), 'query': current_query_id(),
            'labels': d.labels, 'named': fpm._named_codes(r.options.named, d.dictionary),
            'segments': p.segments, 'weights': p.weights
        },
        inputs
    ) AS id,
    d.dictionary, d.labels IS NOT NULL AS is_labelled, p.segment_values,
    list_transform(p.segments, lambda s: s.total) AS totals
FROM query_table(data) inputs, query_table(request) r, fpm._dictionary(items) d,
    fpm._population(baskets, segments) p;

CREATE MACRO fpm._itemset_job(source_rows, request) AS TABLE
WITH __fpm_entries AS NOT MATERIALIZED (FROM fpm._entries(source_rows)),
__fpm_baskets AS MATERIALIZED (FROM fpm._baskets(__fpm_entries)),
__fpm_segments AS MATERIALIZED (FROM fpm._segments(__fpm_baskets, request)),
__fpm_numbered AS (FROM fpm._numbered(__fpm_entries, __fpm_baskets)),
__fpm_tidmap AS MATERIALIZED (SELECT item, count, baskets FROM fpm._tidmap(__fpm_numbered)),
__fpm_items AS MATERIALIZED (FROM fpm._coded_items(__fpm_tidmap, __fpm_segments)),
__fpm_lists AS NOT MATERIALIZED (SELECT code, baskets FROM __fpm_tidmap JOIN __fpm_items USING (item)),
__fpm_plan AS MATERIALIZED (FROM fpm._pair_plan(__fpm_segments, __fpm_items, request)),
__fpm_data AS (
    FROM (SELECT list(code) AS codes, list(baskets) AS baskets FROM __fpm_lists),
        fpm._seed_pairs(__fpm_lists, l.code, __fpm_plan, __fpm_baskets, __fpm_segments)
)
FROM fpm._start(request, __fpm_items, __fpm_baskets, __fpm_segments, __fpm_data);

CREATE MACRO fpm._timed(entries, baskets, times) AS TABLE
SELECT n.basket, n.item, t.time AS pos FROM fpm._numbered(entries, baskets) n JOIN query_table(times) t USING (pos);

-- Items that are rare or NULL have no code, but under max_skip their steps still count.
CREATE MACRO fpm._event_lists(tidmap, items, request) AS TABLE
SELECT list(coalesce(code, -1)) AS codes, list(baskets) AS baskets, list(positions) AS times
FROM query_table(tidmap) LEFT JOIN query_table(items) USING (item)
WHERE code IS NOT NULL OR (SELECT options.max_skip IS NOT NULL FROM query_table(request));

CREATE MACRO fpm._sequence_job(source_rows, request) AS TABLE
WITH __fpm_entries AS NOT MATERIALIZED (FROM fpm._entries(source_rows)),
__fpm_baskets AS MATERIALIZED (FROM fpm._baskets(__fpm_entries)),
__fpm_segments AS MATERIALIZED (FROM fpm._segments(__fpm_baskets, request)),
__fpm_times AS MATERIALIZED (FROM fpm._times(__fpm_entries)),
__fpm_timed AS (FROM fpm._timed(__fpm_entries, __fpm_baskets, __fpm_times)),
__fpm_tidmap AS MATERIALIZED (FROM fpm._tidmap(__fpm_timed)),
__fpm_items AS MATERIALIZED (FROM fpm._coded_items(__fpm_tidmap, __fpm_segments)),
__fpm_lists AS (SELECT code, baskets, positions FROM __fpm_tidmap JOIN __fpm_items USING (item)),
__fpm_plan AS MATERIALIZED (FROM fpm._pair_plan(__fpm_segments, __fpm_items, request)),
__fpm_data AS (
    FROM fpm._event_lists(__fpm_tidmap, __fpm_items, request), fpm._clock(__fpm_times, request),
        fpm._seed_pairs(__fpm_lists, unnest(l.positions), __fpm_plan, __fpm_baskets, __fpm_segments)
)
FROM fpm._start(request, __fpm_items, __fpm_baskets, __fpm_segments, __fpm_data);

-- A row per turn of the job. A turn waits at most 50 ms for a page, so LIMIT and interrupts act at
-- once. Pages are fetched outside the recursion, which would copy them.
--
-- DuckDB has no end-of-query hook, but it keeps the last value of a CASE branch until the query is
-- torn down. The job's lease lives there, and its release frees a job that was left unfinished.
CREATE MACRO fpm._turns(job) AS TABLE
WITH RECURSIVE __fpm_turns(id, state) AS (
    SELECT id, 'new' FROM query_table(job)
    UNION ALL
    SELECT id, __fpm_advance(id) FROM __fpm_turns
    WHERE CASE WHEN state IN ('new', 'running') THEN true WHEN state = 'done' THEN false ELSE error(state) END
)
SELECT CASE WHEN t.state = 'new' THEN t.id + __fpm_lease(t.id) ELSE t.id END AS id, t.state, j.* EXCLUDE (id)
FROM __fpm_turns t, query_table(job) j;
