-- The rows of `problems` that opening and comparing the two dumps found. Unlike a full scan, it parses no sound listing.
CREATE TEMP VIEW IF NOT EXISTS comparison_problems (
  dump, file, line, method_id, kind, message
) AS
SELECT dump, file, line, method_id, kind, message FROM jit_problems WHERE found_by = 'index' AND dump IN ('base', 'diff')
UNION ALL
SELECT p.dump, p.file, p.line, p.method_id, p.kind, p.message
FROM jit_diff AS d CROSS JOIN jit_problems AS p ON p.method_id IN (d.base_id, d.diff_id)
WHERE d.status = 'unknown' AND d.unpaired IS NULL AND p.found_by = 'body';
