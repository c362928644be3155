-- Leaves the lines that are baskets: in each file, from the first that is filled to the last.
DELETE FROM {lines} l
USING (
    SELECT file, min(place) AS first_place, max(place) AS last_place
    FROM {lines} JOIN {starts} USING (file)
    WHERE text <> '' AND place - start > {skip}
    GROUP BY file
) filled RIGHT JOIN {starts} s USING (file)
WHERE l.file = s.file
    AND (l.text IS NULL OR first_place IS NULL OR l.place NOT BETWEEN first_place AND last_place)
