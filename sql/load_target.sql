-- Where a new table goes, and what has its name there already. Names ignore letter case.
SELECT p.*, t.table_type
FROM (
    SELECT if($temporary, 'temp', current_database()), if($temporary, 'main', current_schema())
) p(catalog_name, schema_name)
LEFT JOIN information_schema.tables t
    ON t.table_catalog = p.catalog_name
    AND t.table_schema = p.schema_name
    AND lower(t.table_name) = lower($name)
