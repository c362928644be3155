-- What an analyst would write without fpmsql. Each view has the rows of one call in functions.py.

CREATE VIEW plain_item_counts AS
SELECT item, count(DISTINCT tid) AS count, count / (SELECT count(DISTINCT tid) FROM t) AS support
FROM t
GROUP BY item HAVING count >= 300;

CREATE VIEW plain_tidmap AS
SELECT item, count(*) AS count, list(tid ORDER BY tid) AS tids
FROM (SELECT DISTINCT tid, item FROM t)
GROUP BY item HAVING count >= 300;

CREATE VIEW plain_profile AS
SELECT count(*) AS baskets, sum(size) AS "rows", min(size), avg(size), max(size),
    (SELECT count(DISTINCT item) FROM t) AS items
FROM (SELECT count(DISTINCT item) AS size FROM t GROUP BY tid);

CREATE VIEW plain_pair_counts AS
SELECT a.item AS item_a, b.item AS item_b, count(DISTINCT tid) AS count
FROM t a JOIN t b USING (tid)
WHERE a.item < b.item
GROUP BY ALL HAVING count >= 300;

CREATE MACRO ordered_pairs(max_gap, least) AS TABLE
SELECT a.item AS item_a, b.item AS item_b, count(DISTINCT tid) AS count
FROM t a JOIN t b USING (tid)
WHERE b.pos - a.pos BETWEEN 1 AND max_gap
GROUP BY ALL HAVING count >= least;

CREATE VIEW plain_pairs_by AS
SELECT tid % 10 AS segment, a.item AS item_a, b.item AS item_b, count(DISTINCT tid) AS count
FROM t a JOIN t b USING (tid)
WHERE a.item < b.item
GROUP BY ALL HAVING count >= 300;

CREATE VIEW plain_step_pairs AS
SELECT a.item AS item_a, b.item AS item_b, a.pos // 2 = b.pos // 2 AS is_one_step, count(DISTINCT tid) AS count
FROM t a JOIN t b USING (tid)
WHERE (a.pos // 2, a.item) < (b.pos // 2, b.item)
GROUP BY ALL HAVING count >= 300;

CREATE VIEW plain_sequence_rules AS
SELECT p.*, p.count / i.count AS confidence
FROM ordered_pairs(1000, 300) p JOIN plain_item_counts i ON i.item = p.item_a;

CREATE VIEW plain_matches AS
SELECT items, tid
FROM (SELECT items, unnest(items) AS item FROM patterns) JOIN (SELECT DISTINCT tid, item FROM t) USING (item)
GROUP BY ALL HAVING count(*) = len(items);

CREATE VIEW plain_recount AS SELECT items, count(*) AS count FROM plain_matches GROUP BY items;

CREATE VIEW plain_sequence_matches AS
SELECT items, tid, min([a.pos, b.pos]) AS positions
FROM paths JOIN t a ON a.item = items[1] JOIN t b USING (tid)
WHERE b.item = items[2] AND a.pos < b.pos
GROUP BY ALL;

CREATE VIEW plain_non_redundant AS
FROM rules special ANTI JOIN rules general
    ON general.consequent = special.consequent AND general.confidence >= special.confidence
    AND len(general.antecedent) < len(special.antecedent)
    AND list_has_all(special.antecedent, general.antecedent);
