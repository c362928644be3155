-- A delimited file's rows, as trimmed text. Nothing is sniffed, and no error is ignored.
-- Cells are trimmed in a list, as planning an expression for each of 1,000 columns takes a minute.
SELECT line, {from_list}
FROM (
    SELECT
        ordinality AS line,
        list_transform([{cells}], lambda cell: nullif({trimmed}, '')) AS cells
    FROM read_csv(
        {file}, columns = {columns}, delim = {delimiter}, quote = '"', escape = '"', skip = {skip},
        auto_detect = false, header = false, hive_partitioning = false, strict_mode = true,
        null_padding = true, parallel = false
    ) WITH ORDINALITY
)
