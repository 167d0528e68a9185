-- After profile.sql or profile/two.sql: what could not be read or attached in the profiles' files.
WITH trouble AS MATERIALIZED (
  SELECT p.file, p.line, p.kind, p.message
  FROM jit_files f CROSS JOIN jit_problems p ON p.dump = f.dump AND p.file = f.file
  WHERE f.format IN ('perf-annotate', 'perf-script', 'perfasm') OR (f.dump, f.file) IN (SELECT dump, file FROM shown_methods)
     -- Its damage may be why nothing is shown.
     OR (f.format = 'hotspot' AND f.dump NOT IN (SELECT dump FROM shown_methods)))
SELECT printf('%s%s in the input (the table `problems` has all):', char(10), jit_plural(count(*), 'problem'))
FROM trouble HAVING count(*)
UNION ALL SELECT * FROM (SELECT printf('  %s%s: %s', file, ':' || line, message) FROM trouble
                         ORDER BY kind <> 'unmatched-profile', kind = 'foreign-text' LIMIT 5);
