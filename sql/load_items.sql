-- The items of a line of CSV, `text`, without quotes, spaces around them or blanks.
list_filter(
    list_transform(
        CASE
            WHEN contains(text, '"') THEN list_transform(
                regexp_extract_all(text, {cell}),
                lambda cell: CASE
                    WHEN prefix(ltrim(cell), '"') THEN replace(ltrim(cell)[2:-2], '""', '"')
                    ELSE cell
                END)
            ELSE string_split(text, {delimiter})
        END,
        lambda cell: {trimmed}),
    lambda item: item <> '')
