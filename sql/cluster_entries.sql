-- A row per item, with the slot of its basket. Nothing here is materialised, so it streams.
CREATE MACRO slotted_entries(src, segment, tid, item, pos, weight, slots) AS TABLE
WITH __fpm_rows AS NOT MATERIALIZED (FROM fpm._read(src, segment, tid, item, pos, weight))
SELECT (hash(hash(e.segment, e.tid)) % slots::UBIGINT)::INTEGER AS slot, e.*
FROM fpm._entries(__fpm_rows) e;

CREATE MACRO skipped_rows(src, segment, tid, item, pos, weight) AS TABLE
SELECT count(*) FROM fpm._read(src, segment, tid, item, pos, weight) r WHERE NOT fpm._is_placed(r.tid, r.pos);
