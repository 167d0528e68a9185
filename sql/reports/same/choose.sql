-- Before same.sql: opens :dump, and finds the listings that :a and :b stand for.
SELECT 1 FROM jit_open('base', :dump, :filter) WHERE dump IS NULL;

-- A name may mean one listing, or a JMH benchmark with all its hot regions. `label` tells each from all others.
-- The closest kind of match counts, and then a benchmark before a method.
CREATE TEMP TABLE same_candidates AS
WITH names (side, wanted, pattern) AS MATERIALIZED (VALUES ('A', :a, jit_like(:a)), ('B', :b, jit_like(:b))),
subjects (method_id, is_benchmark, label, title, name, member) AS (
  SELECT method_id, 0, method_key, jit_title(name, tier), name, member FROM jit_methods('base') WHERE NOT is_superseded
  UNION ALL
  SELECT method_id, 1, iif(files > 1, file || ' - ', '') || benchmark || coalesce(' ' || params, ''), benchmark || coalesce(' ' || params, ''),
         benchmark, substr(benchmark, length(rtrim(benchmark, replace(benchmark, '.', ''))) + 1)
  FROM jit_dumps CROSS JOIN jit_methods('base') WHERE format = 'perfasm' AND benchmark IS NOT NULL),
ranked AS MATERIALIZED (
  SELECT side, method_id, is_benchmark, label,
    2 * CASE WHEN wanted = label THEN 1
             WHEN wanted IN (title, name) THEN 2
             WHEN wanted = member OR instr(name, wanted || '(') = 1 OR instr(name, '.' || wanted || '(') THEN 3
             WHEN wanted = member COLLATE NOCASE THEN 4
             WHEN title LIKE pattern ESCAPE '\' THEN 5
             ELSE 6 END - is_benchmark AS rank
  FROM subjects CROSS JOIN names WHERE label LIKE pattern ESCAPE '\' OR title LIKE pattern ESCAPE '\')
SELECT side, method_id, is_benchmark, label
FROM ranked JOIN (SELECT side, min(rank) AS rank FROM ranked GROUP BY side) USING (side, rank);

WITH names (side, wanted) AS (VALUES ('A', :a), ('B', :b)),
labels AS MATERIALIZED (
  SELECT side, label, row_number() OVER (PARTITION BY side ORDER BY min(method_id)) AS number
  FROM same_candidates GROUP BY side, label, iif(is_benchmark, 0, method_id))
SELECT iif(count(label) = 0, printf('no method or benchmark in ''%s'' matches ''%s''', :dump, wanted),
           printf('''%s'' could mean any of these %,d; give more of its name, or --filter:', wanted, count(*)))
       || printf('%s', group_concat(char(10) || '  ' || label, '') FILTER (WHERE number <= 20))
       || iif(count(*) > 20, printf('%s  and %,d more', char(10), count(*) - 20), '') AS error
FROM names LEFT JOIN labels USING (side) GROUP BY side HAVING count(label) <> 1;

CREATE TEMP TABLE same_listings AS
SELECT c.side, method_id, is_benchmark, iif(is_benchmark, label, jit_title(name, tier)) AS title, name, file, line, fork, region,
       format, extent, optimized, arch, os, instruction_set, instr(upper(text), '0XD1FFAB1E') > 0 AS is_masked
FROM same_candidates AS c CROSS JOIN jit_methods USING (method_id);

SELECT printf('%s:%d: %s cannot be compared: %s', file, line, title, why) AS error
FROM (SELECT *, coalesce(
        (SELECT message FROM jit_problems AS p WHERE p.method_id = l.method_id
           AND (l.extent = 'damaged' OR kind IN ('cut-off', 'interleaved', 'mismatch'))),
        CASE WHEN extent = 'damaged' THEN 'it is damaged'
             WHEN NOT EXISTS (SELECT 1 FROM jit_instructions AS i WHERE i.method_id = l.method_id) THEN 'it shows no instruction' END) AS why
      FROM same_listings AS l)
WHERE why IS NOT NULL;
