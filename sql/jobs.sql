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
        SELECT *, item IS NOT NULL AND count::HUGEINT * heaviest >= least_count AS is_wanted
        FROM query_table(tidmap), query_table(census)
    ) t
    WHERE is_wanted OR keeps_rest
);

CREATE MACRO fpm._basket_items(entries, census) AS TABLE
WITH __fpm_tidmap AS (FROM fpm._tidmap(entries))
FROM fpm._coded_items(__fpm_tidmap, __fpm_park(fpm._caller(), t.baskets), census, false);

-- Under max_skip the steps of rare and NULL items count too.
CREATE MACRO fpm._event_items(entries, times, census) AS TABLE
WITH __fpm_timed AS (
    SELECT e.* REPLACE (t.time AS pos) FROM query_table(entries) e JOIN query_table(times) t USING (pos)),
__fpm_tidmap AS (FROM fpm._tidmap(__fpm_timed))
FROM fpm._coded_items(
    __fpm_tidmap, __fpm_park_events(fpm._caller(), t.baskets, t.positions), census,
    fpm._gives(options, 'max_skip'));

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

-- The inner tests keep DuckDB from hoisting a cast out of its branch, and doing it for every row.
-- list_select is the slower way to look up, but it does not copy text.
CREATE MACRO fpm._decode(codes, dictionary, is_labelled) AS
CASE
    WHEN is_labelled THEN cast_to_type(if(is_labelled, codes, NULL), dictionary)
    WHEN typeof(dictionary) = 'VARCHAR[]' THEN list_select(dictionary, if(is_labelled, NULL, codes))
    ELSE list_transform(codes, lambda code: dictionary[code])
END;

-- With one segment the total is a constant, which costs nothing per row.
CREATE MACRO fpm._total(segments, number) AS
if(len(segments) = 1, segments[1].total, segments[number].total);

-- One row: the job's id, and what decodes its rows. `data` is one row of the job's other inputs.
CREATE MACRO fpm._start(census, items, data) AS TABLE
WITH __fpm_dictionary AS (FROM fpm._dictionary(items))
SELECT
    __fpm_start(
        fpm._caller(),
        {
            'options': options, 'memory_limit': memory_limit, 'threads': current_setting('threads'),
            'lists': lists, 'labels': labels, 'named': named,
            'first_baskets': first_baskets, 'numbers': numbers, 'weights': weights, 'inputs': inputs
        }
    ) AS id,
    dictionary, labels IS NOT NULL AS is_labelled, segments
FROM query_table(data) inputs, query_table(census), __fpm_dictionary d,
    fpm._named_codes(census, __fpm_dictionary) named;

CREATE MACRO fpm._itemset_job(src, segment, tid, item, weight, given) AS TABLE
WITH __fpm_request AS MATERIALIZED (FROM fpm._request(given)),
__fpm_rows AS (FROM fpm._read(src, segment, tid, item, fpm._absent(), weight)),
__fpm_entries AS MATERIALIZED (FROM fpm._entries(__fpm_rows)),
__fpm_baskets AS MATERIALIZED (FROM fpm._baskets(__fpm_entries)),
__fpm_census AS MATERIALIZED (FROM fpm._census(__fpm_baskets, __fpm_request)),
__fpm_numbered AS NOT MATERIALIZED (FROM fpm._numbered(__fpm_entries, __fpm_baskets)),
__fpm_items AS MATERIALIZED (FROM fpm._basket_items(__fpm_numbered, __fpm_census)),
__fpm_data AS (FROM fpm._seed_pairs(__fpm_numbered, i.code, __fpm_items, __fpm_census))
FROM fpm._start(__fpm_census, __fpm_items, __fpm_data);

CREATE MACRO fpm._sequence_job(src, segment, sid, item, pos, weight, given) AS TABLE
WITH __fpm_request AS MATERIALIZED (FROM fpm._request(given)),
__fpm_rows AS (FROM fpm._read(src, segment, sid, item, pos, weight)),
__fpm_entries AS MATERIALIZED (FROM fpm._entries(__fpm_rows)),
__fpm_baskets AS MATERIALIZED (FROM fpm._baskets(__fpm_entries)),
__fpm_census AS MATERIALIZED (FROM fpm._census(__fpm_baskets, __fpm_request)),
__fpm_times AS MATERIALIZED (FROM fpm._times(__fpm_entries)),
__fpm_numbered AS NOT MATERIALIZED (FROM fpm._numbered(__fpm_entries, __fpm_baskets)),
__fpm_items AS MATERIALIZED (FROM fpm._event_items(__fpm_numbered, __fpm_times, __fpm_census)),
__fpm_data AS (
    FROM fpm._clock(__fpm_times, __fpm_request),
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
