-- Totals, what could not be compared, and the largest changes. Run it after jit_compare.
-- Parameters: :top (rows in each list) and :color.
WITH
  ink AS (
    SELECT iif(:color, char(27) || '[1m', '') AS bold, iif(:color, char(27) || '[31m', '') AS red,
           iif(:color, char(27) || '[32m', '') AS green, iif(:color, char(27) || '[33m', '') AS yellow,
           iif(:color, char(27) || '[2m', '') AS dim, iif(:color, char(27) || '[0m', '') AS plain),
  t AS MATERIALIZED (SELECT *, changed - improved - regressed - same_size AS unsized FROM totals),
  trouble AS MATERIALIZED (SELECT dump, file, line, message FROM comparison_problems),
  -- What a posted report says of the whole run. SuperPMI's tables cover more than the summaries below them.
  stated (line, changed) AS MATERIALIZED (
    SELECT printf('%-14s%s%+,d bytes%s', target, iif(sum(contexts) NOT NULL, printf('%,d contexts, ', sum(contexts)), ''), total(size_delta),
                  iif(sum(improved) NOT NULL, printf(': %,d improved, %,d regressed', sum(improved), sum(regressed)), ''))
           || iif(sum(missed), printf('; %,d missed', sum(missed)), ''),
           sum(with_diffs)
    FROM (SELECT *, max(coalesce(missed_base, 0), coalesce(missed_diff, 0)) AS missed FROM jit_collections)
    WHERE dump = 'diff' AND opt_level = 'overall' GROUP BY file, target
    UNION ALL
    SELECT printf('%s%s  %s%s%s', collection || '  ', metric,
                  CASE WHEN base_total IS NULL THEN ''
                       WHEN base_total = round(base_total) AND diff_total = round(diff_total) THEN printf('%,d -> %,d   ', base_total, diff_total)
                       ELSE printf('%.2f -> %.2f   ', base_total, diff_total) END,
                  iif(delta = round(delta), printf('%+,d', delta), printf('%+.2f', delta)),
                  iif(base_total > 0, printf(' (%+.2f%%)', 100.0 * delta / base_total), ''))
           || iif(improved NOT NULL, printf(': %,d improved, %,d regressed', improved, regressed), '')
           || iif(unchanged NOT NULL, printf(', %,d unchanged', unchanged), ''),
           iif(metric = first_value(metric) OVER (PARTITION BY file ORDER BY metric <> 'CodeSize', line), improved + regressed, NULL)
    FROM jit_report_totals r
    WHERE dump = 'diff' AND NOT EXISTS (SELECT 1 FROM jit_collections WHERE dump = 'diff' AND file = r.file)),
  -- A directory of listings may hold a summary too, which then says nothing new.
  posted AS MATERIALIZED (
    SELECT sum(changed) AS changed FROM stated
    WHERE (SELECT count(DISTINCT path) = 1 AND min(is_report) FROM jit_dumps WHERE dump IN ('base', 'diff')) HAVING count(*)),
  one_sided AS (
    SELECT 'base' AS side, file FROM t, jit_diff WHERE t.base_only_files AND status = 'removed' AND unpaired = 'file' UNION
    SELECT 'diff', file FROM t, jit_diff WHERE t.diff_only_files AND status = 'added' AND unpaired = 'file'),
  lists (part, heading, delta, pct, subject) AS (
    SELECT * FROM (
      SELECT 1, 'Files', sum(size_delta), NULL, file FROM changed_methods WHERE (SELECT max(files) FROM jit_dumps) > 1
      GROUP BY file HAVING sum(size_delta) <> 0 ORDER BY abs(sum(size_delta)) DESC, file LIMIT coalesce(:top, 10))
    UNION ALL SELECT * FROM (
      SELECT 2, 'Top regressions', size_delta, size_pct, printf('%s%s  %s%s', name, ' (' || tier || ')', dim, file)
      FROM (SELECT * FROM top_regressions LIMIT coalesce(:top, 10)), ink)
    UNION ALL SELECT * FROM (
      SELECT 3, 'Top improvements', size_delta, size_pct, printf('%s%s  %s%s', name, ' (' || tier || ')', dim, file)
      FROM (SELECT * FROM top_improvements LIMIT coalesce(:top, 10)), ink)
    UNION ALL SELECT * FROM (
      SELECT 4, 'Largest added methods', diff_size, NULL, printf('%s%s  %s%s', name, ' (' || tier || ')', dim, file)
      FROM (SELECT * FROM added_methods WHERE unpaired = 'method' AND (SELECT added FROM t) LIMIT min(coalesce(:top, 5), 5)), ink)
    UNION ALL SELECT * FROM (
      SELECT 5, 'Largest removed methods', -base_size, NULL, printf('%s%s  %s%s', name, ' (' || tier || ')', dim, file)
      FROM (SELECT * FROM removed_methods WHERE unpaired = 'method' AND (SELECT removed FROM t) LIMIT min(coalesce(:top, 5), 5)), ink))
SELECT * FROM (
  SELECT printf('%s%s%s  %s%s  %s%,d file%s, %,d listing%s%s', bold, dump, plain, path, ' [' || filter || ']',
                dim, files, iif(files = 1, '', 's'), listings, iif(listings = 1, '', 's'), plain)
  FROM jit_dumps, ink WHERE dump IN ('base', 'diff') ORDER BY dump)
UNION ALL SELECT ''
UNION ALL SELECT bold || 'The report states' || plain FROM posted, ink
UNION ALL SELECT '  ' || line FROM posted, stated
UNION ALL SELECT printf('%s%sIt shows the code of %s%s.%s%s', char(10), yellow, iif(t.changed, printf('%,d', t.changed), 'none'),
                        iif(p.changed >= t.changed, printf(' of its %,d changed methods', p.changed), ' of its changed methods'),
                        iif(pairs, ' The figures below cover only those.', ''), plain)
          FROM posted p, t, ink
UNION ALL SELECT yellow || 'No method could be compared: none is whole on both sides.' || plain
          FROM t, ink WHERE pairs = 0 AND NOT EXISTS (SELECT 1 FROM posted)
UNION ALL SELECT printf('Code size   %,d -> %,d bytes   %s%+,d%s%s', base_size, diff_size,
                        CASE WHEN size_delta > 0 THEN red WHEN size_delta < 0 THEN green END, size_delta,
                        iif(size_pct IS NULL, '', printf(' (%+.2f%% of the listed code)', size_pct)), plain)
          FROM t, ink WHERE size_delta IS NOT NULL
UNION ALL SELECT printf('PerfScore   %+.2f%% over all pairs%s (geometric mean)', perf_score_geomean_pct,
                        iif(changed_perf_score_geomean_pct IS NULL, '', printf(', %+.2f%% over changed ones', changed_perf_score_geomean_pct)))
          FROM t WHERE perf_score_geomean_pct IS NOT NULL
UNION ALL SELECT * FROM (
  SELECT printf('            without %,d changed pair%s for which a side states none', count(*), iif(count(*) = 1, '', 's'))
  FROM t CROSS JOIN changed_methods WHERE perf_score_geomean_pct IS NOT NULL AND base_perf_score + diff_perf_score IS NULL HAVING count(*))
UNION ALL SELECT printf('Methods     %,d pair%s: %,d same, %,d changed%s', pairs, iif(pairs = 1, '', 's'), same, changed,
                        iif(improved + regressed + same_size, printf(' (%,d smaller, %,d larger, %,d of the same size)', improved, regressed, same_size), ''))
          FROM t WHERE pairs > 0
UNION ALL SELECT * FROM (SELECT 'Changes     ' || group_concat(printf('%,d %s', pairs, change), ', ') AS line FROM change_classes) WHERE line NOT NULL
UNION ALL SELECT printf('%sNot in those totals:%s', char(10) || bold || yellow, plain) FROM t, ink
          WHERE added + removed + base_only_files + diff_only_files + unknown + unsized > 0 OR EXISTS (SELECT 1 FROM trouble)
UNION ALL SELECT printf('  the size of %,d changed pair%s, which a side does not state', unsized, iif(unsized = 1, '', 's')) FROM t WHERE unsized
UNION ALL SELECT printf('  %,d method%s added: only in diff (%s)', added, iif(added = 1, '', 's'),
                        iif(added_size IS NULL, 'size unknown', printf('%,d bytes', added_size))) FROM t WHERE added
UNION ALL SELECT printf('  %,d method%s removed: only in base (%s)', removed, iif(removed = 1, '', 's'),
                        iif(removed_size IS NULL, 'size unknown', printf('%,d bytes', removed_size))) FROM t WHERE removed
UNION ALL SELECT printf('  %,d file%s only in %s (%,d method%s, %s): %s%s', files, iif(files = 1, '', 's'), side, methods, iif(methods = 1, '', 's'),
                        iif(size IS NULL, 'size unknown', printf('%,d bytes', size)),
                        (SELECT group_concat(file, ', ') FROM (SELECT file FROM one_sided o WHERE o.side = s.side ORDER BY file LIMIT 3)),
                        iif(files > 3, ', ...', ''))
          FROM (SELECT 'base' AS side, base_only_files AS files, base_only_methods AS methods, base_only_size AS size FROM t
                UNION ALL SELECT 'diff', diff_only_files, diff_only_methods, diff_only_size FROM t) s WHERE files
UNION ALL SELECT printf('  %,d method%s unknown: damaged, unreadable, or hot on one side only', unknown, iif(unknown = 1, '', 's')) FROM t WHERE unknown
UNION ALL SELECT * FROM (SELECT printf('  %,d problem%s in the input (the table `problems` has all):', count(*), iif(count(*) = 1, '', 's'))
                         FROM trouble HAVING count(*))
UNION ALL SELECT * FROM (SELECT printf('    %s: %s%s: %s', dump, file, ':' || line, message) FROM trouble LIMIT 5)
UNION ALL SELECT * FROM (
  SELECT printf('%s%s%10s%s %10s  %s%s', iif(part IS lag(part) OVER (), '', char(10) || bold || heading || ' (bytes)' || plain || char(10)),
                CASE WHEN delta > 0 THEN red WHEN delta < 0 THEN green END, iif(delta IS NULL, 'unknown', printf('%+,d', delta)), plain,
                iif(pct IS NULL, '', printf('%+.2f%%', pct)), subject, plain)
  FROM lists, ink);
