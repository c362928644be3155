-- Whether no value of a column repeats, and whether the values count up as row numbers do.
-- Three rows or fewer could be quantities that do so by chance.
SELECT
    count(DISTINCT id) = count(*),
    count(*) > 3 AND count(number) = count(*) AND max(number) - min(number) + 1 = count(*)
FROM (SELECT {column} AS id, try_cast({column}::VARCHAR AS HUGEINT) AS number FROM {source})
