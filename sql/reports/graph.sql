-- The control flow of the one listing in :path that matches :pattern, or of the :pick-th of several.
SELECT 1 FROM jit_open('base', :path, :filter) WHERE dump IS NULL;

-- A whole name wins over the longer names that hold it.
CREATE TEMP TABLE graph_matches AS
SELECT row_number() OVER (ORDER BY method_id) AS pick, method_id, name, tier, file, line
FROM (SELECT method_id, name, tier, file, line, max(name = :pattern) OVER () AS has_exact
      FROM jit_methods('base')
      WHERE name LIKE jit_like(:pattern) ESCAPE '\')
WHERE name = :pattern OR NOT has_exact;

SELECT CASE WHEN matches = 0 THEN printf('no method in ''%s'' matches ''%s''', :path, :pattern)
            ELSE printf('%d %s ''%s''; choose with --pick N:', matches, iif(matches = 1, 'listing matches', 'listings match'), :pattern)
                 || (SELECT group_concat(printf('%s%4d  %s  %s:%d', char(10), pick, jit_title(name, tier), file, line), '')
                     FROM graph_matches WHERE pick <= 20)
                 || iif(matches > 20, printf('%s      and %d more', char(10), matches - 20), '')
       END AS error
FROM (SELECT count(*) AS matches FROM graph_matches)
WHERE iif(:pick IS NULL, matches <> 1, :pick NOT IN (SELECT pick FROM graph_matches));

DELETE FROM graph_matches WHERE pick <> :pick;

SELECT printf('%s:%d: the listing of %s has no code to draw', file, line, name) AS error
FROM graph_matches m
WHERE NOT EXISTS (SELECT 1 FROM jit_blocks b WHERE b.method_id = m.method_id);

SELECT dot FROM graphs WHERE method_id = (SELECT method_id FROM graph_matches);

DROP TABLE graph_matches;
