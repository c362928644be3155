-- A delimited file's rows, as trimmed text. Nothing is sniffed, and no error is ignored.
SELECT ordinality AS line, nullif({cell}, '')
FROM read_csv(
    {file}, columns = {columns}, delim = {delimiter}, quote = '"', escape = '"', skip = {skip},
    auto_detect = false, header = false, hive_partitioning = false, strict_mode = true,
    null_padding = true, parallel = false
) WITH ORDINALITY
