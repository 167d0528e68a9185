-- What the posted report that is being compared says of the whole run: a row for each target of SuperPMI's tables, or
-- else for each of jit-analyze's summaries. It has no row for two dumps, even if a summary lies among their listings.
CREATE TEMP VIEW IF NOT EXISTS stated_totals (
  file, -- TEXT The report's file.
  target, -- TEXT The target, such as `linux x64`, if it is named.
  collection, -- TEXT The collection of a summary, if it is named.
  source, -- TEXT The table that the row comes from: `collections` or `report_totals`.
  metric, -- TEXT jit-analyze's name for what is measured; `CodeSize` for SuperPMI's tables.
  base_total, -- REAL The base side's total. SuperPMI's covers the collections that have diffs.
  diff_total, -- REAL The diff side's.
  delta, -- REAL Their difference; NULL if it is not stated for every collection that has diffs.
  changed, -- INTEGER The methods that changed; of a file's several metrics, only the size or else the first has it.
  improved, -- INTEGER The methods in which the metric fell.
  regressed, -- INTEGER Those in which it rose.
  unchanged, -- INTEGER Those in which it did neither.
  contexts, -- INTEGER The contexts that SuperPMI compared.
  missed -- INTEGER Those that it missed, on the worse side of each collection.
) AS
SELECT * FROM (
  SELECT file, target, NULL, 'collections', 'CodeSize', sum(base_size), sum(base_size + size_delta),
         iif(max(size_delta IS NULL AND with_diffs > 0), NULL, coalesce(sum(size_delta), 0)),
         sum(with_diffs), sum(improved), sum(regressed), NULL, sum(contexts),
         sum(coalesce(max(missed_base, missed_diff), missed_base, missed_diff))
  FROM jit_collections WHERE dump = 'diff' AND opt_level = 'overall' GROUP BY file, target
  UNION ALL
  -- The tables cover more than the summaries below them.
  SELECT file, target, collection, 'report_totals', metric, base_total, diff_total, delta,
         iif(metric = first_value(metric) OVER (PARTITION BY file ORDER BY metric <> 'CodeSize', line), improved + regressed, NULL),
         improved, regressed, unchanged, NULL, NULL
  FROM jit_report_totals AS r
  WHERE dump = 'diff' AND NOT EXISTS (SELECT 1 FROM jit_collections WHERE dump = 'diff' AND file = r.file))
WHERE (SELECT count(DISTINCT path) = 1 AND min(is_report) FROM jit_dumps WHERE dump IN ('base', 'diff'));
