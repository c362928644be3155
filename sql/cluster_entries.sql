-- A row per item, with the slot of its basket. Nothing here is materialised, so it streams.
CREATE MACRO slotted_entries(src, segment, tid, item, pos, weight, slots) AS TABLE
WITH __fpm_rows AS NOT MATERIALIZED (FROM fpm._read(src, segment, tid, item, pos, weight))
SELECT (hash(hash(e.segment, e.tid)) % slots::UBIGINT)::INTEGER AS slot, e.*
FROM fpm._entries(__fpm_rows) e;
