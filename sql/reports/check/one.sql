-- What `jitsql check` asks of one dump before the user's queries, which could not find what was never read. Run it after
-- jit_open('base', ...). Parameters: :max_problems and :top; the limits need two dumps.
SELECT printf('''%s'' is not a posted diff, so a second path is needed to compare it with; one dump takes only --query and --query-file', :base) AS error
WHERE coalesce(:query, :query_file) IS NULL
   OR coalesce(:max_total_bytes, :max_total_pct, :max_method_bytes, :max_method_pct, :max_perf_score_pct, :max_method_perf_score_pct,
               :max_added_bytes, :min_paired_pct, :allow_one_sided_files, :base_total) IS NOT NULL;

DROP TABLE IF EXISTS temp.check_problems;
CREATE TEMP TABLE check_problems AS SELECT printf('%s%s: %s', file, ':' || line, message) AS line FROM jit_problems WHERE dump = 'base';

DROP TABLE IF EXISTS temp.check_rules;
CREATE TEMP TABLE check_rules AS
SELECT 1 AS rule, listings > 0 AS holds, jit_plural(listings, 'listing') || ' read' AS line FROM jit_dump_traits WHERE dump = 'base'
UNION ALL
SELECT 2, count(*) <= coalesce(:max_problems, 0), printf('%s in the input; the limit is %,d', jit_plural(count(*), 'problem'), :max_problems)
FROM check_problems;

SELECT 'Caveat: ' || message FROM caveats;
SELECT iif(holds, 'ok    ', 'FAIL  ') || line FROM check_rules ORDER BY rule;

SELECT '      ' || iif(rowid <= coalesce(:top, 20), line, printf('and %,d more', (SELECT count(*) FROM check_problems) - rowid + 1))
FROM check_problems WHERE rowid <= coalesce(:top, 20) + 1 AND (SELECT NOT holds FROM check_rules WHERE rule = 2);

SELECT NOT min(holds) AS exit_status FROM check_rules;
