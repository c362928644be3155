-- From the user's table to numbered baskets.
--
-- Steps take the name of a CTE where they need a table. Inside a macro, a bare name that is also a
-- parameter means the parameter, so columns of the same name are written with their table.

-- Stands for an optional expression that was not given. It is told by its type, so the optimiser
-- removes whatever depends on it; a plain NULL would not do, as its type is settled too late.
CREATE MACRO fpm._absent() AS NULL::ENUM('absent');

CREATE MACRO fpm._is_absent(value) AS typeof(value) = 'ENUM(''absent'')';

CREATE MACRO fpm._is_list(value) AS suffix(typeof(value), ']');

CREATE MACRO fpm._type_problem(item_type, pos_type) AS
CASE
    WHEN regexp_matches(item_type, '^(STRUCT|TUPLE|MAP|UNION)')
    THEN 'item is a STRUCT or the like (' || item_type || '): give one field, or a list of items'
    WHEN NOT regexp_full_match(
        pos_type, 'U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DATE|(DECIMAL|TIMESTAMP)[^\]]*|ENUM..absent..')
    THEN 'pos must be a number, date or timestamp, not ' || if(pos_type = 'VARCHAR', 'text', pos_type)
        || ': cast it, as in pos::TIMESTAMP'
END;

-- The only place that reads `src`. Callers materialise it, so it is read once.
-- alias() gives an argument as it was written, which shows up 'order_id' and ('store', 'day').
CREATE MACRO fpm._read(src, segment, tid, item, pos, weight) AS TABLE
SELECT r.* EXCLUDE (quoted, problem)
FROM (
    SELECT
        segment, tid, item, pos, weight,
        regexp_extract(
            concat_ws(chr(10), alias(segment), alias(tid), alias(item), alias(pos), alias(weight)),
            '(?m)^("row"\()?(''[^'']*''(, )?)+\)?$'),
        fpm._type_problem(typeof(item), typeof(pos))
    FROM query_table(src)
) r(segment, tid, item, pos, weight, quoted, problem)
WHERE CASE
    WHEN quoted <> '' THEN error(quoted || ' is quoted text, not a column: drop the quotes')
    WHEN problem IS NOT NULL THEN error(problem)
    ELSE true
END;

CREATE MACRO fpm._is_placed(tid, pos) AS tid IS NOT NULL AND (fpm._is_absent(pos) OR pos IS NOT NULL);

-- A row per item. An empty list gives a NULL item, so that its basket still counts.
CREATE MACRO fpm._unnested(source_rows) AS TABLE
SELECT segment, tid, item, pos, weight
FROM (
    SELECT segment, tid, pos, weight, unnest([true]), unnest([item], recursive := true)
    FROM query_table(source_rows)
    WHERE fpm._is_list(item) AND fpm._is_placed(tid, pos)
) r(segment, tid, pos, weight, kept, item);

-- The optimiser keeps one branch. Scalar items would pass the first too, at a cost.
CREATE MACRO fpm._entries(source_rows) AS TABLE
FROM fpm._unnested(source_rows)
UNION ALL
SELECT segment, tid, cast_to_type(item, (SELECT item FROM fpm._unnested(source_rows))), pos, weight
FROM query_table(source_rows)
WHERE NOT fpm._is_list(item) AND fpm._is_placed(tid, pos);

CREATE MACRO fpm._whole_weight(weight) AS
CASE WHEN try_cast(weight AS BIGINT) = try_cast(weight AS DOUBLE) AND try_cast(weight AS BIGINT) >= 0
    THEN try_cast(weight AS BIGINT)
    ELSE error('weight must be a whole number of 0 or more, not ' || weight::VARCHAR)
END;

-- An integer id is its own basket number, which spares the entries a join.
CREATE MACRO fpm._is_own_number(segment, tid) AS
fpm._is_absent(segment) AND typeof(tid) IN ('INTEGER', 'BIGINT');

CREATE MACRO fpm._own_number(tid INTEGER) AS tid, (tid BIGINT) AS tid, (tid) AS NULL::INTEGER;

-- A row per basket. Numbers ascend with the segments, and may have gaps.
CREATE MACRO fpm._baskets(entries) AS TABLE
SELECT *, CASE WHEN fpm._is_own_number(segment, tid) THEN fpm._own_number(tid)
    ELSE (row_number() OVER (ORDER BY segment ASC, tid ASC))::INTEGER
END AS basket
FROM (
    SELECT
        CASE WHEN fpm._is_absent(e.segment) THEN NULL ELSE e.segment END AS segment,
        tid,
        count(*) AS size,
        CASE
            WHEN fpm._is_absent(first(e.weight)) THEN 1
            WHEN count(e.weight) = count(*) AND min(e.weight) = max(e.weight)
            THEN fpm._whole_weight(min(e.weight))
            ELSE error('weight must be the same on all rows of a basket, and never NULL')
        END AS weight
    FROM query_table(entries) e
    GROUP BY 1, 2
);

-- The entries, with the basket's number in place of its id. The optimiser keeps one branch.
CREATE MACRO fpm._numbered(entries, baskets) AS TABLE
SELECT fpm._own_number(tid) AS basket, * EXCLUDE (tid)
FROM query_table(entries)
WHERE fpm._is_own_number(segment, tid)
UNION ALL
SELECT b.basket, e.* EXCLUDE (tid)
FROM query_table(entries) e
JOIN query_table(baskets) b
    ON e.tid = b.tid AND (fpm._is_absent(e.segment) OR e.segment IS NOT DISTINCT FROM b.segment)
WHERE NOT fpm._is_own_number(e.segment, e.tid);

-- The least count whose own support meets `min_support`. The product alone can be off by one.
CREATE MACRO fpm._least_count(min_support, total, guess) AS
CASE
    WHEN (guess - 1)::DOUBLE / total::DOUBLE >= min_support THEN guess - 1
    WHEN guess::DOUBLE / total::DOUBLE >= min_support THEN guess
    ELSE guess + 1
END;

CREATE MACRO fpm._threshold(min_support, min_count, total) AS
greatest(1, min_count, fpm._least_count(min_support, total, ceil(min_support * total)::BIGINT));

-- One row: the request, and what it comes to for these baskets. Without segments there is one
-- segment, or none if there are no baskets.
CREATE MACRO fpm._census(baskets, request) AS TABLE
SELECT
    * EXCLUDE (segments),
    list_transform(segments, lambda s: s.segment) AS segment_values,
    list_transform(segments, lambda s: s.baskets) AS segment_sizes,
    list_transform(segments, lambda s: s.total) AS totals,
    list_transform(totals, lambda total: fpm._threshold(min_support, min_count, total)) AS thresholds,
    list_min(thresholds) AS least_threshold
FROM (
    SELECT
        list({'segment': segment, 'baskets': basket_count, 'total': total}
            ORDER BY first_basket ASC) AS segments,
        flatten(list(numbers)) AS numbers,
        flatten(list(weights)) AS weights,
        max(heaviest) AS heaviest,
        sum(join_size) AS join_size
    FROM (
        SELECT
            segment, min(basket) AS first_basket, count(*) AS basket_count, max(weight) AS heaviest,
            list(basket) AS numbers,
            list({'basket': basket, 'weight': weight}) FILTER (weight <> 1) AS weights,
            sum(size::DOUBLE * size) AS join_size,
            CASE WHEN sum(weight) <= 2 ** 53 THEN sum(weight)::BIGINT
                ELSE error('the weights add up to more than 2^53, the largest total that is exact')
            END AS total
        FROM query_table(baskets)
        GROUP BY segment
    )
), query_table(request);
