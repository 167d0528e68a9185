-- A gate on the two dumps of jit_compare: a line for each rule, `ok` or `FAIL`, with the rows that break it, and last
-- the exit status. The parameters are the flags of `jitsql check`, all optional.
-- A limit fails when its figure is unknown, so that no gate passes for want of something to compare.

DROP TABLE IF EXISTS temp.check_totals;
CREATE TEMP TABLE check_totals AS SELECT * FROM totals;

-- Limits on one figure of the whole comparison.
DROP TABLE IF EXISTS temp.check_figures;
CREATE TEMP TABLE check_figures AS
WITH figures (rule, subject, value, most, format) AS (
  SELECT 10, 'total size', size_delta, :max_total_bytes, '%+.15g bytes' FROM check_totals
  UNION ALL
  SELECT 11, iif(:base_total IS NULL, 'total size of the listed code', 'total size'),
    100.0 * size_delta / coalesce(:base_total, base_size), :max_total_pct, '%+.4g%%' FROM check_totals
  UNION ALL
  SELECT 12, 'PerfScore (geometric mean)', perf_score_geomean_pct, :max_perf_score_pct, '%+.4g%%' FROM check_totals
  UNION ALL
  SELECT 13, 'added less removed methods', added_size + diff_only_size - removed_size - base_only_size,
    :max_added_bytes, '%+.15g bytes' FROM check_totals)
SELECT * FROM figures WHERE most IS NOT NULL;

-- Limits on each pair. `is_stated`: at least one pair has the figure.
DROP TABLE IF EXISTS temp.check_method_limits;
CREATE TEMP TABLE check_method_limits AS
WITH limits (rule, subject, is_stated, most, format) AS (
  SELECT 20, 'size', size_delta IS NOT NULL, :max_method_bytes, '%+.15g bytes' FROM check_totals
  UNION ALL
  SELECT 21, 'size', size_delta IS NOT NULL, :max_method_pct, '%+.4g%%' FROM check_totals
  UNION ALL
  SELECT 22, 'PerfScore', perf_score_geomean_pct IS NOT NULL, :max_method_perf_score_pct, '%+.4g%%' FROM check_totals)
SELECT * FROM limits WHERE most IS NOT NULL;

-- The rows to print under a rule that fails, heaviest first.
DROP TABLE IF EXISTS temp.check_offenders;
CREATE TEMP TABLE check_offenders (rule INTEGER, weight REAL, line TEXT);

-- Growth from 0 is past any percentage.
WITH measured AS (
  SELECT rule, most, format, printf('%s%s  %s', name, ' (' || tier || ')', file) AS method,
    iif(rule = 22, base_perf_score, base_size) AS base, iif(rule = 22, diff_perf_score, diff_size) AS diff
  FROM check_method_limits CROSS JOIN changed_methods WHERE is_stated),
judged AS (
  SELECT *, CASE WHEN rule = 20 OR diff = base THEN diff - base WHEN base = 0 AND diff > 0 THEN 9e999
                 ELSE round(100.0 * (diff - base) / base, 9) END AS value
  FROM measured)
INSERT INTO check_offenders
SELECT rule, value, printf('%14s  %s -> %s  %s', iif(value IS NULL, 'unknown', printf(format, value)),
                           coalesce(base, '?'), coalesce(diff, '?'), method)
FROM judged WHERE value > most OR value IS NULL;

-- A total is broken by no row alone, so the largest contributions stand for it.
INSERT INTO check_offenders
SELECT rule, iif(rule = 12, perf_score_pct, size_delta),
  printf('%14s  %s%s  %s', iif(rule = 12, printf('%+.4g%%', perf_score_pct), printf('%+d bytes', size_delta)),
         name, ' (' || tier || ')', file)
FROM check_figures CROSS JOIN changed_methods
WHERE rule IN (10, 11, 12) AND round(value, 9) > most AND iif(rule = 12, perf_score_pct, size_delta) > 0
UNION ALL
SELECT rule, diff_size, printf('%+8d bytes  %s%s  %s', diff_size, name, ' (' || tier || ')', file)
FROM check_figures CROSS JOIN added_methods WHERE rule = 13 AND value > most
UNION ALL
SELECT DISTINCT 2, 0, printf('%s is only in %s', file, iif(status = 'added', 'diff', 'base'))
FROM check_totals CROSS JOIN jit_diff
WHERE base_only_files + diff_only_files > 0 AND status IN ('added', 'removed') AND unpaired = 'file'
UNION ALL
SELECT 3, 0, printf('%s: %s%s: %s', dump, file, ':' || line, message) FROM jit_problems WHERE dump IN ('base', 'diff');

DROP TABLE IF EXISTS temp.check_rules;
CREATE TEMP TABLE check_rules AS
WITH counts AS MATERIALIZED (SELECT rule, count(*) AS offenders FROM check_offenders GROUP BY rule)
SELECT 1 AS rule, pairs > 0 AS holds,
  iif(pairs > 0, printf('%,d pair%s compared, %,d changed', pairs, iif(pairs = 1, '', 's'), changed), 'no method could be compared')
  || iif(added + removed + unknown = 0, '',
         printf('; not compared: %,d added, %,d removed, %,d unknown', added, removed, unknown)) AS line
FROM check_totals
UNION ALL
SELECT rule, :allow_one_sided_files IS 1,
  printf('%,d file%s on one side only, and not compared', offenders, iif(offenders = 1, ' is', 's are'))
  || iif(:allow_one_sided_files, '', ' (see --allow-one-sided-files)')
FROM counts WHERE rule = 2
UNION ALL
SELECT 3, found <= coalesce(:max_problems, 0),
  printf('%,d problem%s in the input; the limit is %,d', found, iif(found = 1, '', 's'), :max_problems)
FROM (SELECT total(offenders) AS found FROM counts WHERE rule = 3)
UNION ALL
SELECT rule, coalesce(round(value, 9) <= most, 0),
  printf('%s: %s; the limit is %s', subject, iif(value IS NULL, 'unknown', printf(format, value)), printf(format, most))
FROM check_figures
UNION ALL
SELECT rule, is_stated AND offenders IS NULL,
  printf('%s of each method: %s the limit of %s', subject,
         iif(is_stated, printf('%,d past', offenders), 'no pair states it, so none can be held to'), printf(format, most))
FROM check_method_limits LEFT JOIN counts USING (rule);

WITH ranked AS MATERIALIZED (
  SELECT rule, o.line, row_number() OVER (PARTITION BY rule ORDER BY weight DESC, iif(rule = 3, o.rowid, o.line)) AS rank
  FROM check_offenders AS o JOIN check_rules USING (rule) WHERE NOT holds)
SELECT line FROM (
  SELECT rule, 0 AS rank, iif(holds, 'ok    ', 'FAIL  ') || line AS line FROM check_rules
  UNION ALL
  SELECT rule, rank, '      ' || line FROM ranked WHERE rank <= coalesce(:top, 20)
  UNION ALL
  SELECT rule, max(rank), printf('      and %,d more', count(*)) FROM ranked WHERE rank > coalesce(:top, 20) GROUP BY rule)
ORDER BY rule, rank;

SELECT NOT min(holds) AS exit_status FROM check_rules;
