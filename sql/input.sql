-- From the user's table to numbered baskets.

CREATE MACRO fpm._are_minable(item_type, pos_type) AS
CASE
    WHEN regexp_matches(item_type, '^(STRUCT|TUPLE|MAP|UNION)')
    THEN error('item is a STRUCT or the like (' || item_type || '): give one field, or a list of items')
    WHEN NOT regexp_full_match(
        pos_type, 'U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DATE|(DECIMAL|TIMESTAMP)[^\]]*|ENUM..absent..')
    THEN error('pos must be a number, date or timestamp, not '
        || if(pos_type = 'VARCHAR', 'text', pos_type) || ': cast it, as in pos::TIMESTAMP')
    ELSE true
END;

-- A column is named after its expression, so a row's type shows up 'order_id', ['store', 'day'] and
-- a text parameter. Inside coalesce, a real column with quotes in its name looks different.
CREATE MACRO fpm._quoted_text(row_type) AS
regexp_extract(row_type,
    '"COALESCE\((?:(?:""row""\(|list_value\()?((?:''[^'']*''(?:, )?)+)\)?\)" |(\$\w+)\)" VARCHAR)',
    ['text', 'parameter']);

CREATE MACRO fpm._is_unquoted(found) AS
CASE WHEN found.text || found.parameter = '' THEN true
    ELSE error(found.text || found.parameter || ' is quoted text, not a column: drop the quotes')
END;

-- The only place that reads `src`. Callers materialise it, or its entries, so it is read once.
-- The checks look only at types, so they cost nothing per row.
CREATE MACRO fpm._read(src, segment, tid, item, pos, weight) AS TABLE
SELECT r.* EXCLUDE (last_column)
FROM (
    FROM (
        SELECT coalesce(segment), coalesce(tid), coalesce(item), coalesce(pos), coalesce(weight),
            NULL::ENUM('last')
        FROM query_table(src)
    ) __fpm_given
    WHERE fpm._is_unquoted(fpm._quoted_text(typeof(__fpm_given)))
) r(segment, tid, item, pos, weight, last_column)
WHERE CASE WHEN typeof([last_column]) = 'ENUM(''last'')[]' THEN fpm._are_minable(typeof(r.item), typeof(r.pos))
    ELSE error('an argument stands for several columns: write (a, b) for an id, or [a, b] for items')
END;

CREATE MACRO fpm._is_placed(tid, pos) AS tid IS NOT NULL AND (fpm._is_absent(pos) OR pos IS NOT NULL);

-- A row per item. An empty list gives a NULL item, so that its basket still counts.
CREATE MACRO fpm._entries(source_rows) AS TABLE
WITH __fpm_placed AS (FROM query_table(source_rows) WHERE fpm._is_placed(tid, pos)),
__fpm_unnested AS (
    SELECT segment, tid, item, pos, weight
    FROM (SELECT segment, tid, pos, weight, unnest([true]), unnest([item], recursive := true) FROM __fpm_placed)
        r(segment, tid, pos, weight, kept, item)
)
FROM fpm._either(source_rows, fpm._is_list(item), __fpm_unnested, __fpm_placed);

CREATE MACRO fpm._whole_weight(weight) AS
CASE WHEN try_cast(weight AS BIGINT) = try_cast(weight AS DOUBLE) AND try_cast(weight AS BIGINT) >= 0
    THEN try_cast(weight AS BIGINT)
    ELSE error('weight must be a whole number of 0 or more, not ' || weight::VARCHAR)
END;

-- An integer id is its own basket number, which spares the entries a join.
CREATE MACRO fpm._is_own_number(segment, tid) AS
fpm._is_absent(segment) AND typeof([tid]) IN ('INTEGER[]', 'BIGINT[]');

-- An aggregate over a basket's rows.
CREATE MACRO fpm._basket_weight(weight) AS
CASE
    WHEN fpm._is_absent(first(weight)) THEN 1
    WHEN count(weight) = count(*) AND min(weight) = max(weight) THEN fpm._whole_weight(min(weight))
    ELSE error('weight must be the same on all rows of a basket, and never NULL')
END;

-- A row per basket. Numbers ascend with the segments, and may have gaps.
CREATE MACRO fpm._baskets(entries) AS TABLE
WITH __fpm_own AS (
    SELECT NULL AS segment, tid, count(*) AS size, fpm._basket_weight(e.weight) AS weight, tid AS basket
    FROM query_table(entries) e
    GROUP BY tid
),
__fpm_ranked AS (
    SELECT *, (row_number() OVER (ORDER BY segment ASC, tid ASC))::INTEGER AS basket
    FROM (
        SELECT CASE WHEN fpm._is_absent(e.segment) THEN NULL ELSE e.segment END AS segment,
            tid, count(*) AS size, fpm._basket_weight(e.weight) AS weight
        FROM query_table(entries) e
        GROUP BY 1, 2
    )
)
FROM fpm._either(entries, fpm._is_own_number(segment, tid), __fpm_own, __fpm_ranked);

-- The entries, with the basket's number in place of its id.
CREATE MACRO fpm._numbered(entries, baskets) AS TABLE
WITH __fpm_own AS (SELECT tid AS basket, * EXCLUDE (tid) FROM query_table(entries)),
__fpm_joined AS (
    SELECT b.basket, e.* EXCLUDE (tid)
    FROM query_table(entries) e JOIN query_table(baskets) b
        ON e.tid = b.tid AND (fpm._is_absent(e.segment) OR e.segment IS NOT DISTINCT FROM b.segment)
)
FROM fpm._either(entries, fpm._is_own_number(segment, tid), __fpm_own, __fpm_joined);

-- One row: the request, and the baskets summed up. Without segments there is one segment, or none
-- if there are no baskets. `least_count` only spares work: it may be a little below the threshold.
CREATE MACRO fpm._census(baskets, request) AS TABLE
SELECT *, greatest(min_count, floor(min_support * least_total)::BIGINT - 1) AS least_count
FROM (
    SELECT
        list({'value': segment, 'total': total} ORDER BY first_basket ASC) AS segments,
        list(first_basket) AS first_baskets,
        list(numbers) AS numbers,
        list(weights) AS weights,
        min(total) AS least_total,
        max(heaviest) AS heaviest,
        sum(join_size) AS join_size
    FROM (
        SELECT
            segment, min(basket) AS first_basket, max(weight) AS heaviest, list(basket) AS numbers,
            list({'basket': basket, 'weight': weight}) FILTER (weight <> 1) AS weights,
            sum(size::DOUBLE * size) AS join_size,
            CASE WHEN sum(weight) <= 2 ** 53 THEN sum(weight)::BIGINT
                ELSE error('the weights add up to more than 2^53, the largest total that is exact')
            END AS total
        FROM query_table(baskets)
        GROUP BY segment
    )
), query_table(request);
