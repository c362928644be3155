-- Whether the catalog name $1 holds these functions already, or something of the user's.
SELECT
    EXISTS (FROM duckdb_schemas()
        WHERE lower(database_name) = lower($1) AND schema_name = '__fpm_registered'),
    EXISTS (FROM duckdb_schemas() WHERE lower($1) IN (lower(database_name), lower(schema_name)));
