-- A delimited file's rows, as trimmed text. Nothing is sniffed, and no error is ignored.
-- No cell equals the nullstr, so here NULL means that the row ended before that cell.
SELECT ordinality AS line, {second_cell} IS NULL AS is_one_cell, nullif({cell}, '')
FROM read_csv(
    {file}, columns = {columns}, delim = {delimiter}, quote = '"', escape = '"', skip = {skip},
    auto_detect = false, header = false, hive_partitioning = false, strict_mode = true,
    null_padding = true, nullstr = chr(0), parallel = false
) WITH ORDINALITY
