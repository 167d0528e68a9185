-- A gate on the two dumps of jit_compare: the caveats, a line for each rule, `ok` or `FAIL`, with the rows that break
-- it, and last the exit status. The parameters are the flags of `jitsql check`, all optional.
-- A limit fails when its figure is unknown, so that no gate passes for want of something to compare.

-- The sizes that a posted report states for each target.
DROP TABLE IF EXISTS temp.check_stated;
CREATE TEMP TABLE check_stated AS
SELECT target, sum(base_total) AS base_size, sum(improved + regressed) AS resized, iif(count(delta) = count(*), sum(delta), NULL) AS size_delta
FROM stated_totals WHERE metric = 'CodeSize' GROUP BY target;

-- `is_excerpt`: a report that shows the code of some changed methods only.
DROP TABLE IF EXISTS temp.check_totals;
CREATE TEMP TABLE check_totals AS
SELECT *, is_excerpt AND (SELECT sum(resized) FROM check_stated) IS NOT improved + regressed AS hides_sizes
FROM (SELECT *, EXISTS (SELECT 1 FROM posted_excerpt) AS is_excerpt FROM totals);

-- The base's listings in the files that both sides have. A damaged one with a partner is left to the rule on problems.
DROP TABLE IF EXISTS temp.check_pairing;
CREATE TEMP TABLE check_pairing AS
SELECT pairs + damaged AS paired, pairs + damaged + removed + lone AS listings, coalesce(:min_paired_pct, 90) AS least
FROM check_totals,
  (SELECT count(*) FILTER (WHERE unpaired IS NULL) AS damaged, count(base_id) FILTER (WHERE unpaired IS NOT NULL) AS lone
   FROM jit_diff WHERE status = 'unknown');

-- Limits on one figure of the whole comparison. `why`: the reason that it is unknown.
DROP TABLE IF EXISTS temp.check_figures;
CREATE TEMP TABLE check_figures AS
WITH sizes (subject, base_size, size_delta, why) AS (
  -- Of several targets the worst counts, so that a gain on one hides no loss on another.
  SELECT 'total size that the report states' || coalesce(' for ' || target, ''), base_size, size_delta, NULL FROM check_stated
  UNION ALL
  SELECT 'total size', base_size, size_delta,
    CASE WHEN is_excerpt THEN 'the report shows examples, and states no total' WHEN unsized THEN 'a changed pair states no size' END
  FROM check_totals WHERE NOT EXISTS (SELECT 1 FROM check_stated)),
figures (rule, subject, value, why, most, format) AS (
  SELECT 10, subject, size_delta, why, :max_total_bytes, '%+.15g bytes' FROM sizes
  UNION ALL
  SELECT 11, subject || iif(:base_total IS NULL AND subject = 'total size', ' of the listed code', ''),
    iif(size_delta = 0, 0, 100.0 * size_delta / nullif(max(coalesce(:base_total, base_size), 0), 0)), why, :max_total_pct, '%+.4g%%' FROM sizes
  UNION ALL
  SELECT 12, 'PerfScore (geometric mean)', perf_score_geomean_pct,
    CASE WHEN is_excerpt THEN 'the report shows only examples'
         WHEN EXISTS (SELECT 1 FROM unscored_methods) THEN 'a changed pair lacks it on a side' END,
    :max_perf_score_pct, '%+.4g%%' FROM check_totals
  UNION ALL
  SELECT 13, 'added less removed methods', added_size + diff_only_size - removed_size - base_only_size,
    iif(hides_sizes, 'the report shows only examples', NULL), :max_added_bytes, '%+.15g bytes' FROM check_totals)
SELECT rule, subject, value, why, most, format
FROM (SELECT rule, subject, iif(why IS NULL, value, NULL) AS value, why, most, format,
        row_number() OVER (PARTITION BY rule ORDER BY value DESC NULLS FIRST, subject) AS rank
      FROM figures WHERE most IS NOT NULL)
WHERE rank = 1;

-- Limits on each pair. `is_stated`: at least one pair has the figure. `is_partial`: there are pairs that are not shown.
DROP TABLE IF EXISTS temp.check_method_limits;
CREATE TEMP TABLE check_method_limits AS
WITH limits (rule, subject, is_stated, is_partial, most, format) AS (
  SELECT 20, 'size', size_delta IS NOT NULL, hides_sizes, :max_method_bytes, '%+.15g bytes' FROM check_totals
  UNION ALL
  SELECT 21, 'size', size_delta IS NOT NULL, hides_sizes, :max_method_pct, '%+.4g%%' FROM check_totals
  UNION ALL
  SELECT 22, 'PerfScore', perf_score_geomean_pct IS NOT NULL, is_excerpt, :max_method_perf_score_pct, '%+.4g%%' FROM check_totals)
SELECT * FROM limits WHERE most IS NOT NULL;

-- The rows to print under a rule that fails, heaviest first.
DROP TABLE IF EXISTS temp.check_offenders;
CREATE TEMP TABLE check_offenders (rule INTEGER, weight REAL, line TEXT);

-- Growth from 0 is past any percentage.
WITH measured AS (
  SELECT rule, most, format, printf('%s  %s', jit_title(name, tier), file) AS method,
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
  printf('%14s  %s  %s', iif(rule = 12, printf('%+.4g%%', perf_score_pct), printf('%+d bytes', size_delta)),
         jit_title(name, tier), file)
FROM check_figures CROSS JOIN changed_methods
WHERE rule IN (10, 11, 12) AND round(value, 9) > most AND iif(rule = 12, perf_score_pct, size_delta) > 0
UNION ALL
SELECT rule, 0, printf('%14s  %s  %s', 'unknown', jit_title(name, tier), file)
FROM check_figures CROSS JOIN changed_methods
WHERE rule IN (10, 11, 12) AND value IS NULL AND iif(rule = 12, base_perf_score + diff_perf_score, size_delta) IS NULL
UNION ALL
SELECT rule, diff_size, printf('%+8d bytes  %s  %s', diff_size, jit_title(name, tier), file)
FROM check_figures CROSS JOIN added_methods WHERE rule = 13 AND value > most
UNION ALL
SELECT DISTINCT 2, 0, printf('%s is only in %s', file, iif(status = 'added', 'diff', 'base'))
  || iif(EXISTS (SELECT 1 FROM jit_files AS f WHERE f.dump = iif(status = 'added', 'base', 'diff') AND f.file = d.file),
         '; the other side''s has no listings', '')
FROM check_totals CROSS JOIN jit_diff AS d
WHERE base_only_files + diff_only_files > 0 AND status IN ('added', 'removed') AND unpaired = 'file'
UNION ALL
SELECT 4, count(*), printf('%,d in %s, such as %s', count(*), file, min(name))
FROM check_pairing CROSS JOIN jit_diff
WHERE 100.0 * paired < least * listings AND base_id IS NOT NULL AND (unpaired = 'method' OR (unpaired = 'file' AND status = 'unknown')) GROUP BY file
UNION ALL
SELECT 5, 0, printf('%s: %s has %s more often than the other side', dump, file, name) FROM suspected_runs
UNION ALL
SELECT 3, 0, printf('%s: %s%s: %s', dump, file, ':' || line, message) FROM jit_problems WHERE dump IN ('base', 'diff');

DROP TABLE IF EXISTS temp.check_rules;
CREATE TEMP TABLE check_rules AS
WITH counts AS MATERIALIZED (SELECT rule, count(*) AS offenders FROM check_offenders GROUP BY rule)
SELECT 1 AS rule, pairs > 0 OR EXISTS (SELECT 1 FROM check_stated WHERE size_delta IS NOT NULL) AS holds,
  CASE WHEN pairs > 0 THEN printf('%s compared, %,d changed', jit_plural(pairs, 'pair'), changed)
                           || iif(is_excerpt, ', which are the report''s examples', '')
       WHEN EXISTS (SELECT 1 FROM check_stated WHERE size_delta IS NOT NULL) THEN 'the report states its totals, and shows no code'
       ELSE 'no method could be compared' END
  || iif(added + removed + unknown = 0, '',
         printf('; not compared: %,d added, %,d removed, %,d unknown', added, removed, unknown)) AS line
FROM check_totals
UNION ALL
SELECT rule, :allow_one_sided_files IS 1,
  jit_plural(offenders, 'file is', 'files are') || ' on one side only, and not compared'
  || iif(:allow_one_sided_files, '', ' (see --allow-one-sided-files)')
FROM counts WHERE rule = 2
UNION ALL
SELECT 3, found <= coalesce(:max_problems, 0),
  printf('%s in the input; the limit is %,d', jit_plural(found, 'problem'), :max_problems)
FROM (SELECT total(offenders) AS found FROM counts WHERE rule = 3)
UNION ALL
SELECT 4, 100.0 * paired >= least * listings,
  printf('%,d of the base''s %,d listings in the compared files pair (%.1f%%); the least is %.15g%%',
         paired, listings, 1000 * paired / listings / 10.0, least)
  || iif(:min_paired_pct IS NULL, ' (see --min-paired-pct)', '')
FROM check_pairing WHERE paired < listings
UNION ALL
SELECT rule, offenders + coalesce((SELECT offenders FROM counts WHERE rule = 3), 0) <= coalesce(:max_problems, 0),
  jit_plural(offenders, 'file seems', 'files seem') || ' to hold a second run, which the JIT appends; this counts as a problem'
FROM counts WHERE rule = 5
UNION ALL
SELECT rule, coalesce(round(value, 9) <= most, 0),
  printf('%s: %s; the limit is %s', subject, iif(value IS NULL, 'unknown' || coalesce(', since ' || why, ''), printf(format, value)),
         printf(format, most))
FROM check_figures
UNION ALL
SELECT rule, is_stated AND NOT is_partial AND offenders IS NULL,
  printf('%s of each method: %s the limit of %s', subject,
         CASE WHEN is_partial AND offenders IS NULL THEN 'unknown, since the report shows only examples, which keep to'
              WHEN is_stated THEN printf('%,d past', offenders) ELSE 'no pair states it, so none can be held to' END,
         printf(format, most))
FROM check_method_limits LEFT JOIN counts USING (rule);

SELECT line FROM preface;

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
