-- Every line of the files, unsplit: '' if it is blank, NULL if it is a remark.
-- `place` counts on from one file to the next.
SELECT
    file_index::INTEGER AS file, ordinality AS place, ordinality AS tid,
    CASE
        WHEN NOT regexp_full_match(line, {blank} || '|' || {remark}) THEN line
        WHEN line IS NULL OR regexp_full_match(line, {blank}) THEN ''
    END AS text
FROM read_csv(
    {files}, columns = {{'line': 'VARCHAR'}}, delim = '', quote = '', escape = '',
    auto_detect = false, header = false, hive_partitioning = false, max_line_size = 8000000
) WITH ORDINALITY
