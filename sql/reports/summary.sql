-- Totals, what could not be compared, and the largest changes. Run it after jit_compare.
-- Parameters: :top (rows in each list) and :color.

-- SQLite would prepare the view again for each of the many mentions below.
DROP TABLE IF EXISTS temp.summary_totals;
CREATE TEMP TABLE summary_totals AS
SELECT *, (SELECT group_concat(printf('%,d %s', pairs, change), ', ') FROM change_classes) AS changes FROM totals;

SELECT group_concat(jit_color(iif(:color, char(27), NULL), iif(kind = 'verdict', 'bold', 'yellow'), line), char(10)) || char(10)
FROM preface HAVING count(*);

WITH
  terminal AS (SELECT iif(:color, char(27), NULL) AS ink),
  t AS (SELECT * FROM summary_totals),
  trouble AS MATERIALIZED (SELECT dump, file, line, message FROM comparison_problems),
  stated (line) AS MATERIALIZED (
    SELECT iif(source = 'collections',
               printf('%-14s%s%s', target, iif(contexts NOT NULL, printf('%,d contexts, ', contexts), ''), jit_bytes(delta, true)),
               printf('%s%s  %s%s%s', collection || '  ', metric,
                      CASE WHEN base_total IS NULL THEN ''
                           WHEN base_total = round(base_total) AND diff_total = round(diff_total) THEN printf('%,d -> %,d   ', base_total, diff_total)
                           ELSE printf('%.2f -> %.2f   ', base_total, diff_total) END,
                      iif(delta = round(delta), printf('%+,d', delta), printf('%+.2f', delta)),
                      iif(base_total > 0, printf(' (%+.2f%%)', 100.0 * delta / base_total), '')))
           || iif(improved NOT NULL, printf(': %,d improved, %,d regressed', improved, regressed), '')
           || iif(unchanged NOT NULL, printf(', %,d unchanged', unchanged), '')
           || iif(missed, printf('; %,d missed', missed), '')
    FROM stated_totals),
  posted AS (SELECT 1 FROM stated LIMIT 1),
  one_sided AS (
    SELECT 'base' AS side, file FROM t, jit_diff WHERE t.base_only_files AND status = 'removed' AND unpaired = 'file' UNION
    SELECT 'diff', file FROM t, jit_diff WHERE t.diff_only_files AND status = 'added' AND unpaired = 'file'),
  lists (heading, delta, pct, method, file) AS (
    SELECT * FROM (
      SELECT 'Files', sum(size_delta), NULL, NULL, file FROM changed_methods WHERE size_delta <> 0 AND (SELECT max(files) FROM jit_dumps) > 1
      GROUP BY file HAVING sum(size_delta) <> 0 ORDER BY abs(sum(size_delta)) DESC, file LIMIT coalesce(:top, 10))
    UNION ALL SELECT 'Top regressions', size_delta, size_pct, jit_title(name, tier), file
              FROM (SELECT * FROM top_regressions LIMIT coalesce(:top, 10))
    UNION ALL SELECT 'Top improvements', size_delta, size_pct, jit_title(name, tier), file
              FROM (SELECT * FROM top_improvements LIMIT coalesce(:top, 10))
    UNION ALL SELECT 'Largest added methods', diff_size, NULL, jit_title(name, tier), file
              FROM (SELECT * FROM added_methods WHERE unpaired = 'method' AND (SELECT added FROM t) LIMIT min(coalesce(:top, 5), 5))
    UNION ALL SELECT 'Largest removed methods', -base_size, NULL, jit_title(name, tier), file
              FROM (SELECT * FROM removed_methods WHERE unpaired = 'method' AND (SELECT removed FROM t) LIMIT min(coalesce(:top, 5), 5)))
SELECT * FROM (
  SELECT printf('%s  %s%s  %s', jit_color(ink, 'bold', dump), path, ' [' || filter || ']',
                jit_color(ink, 'dim', jit_plural(files, 'file') || ', ' || jit_plural(listings, 'listing')))
  FROM jit_dumps, terminal WHERE dump IN ('base', 'diff') ORDER BY dump)
UNION ALL SELECT ''
UNION ALL SELECT jit_color(ink, 'bold', 'The report states') FROM posted, terminal
UNION ALL SELECT '  ' || line FROM stated
UNION ALL SELECT char(10) || jit_color(ink, 'bold', 'The code that it shows') FROM posted, t, terminal WHERE pairs
UNION ALL SELECT jit_color(ink, 'yellow', 'No method could be compared: none is whole on both sides.')
          FROM t, terminal WHERE pairs = 0 AND NOT EXISTS (SELECT 1 FROM posted)
UNION ALL SELECT printf('Code size   %,d -> %,d bytes   ', base_size, diff_size)
                 || jit_color(ink, CASE WHEN size_delta > 0 THEN 'red' WHEN size_delta < 0 THEN 'green' END,
                              printf('%+,d', size_delta) || iif(size_pct IS NULL, '', printf(' (%+.2f%% of the listed code)', size_pct)))
          FROM t, terminal WHERE size_delta IS NOT NULL
UNION ALL SELECT printf('PerfScore   %+.2f%% over all pairs%s (geometric mean)', perf_score_geomean_pct,
                        iif(changed_perf_score_geomean_pct IS NULL, '', printf(', %+.2f%% over changed ones', changed_perf_score_geomean_pct)))
          FROM t WHERE perf_score_geomean_pct IS NOT NULL
UNION ALL SELECT printf('            without %s for which a side states none', jit_plural(count(*), 'changed pair'))
          FROM t CROSS JOIN unscored_methods WHERE perf_score_geomean_pct IS NOT NULL HAVING count(*)
UNION ALL SELECT printf('Methods     %s: %,d same, %,d changed%s', jit_plural(pairs, 'pair'), same, changed,
                        iif(changed > unsized, printf(' (%,d smaller, %,d larger, %,d of the same size)', improved, regressed, same_size), ''))
          FROM t WHERE pairs > 0
UNION ALL SELECT 'Changes     ' || changes FROM t WHERE changes IS NOT NULL
UNION ALL SELECT char(10) || jit_color(ink, 'bold yellow', 'Not in those totals:') FROM t, terminal
          WHERE added + removed + base_only_files + diff_only_files + unknown + unsized > 0 OR EXISTS (SELECT 1 FROM trouble)
UNION ALL SELECT printf('  the size of %s, which a side does not state', jit_plural(unsized, 'changed pair')) FROM t WHERE unsized
UNION ALL SELECT printf('  %s added: only in diff (%s)', jit_plural(added, 'method'), jit_bytes(added_size)) FROM t WHERE added
UNION ALL SELECT printf('  %s removed: only in base (%s)', jit_plural(removed, 'method'), jit_bytes(removed_size)) FROM t WHERE removed
UNION ALL SELECT printf('  %s only in %s (%s, %s): %s%s', jit_plural(files, 'file'), side, jit_plural(methods, 'method'), jit_bytes(size),
                        (SELECT group_concat(file, ', ') FROM (SELECT file FROM one_sided o WHERE o.side = s.side ORDER BY file LIMIT 3)),
                        iif(files > 3, ', ...', ''))
          FROM (SELECT 'base' AS side, base_only_files AS files, base_only_methods AS methods, base_only_size AS size FROM t
                UNION ALL SELECT 'diff', diff_only_files, diff_only_methods, diff_only_size FROM t) s WHERE files
UNION ALL SELECT printf('  %s unknown: damaged, unreadable, or hot on one side only', jit_plural(unknown, 'method')) FROM t WHERE unknown
UNION ALL SELECT printf('  %s in the input (the table `problems` has all):', jit_plural(count(*), 'problem')) FROM trouble HAVING count(*)
UNION ALL SELECT * FROM (SELECT printf('    %s: %s%s: %s', dump, file, ':' || line, message) FROM trouble LIMIT 5)
UNION ALL SELECT * FROM (
  SELECT printf('%s%s %10s  %s%s', iif(heading IS lag(heading) OVER (), '', char(10) || jit_color(ink, 'bold', heading || ' (bytes)') || char(10)),
                jit_color(ink, CASE WHEN delta > 0 THEN 'red' WHEN delta < 0 THEN 'green' END,
                          printf('%10s', iif(delta IS NULL, 'unknown', printf('%+,d', delta)))),
                iif(pct IS NULL, '', printf('%+.2f%%', pct)), method || '  ', jit_color(ink, iif(method IS NULL, NULL, 'dim'), file))
  FROM lists, terminal);
