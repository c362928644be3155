-- The user's tables and views, those of the current schema first.
SELECT schema_name, name, comment
FROM (
    SELECT database_name, schema_name, table_name AS name, comment FROM duckdb_tables()
    UNION ALL
    SELECT database_name, schema_name, view_name, comment FROM duckdb_views() WHERE NOT internal
)
WHERE database_name = current_database()
ORDER BY schema_name = current_schema() DESC, schema_name ASC, name ASC;
