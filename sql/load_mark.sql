-- The item of a one-hot cell: its column's name, or NULL.
CASE
    WHEN value IS NULL OR value = '0' OR lower(value) IN ({absent}) THEN NULL
    WHEN lower(value) IN ({present}) THEN {name}
    WHEN try_cast(replace(value, ',', '.') AS DOUBLE) > 0 THEN {name}
    WHEN try_cast(replace(value, ',', '.') AS DOUBLE) <= 0 THEN NULL
    ELSE error(
        'column ' || to_json({name}) || ' has ' || to_json(value) || ', which is not true, false '
        || 'or a number: name a column of ids with --tid, or try --layout attributes')
END
