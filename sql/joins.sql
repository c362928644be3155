-- Joining patterns back to baskets.
--
-- A job here looks up `lists`: (pattern, segment, list, tag), with patterns numbered from 0.
-- Its pages hold the numbers of patterns and baskets, which index one-row lists of both.

CREATE MACRO fpm._distinct_lists(patterns, items) AS TABLE
SELECT (row_number() OVER () - 1)::INTEGER AS pattern, NULL AS segment, list, 0 AS tag
FROM (SELECT DISTINCT list FROM (SELECT items FROM query_table(patterns)) given(list) WHERE list IS NOT NULL);

CREATE MACRO fpm._converted(value, example) AS
CASE WHEN typeof(value) = typeof(example) THEN cast_to_type(value, example)
    ELSE fpm._fit(value::VARCHAR, example)
END;

-- The lists' items, in the type and collation of the baskets' items.
CREATE MACRO fpm._list_items(lists, entries) AS TABLE
SELECT pattern, place, fpm._converted(value, example) AS item
FROM (SELECT pattern, unnest(list) AS value, generate_subscripts(list, 1) - 1 AS place FROM query_table(lists)),
    (SELECT first(item) AS example FROM (FROM query_table(entries) LIMIT 0));

CREATE MACRO fpm._coded_lists(lists, list_items, items, census) AS TABLE
FROM (
    SELECT list({
        'pattern': pattern, 'size': len(l.list), 'tag': tag, 'segment': coalesce(s.number, 0)::INTEGER - 1
    }) AS patterns
    FROM query_table(lists) l
    LEFT JOIN (
        SELECT unnest(segments).value AS segment, generate_subscripts(segments, 1) AS number
        FROM query_table(census)
    ) s ON l.segment IS NOT DISTINCT FROM s.segment
), (
    SELECT list({'pattern': pattern, 'place': place, 'code': code}) AS pattern_items
    FROM query_table(list_items) JOIN query_table(items) USING (item)
);

CREATE MACRO fpm._basket_ids(baskets) AS TABLE
SELECT list(tid ORDER BY basket ASC) AS tids FROM query_table(baskets);

CREATE MACRO fpm._lookup_job(source_rows, request, lists) AS TABLE
WITH __fpm_entries AS MATERIALIZED (FROM fpm._entries(source_rows)),
__fpm_baskets AS MATERIALIZED (FROM fpm._baskets(__fpm_entries)),
__fpm_census AS MATERIALIZED (FROM fpm._census(__fpm_baskets, request)),
__fpm_list_items AS MATERIALIZED (FROM fpm._list_items(lists, __fpm_entries)),
__fpm_numbered AS (FROM fpm._numbered(__fpm_entries, __fpm_baskets) SEMI JOIN __fpm_list_items USING (item)),
__fpm_items AS MATERIALIZED (FROM fpm._basket_items(__fpm_numbered, __fpm_census)),
__fpm_data AS (FROM fpm._coded_lists(lists, __fpm_list_items, __fpm_items, __fpm_census))
FROM fpm._start(__fpm_census, __fpm_items, __fpm_data),
    fpm._basket_ids(__fpm_baskets);

CREATE MACRO fpm._lists_by_number(lists) AS TABLE
SELECT list(list ORDER BY pattern ASC) AS given_lists FROM query_table(lists);

CREATE MACRO fpm._lookup_request(miner) AS TABLE
FROM fpm._request({'miner': miner});

CREATE MACRO fpm.matches(patterns, items, src, tid, item) AS TABLE
WITH __fpm_lists AS MATERIALIZED (FROM fpm._distinct_lists(patterns, items)),
__fpm_rows AS (FROM fpm._read(src, fpm._absent(), tid, item, fpm._absent(), fpm._absent())),
__fpm_request AS MATERIALIZED (FROM fpm._lookup_request('matches')),
__fpm_job AS MATERIALIZED (FROM fpm._lookup_job(__fpm_rows, __fpm_request, __fpm_lists))
SELECT given_lists[found.pattern] AS items, tids[found.basket] AS tid
FROM (SELECT unnest(__fpm_matches(id, state)) AS found FROM fpm._turns(__fpm_job)),
    (FROM __fpm_job, fpm._lists_by_number(__fpm_lists));

CREATE MACRO fpm.recount(patterns, items, src, tid, item, weight := fpm._absent()) AS TABLE
WITH __fpm_lists AS MATERIALIZED (FROM fpm._distinct_lists(patterns, items)),
__fpm_rows AS (FROM fpm._read(src, fpm._absent(), tid, item, fpm._absent(), weight)),
__fpm_request AS MATERIALIZED (FROM fpm._lookup_request('recount')),
__fpm_job AS MATERIALIZED (FROM fpm._lookup_job(__fpm_rows, __fpm_request, __fpm_lists))
SELECT list AS items, found.count, fpm._ratio(found.count, segments[1].total) AS support
FROM (SELECT unnest(__fpm_counts(id, state)) AS found FROM fpm._turns(__fpm_job)), __fpm_job, __fpm_lists
WHERE pattern = found.pattern - 1;

CREATE MACRO fpm._sequence_lookup_job(source_rows, request, lists) AS TABLE
WITH __fpm_entries AS MATERIALIZED (FROM fpm._entries(source_rows)),
__fpm_baskets AS MATERIALIZED (FROM fpm._baskets(__fpm_entries)),
__fpm_census AS MATERIALIZED (FROM fpm._census(__fpm_baskets, request)),
__fpm_times AS MATERIALIZED (FROM fpm._times(__fpm_entries)),
__fpm_list_items AS (FROM fpm._list_items(lists, __fpm_entries)),
__fpm_numbered AS (FROM fpm._numbered(__fpm_entries, __fpm_baskets)),
__fpm_items AS MATERIALIZED (FROM fpm._event_items(__fpm_numbered, __fpm_times, __fpm_census)),
__fpm_data AS (
    FROM fpm._clock(__fpm_times, request),
        fpm._coded_lists(lists, __fpm_list_items, __fpm_items, __fpm_census))
FROM fpm._start(__fpm_census, __fpm_items, __fpm_data),
    fpm._basket_ids(__fpm_baskets), (SELECT list(pos ORDER BY time ASC) AS all_positions FROM __fpm_times);

CREATE MACRO fpm.sequence_matches(
    patterns, items, src, sid, item, pos, min_gap := NULL, max_gap := NULL, max_span := NULL, max_skip := NULL
) AS TABLE
WITH __fpm_lists AS MATERIALIZED (FROM fpm._distinct_lists(patterns, items)),
__fpm_rows AS (FROM fpm._read(src, fpm._absent(), sid, item, pos, fpm._absent())),
__fpm_request AS MATERIALIZED (FROM fpm._request({
    'miner': 'sequence_matches', 'min_gap': min_gap, 'max_gap': max_gap, 'max_span': max_span,
    'max_skip': max_skip
})),
__fpm_job AS MATERIALIZED (FROM fpm._sequence_lookup_job(__fpm_rows, __fpm_request, __fpm_lists))
SELECT
    given_lists[found.pattern] AS items,
    tids[found.basket] AS sid,
    list_select(all_positions, found.times) AS positions
FROM (SELECT unnest(__fpm_positions(id, state)) AS found FROM fpm._turns(__fpm_job)),
    (FROM __fpm_job, fpm._lists_by_number(__fpm_lists));

-- A row per rule and item of its consequent, best first. `segment` is NULL if the rules have none.
CREATE MACRO fpm._offers(rules, rank_by, has_segments) AS TABLE
WITH __fpm_given AS (
    SELECT COLUMNS(lambda name: lower(name) IN ('segment', 'antecedent', 'consequent')),
        COLUMNS(lambda name: lower(name) = if(lower(rank_by) = 'lift', 'lift', 'confidence')) AS score
    FROM query_table(rules)
    UNION ALL BY NAME
    SELECT NULL AS segment WHERE false
)
SELECT
    (row_number() OVER (
        ORDER BY score DESC, offer ASC, len(antecedent) ASC, antecedent ASC) - 1)::INTEGER AS pattern,
    segment, list_append(antecedent, offer) AS list, (dense_rank() OVER (ORDER BY offer ASC))::INTEGER AS tag,
    offer, score, antecedent
FROM (SELECT segment, antecedent, unnest(consequent) AS offer, score::DOUBLE AS score FROM __fpm_given)
WHERE offer IS NOT NULL AND score IS NOT NULL AND antecedent IS NOT NULL AND CASE
    WHEN (typeof(segment) <> '"NULL"') = has_segments THEN true
    WHEN has_segments THEN error('segment is given, but the rules have no segment column')
    ELSE error('the rules have a segment column: say which segment a basket is in, with segment := ...')
END;

CREATE MACRO fpm.recommend(
    rules, src, tid, item, k := 5, rank_by := 'confidence', segment := fpm._absent()
) AS TABLE
WITH __fpm_rows AS MATERIALIZED (FROM fpm._read(src, segment, tid, item, fpm._absent(), fpm._absent())),
__fpm_request AS MATERIALIZED (FROM fpm._request({
    'miner': 'recommend', 'k': k, 'rank_by': rank_by
})),
__fpm_lists AS MATERIALIZED (FROM fpm._offers(
    rules, rank_by, (SELECT NOT fpm._is_absent(first(r.segment)) FROM (FROM __fpm_rows LIMIT 0) r))),
__fpm_job AS MATERIALIZED (FROM fpm._lookup_job(__fpm_rows, __fpm_request, __fpm_lists)),
__fpm_best AS MATERIALIZED (  -- or the join would copy the list of all ids for every row
    SELECT tids[found.basket] AS basket_id, found.pattern - 1 AS pattern, found.rank
    FROM (SELECT unnest(__fpm_offers(id, state)) AS found FROM fpm._turns(__fpm_job)), __fpm_job
)
SELECT basket_id AS tid, offer AS item, rank, score, antecedent
FROM __fpm_best JOIN __fpm_lists USING (pattern);
