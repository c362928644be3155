-- Every line of the files, unsplit. `place` counts on from one file to the next.
SELECT file_index::INTEGER AS file, ordinality AS place, coalesce(text, '') AS text
FROM read_csv(
    {files}, columns = {{'text': 'VARCHAR'}}, delim = '', quote = '', escape = '',
    auto_detect = false, header = false, hive_partitioning = false, max_line_size = 8000000
) WITH ORDINALITY
