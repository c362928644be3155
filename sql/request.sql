-- A call's options, and the items that they name.

-- Python checks the options. Its message is raised here, where it arrives without wrapping.
CREATE MACRO fpm._request(given) AS TABLE
SELECT options, checked.min_support, checked.min_count, checked.pair_join_limit, memory_limit
FROM (SELECT options, __fpm_check(options) AS checked FROM (SELECT given AS options)),
    (SELECT try(parse_formatted_bytes(current_setting('memory_limit')))::DOUBLE AS memory_limit)
WHERE error(nullif(checked.error, '')) IS NULL;

-- Whether a call gives one of the options that match `names`. The others have the type NULL.
CREATE MACRO fpm._gives(options, names) AS
regexp_matches(regexp_replace(typeof(options), '\w+"? "NULL"[,)]', '', 'g'), names);

-- Items named in an option travel as text, which takes a list or one value of any type.
CREATE MACRO fpm._texts(named) AS
CASE WHEN fpm._is_list(named) THEN named::VARCHAR[] WHEN named IS NOT NULL THEN [named::VARCHAR] END;

-- DECIMAL has the digits that DOUBLE lacks, and DOUBLE the range.
CREATE MACRO fpm._are_different_numbers(one, other) AS
try_cast(one AS DOUBLE) <> try_cast(other AS DOUBLE)
    OR try_cast(one AS DECIMAL(38, 9)) <> try_cast(other AS DECIMAL(38, 9));

-- `text` as a value of the type of `example`, or NULL if it does not fit. A cast alone would
-- round 1.5 to 2, and cut the time off a timestamp.
CREATE MACRO fpm._fit(text, example) AS
CASE
    WHEN fpm._are_different_numbers(text, try(cast_to_type(text, example))::VARCHAR) THEN NULL
    WHEN typeof(example) = 'DATE' AND try_cast(text AS TIMESTAMP) <> try_cast(text AS DATE) THEN NULL
    ELSE try(cast_to_type(text, example))
END;

CREATE MACRO fpm._item_options() AS
'containing|excluding|starts_with|ends_with|antecedent_in|consequent_in';

-- One row: for each option that names items, their codes. -1 is an item that is not in the data.
CREATE MACRO fpm._named_codes(request, items) AS TABLE
WITH __fpm_named AS (
    SELECT list_transform(fpm._texts(COLUMNS(fpm._item_options())), lambda text:
        coalesce(list_position(dictionary, fpm._fit(text, dictionary[1])), 0) - 1)
    FROM (SELECT unnest(options) FROM query_table(request)), query_table(items)
),
__fpm_unnamed AS (SELECT NULL AS containing)
FROM fpm._either(request, fpm._gives(options, fpm._item_options()), __fpm_named, __fpm_unnamed);
