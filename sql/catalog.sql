-- Whether the catalog name $1 holds these functions already, or something of the user's.
-- Names are in full, so that no macro in a stranger's database can stand in for them.
SELECT
    EXISTS (FROM system.main.duckdb_schemas()
        WHERE database_name COLLATE nocase = $1 AND schema_name = '__fpm_registered'),
    EXISTS (FROM system.main.duckdb_schemas()
        WHERE database_name COLLATE nocase = $1 OR schema_name COLLATE nocase = $1);
