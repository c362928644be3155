-- Hands the TIDMap to a kernel, and streams the kernel's pages back.

CREATE MACRO fpm._caller() AS fpm._instance() || current_connection_id() || '/' || current_query_id();

-- Items that could be frequent, with codes that sort as they do. `handle` parks an item's lists
-- with Python, which spares them several copies on their way to the kernel.
-- With `keeps_rest`, rare and NULL items are parked too, under the code -1.
CREATE MACRO fpm._coded_items(tidmap, handle, census, keeps_rest) AS TABLE
SELECT
    item, parked,
    if(is_wanted, row_number() OVER (ORDER BY is_wanted DESC, item ASC) - 1, -1)::INTEGER AS code
FROM (
    SELECT item, is_wanted, handle AS parked
    FROM (
        SELECT *, item IS NOT NULL AND count::HUGEINT * heaviest >= least_threshold AS is_wanted
        FROM query_table(tidmap), query_table(census)
    ) t
    WHERE is_wanted OR keeps_rest
);

-- Small integers cross the kernel as themselves, which saves decoding every result.
CREATE MACRO fpm._dictionary(items) AS TABLE
SELECT
    list({'code': code, 'parked': parked}) AS lists,
    list(item ORDER BY code ASC) FILTER (code >= 0) AS dictionary,
    CASE WHEN regexp_full_match(typeof(first(item)), 'U?[A-Z]*INT(EGER)?')
        AND count(try_cast(item AS INTEGER)) = count(item)
        THEN try_cast(dictionary AS INTEGER[])
    END AS labels
FROM query_table(items);

CREATE MACRO fpm._decode(codes, dictionary, is_labelled) AS
CASE WHEN is_labelled THEN cast_to_type(codes, dictionary)
    ELSE list_select(dictionary, CASE WHEN NOT is_labelled THEN codes END)  -- or the cast is hoisted
END;

-- With one segment the total is a constant, which costs nothing per row.
CREATE MACRO fpm._total(totals, segment) AS if(len(totals) = 1, totals[1], totals[segment]);

-- Level 2 is counted in SQL if the self-join is cheap enough, or if the caller insists.
CREATE MACRO fpm._pairs_in_sql(join_size, pair_join_limit, memory_limit) AS
isinf(pair_join_limit) OR join_size <= least(pair_join_limit, memory_limit / 32);

-- `place` orders a basket's entries: `i.code` or `e.pos`.
CREATE MACRO fpm._seed_pairs(entries, place, items, census) AS TABLE
WITH __fpm_seed_entries AS (
    SELECT e.* REPLACE (i.code AS item, place AS pos)
    FROM query_table(entries) e JOIN (
        SELECT item, code FROM query_table(items), query_table(census)
        WHERE code >= 0 AND CASE
            WHEN NOT fpm._pairs_in_sql(join_size, pair_join_limit, memory_limit) THEN false
            WHEN 32 * least(join_size, code::DOUBLE * code * len(totals)) > memory_limit
            THEN error('counting pairs in SQL could pass memory_limit: '
                || 'use pairs := ''kernel'', or raise the threshold')
            ELSE true
        END
    ) i USING (item)
),
__fpm_spans AS MATERIALIZED (FROM fpm._spans(__fpm_seed_entries))
SELECT list(p) AS pairs
FROM fpm._pair_counts(__fpm_spans) p, (SELECT least_threshold FROM query_table(census))
WHERE count >= least_threshold;

-- One row: the job's id, and what decodes its rows. `data` is one row of the job's other inputs.
CREATE MACRO fpm._start(census, items, data) AS TABLE
SELECT
    __fpm_start(
        fpm._caller(),
        {
            'options': options, 'memory_limit': memory_limit, 'threads': current_setting('threads'),
            'lists': lists, 'labels': labels, 'named': fpm._named_codes(options.named, dictionary),
            'segment_sizes': segment_sizes, 'thresholds': thresholds, 'numbers': numbers, 'weights': weights,
            'pairs_in_sql': fpm._pairs_in_sql(join_size, pair_join_limit, memory_limit), 'inputs': inputs
        }
    ) AS id,
    dictionary, labels IS NOT NULL AS is_labelled, segment_values, totals
FROM query_table(data) inputs, query_table(census), fpm._dictionary(items);

CREATE MACRO fpm._itemset_job(source_rows, request) AS TABLE
WITH __fpm_entries AS NOT MATERIALIZED (FROM fpm._entries(source_rows)),
__fpm_baskets AS MATERIALIZED (FROM fpm._baskets(__fpm_entries)),
__fpm_census AS MATERIALIZED (FROM fpm._census(__fpm_baskets, request)),
__fpm_numbered AS NOT MATERIALIZED (FROM fpm._numbered(__fpm_entries, __fpm_baskets)),
__fpm_tidmap AS (FROM fpm._tidmap(__fpm_numbered)),
__fpm_items AS MATERIALIZED (
    FROM fpm._coded_items(__fpm_tidmap, __fpm_park(fpm._caller(), t.baskets), __fpm_census, false)),
__fpm_pairs AS (
    FROM fpm._seed_pairs(__fpm_numbered, i.code, __fpm_items, __fpm_census))
FROM fpm._start(__fpm_census, __fpm_items, __fpm_pairs);

CREATE MACRO fpm._timed(entries, times) AS TABLE
SELECT n.* REPLACE (t.time AS pos) FROM query_table(entries) n JOIN query_table(times) t USING (pos);

-- Under max_skip the steps of rare and NULL items count too.
CREATE MACRO fpm._sequence_job(source_rows, request, has_gaps, max_skip) AS TABLE
WITH __fpm_entries AS NOT MATERIALIZED (FROM fpm._entries(source_rows)),
__fpm_baskets AS MATERIALIZED (FROM fpm._baskets(__fpm_entries)),
__fpm_census AS MATERIALIZED (FROM fpm._census(__fpm_baskets, request)),
__fpm_times AS MATERIALIZED (FROM fpm._times(__fpm_entries)),
__fpm_numbered AS NOT MATERIALIZED (FROM fpm._numbered(__fpm_entries, __fpm_baskets)),
__fpm_timed AS (FROM fpm._timed(__fpm_numbered, __fpm_times)),
__fpm_tidmap AS (FROM fpm._tidmap(__fpm_timed)),
__fpm_items AS MATERIALIZED (FROM fpm._coded_items(
    __fpm_tidmap, __fpm_park_events(fpm._caller(), t.baskets, t.positions), __fpm_census,
    max_skip IS NOT NULL)),
__fpm_data AS (
    FROM fpm._clock(__fpm_times, request, has_gaps),
        fpm._seed_pairs(__fpm_numbered, e.pos, __fpm_items, __fpm_census))
FROM fpm._start(__fpm_census, __fpm_items, __fpm_data);

-- A row per turn of the job. A turn waits only briefly for a page, so LIMIT and interrupts act at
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
SELECT CASE WHEN t.state = 'new' THEN t.id + __fpm_lease(t.id) ELSE t.id END AS id, t.state
FROM __fpm_turns t;
