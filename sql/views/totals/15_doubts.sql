-- The rows of `problems` that opening and comparing the two dumps found. Unlike a full scan, it parses no sound listing.
CREATE TEMP VIEW IF NOT EXISTS comparison_problems (
  dump, file, line, method_id, kind, message
) AS
SELECT dump, file, line, method_id, kind, message FROM jit_problems WHERE found_by = 'index' AND dump IN ('base', 'diff')
UNION ALL
SELECT p.dump, p.file, p.line, p.method_id, p.kind, p.message
FROM jit_diff AS d CROSS JOIN jit_problems AS p ON p.method_id IN (d.base_id, d.diff_id)
WHERE d.status = 'unknown' AND d.unpaired IS NULL AND p.found_by = 'body';

-- One row if the comparison is a posted report that shows the code of some changed methods only, and else none.
-- @private
CREATE TEMP VIEW IF NOT EXISTS posted_excerpt (
  path
) AS
SELECT min(path) FROM jit_dumps WHERE dump IN ('base', 'diff')
HAVING count(DISTINCT path) = 1 AND min(is_report)
   AND (EXISTS (SELECT 1 FROM jit_report_totals WHERE dump = 'diff') OR EXISTS (SELECT 1 FROM jit_collections WHERE dump = 'diff')
        OR EXISTS (SELECT 1 FROM jit_methods WHERE dump = 'diff' AND is_example));

-- Files that may hold a second run of too few methods to show by itself: the first or last has more namesakes than the other side.
CREATE TEMP VIEW IF NOT EXISTS suspected_runs (
  dump, file, name
) AS
WITH lone AS MATERIALIZED (
  SELECT m.dump, m.file, m.name, m.tier, m.osr_entry
  FROM (SELECT diff_id AS id FROM jit_diff WHERE status = 'added' AND unpaired = 'method'
        UNION ALL SELECT base_id FROM jit_diff WHERE status = 'removed' AND unpaired = 'method')
  CROSS JOIN jit_methods AS m ON m.method_id = id
  WHERE format = 'ryujit' AND coalesce(tier, '') NOT GLOB 'Instrumented*' AND osr_entry IS NULL),
-- Where many are lone, the other side's run stopped early or ran other code.
ends AS MATERIALIZED (
  SELECT f.dump, f.file, min(method_id) AS first, max(method_id) AS last
  FROM (SELECT dump, file, count(*) AS lone FROM lone GROUP BY dump, file) AS f
  CROSS JOIN jit_methods AS m ON m.dump = f.dump AND m.file = f.file
  WHERE NOT is_superseded GROUP BY f.dump, f.file HAVING f.lone <= 2 + count(*) / 10)
SELECT e.dump, e.file, min(m.name)
FROM ends AS e CROSS JOIN jit_methods AS m ON m.method_id IN (first, last)
WHERE EXISTS (SELECT 1 FROM lone WHERE dump = e.dump AND file = e.file AND name = m.name AND tier IS m.tier)
  AND (SELECT count(*) > 1 AND max(EXISTS (SELECT 1 FROM jit_diff WHERE base_id = n.method_id AND unpaired IS NULL)
                                   OR EXISTS (SELECT 1 FROM jit_diff WHERE diff_id = n.method_id AND unpaired IS NULL))
       FROM jit_methods AS n WHERE n.name = m.name AND n.dump = e.dump AND +n.file = e.file AND n.tier IS m.tier)
GROUP BY e.dump, e.file;
