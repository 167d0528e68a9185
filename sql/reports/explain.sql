-- The change in one screen: classes of change, top edits, calls, loops, and the largest change block by block.
-- Pairs that are only noise are left out of the lists, and counted. Run it after jit_compare.
-- Parameters: :top (rows in each list) and :color.
WITH
  ink AS (
    SELECT iif(:color, char(27) || '[1m', '') AS bold, iif(:color, char(27) || '[31m', '') AS red,
           iif(:color, char(27) || '[32m', '') AS green, iif(:color, char(27) || '[2m', '') AS dim,
           iif(:color, char(27) || '[0m', '') AS plain),
  t AS MATERIALIZED (SELECT *, changed - improved - regressed - same_size AS unsized FROM totals),
  hidden AS MATERIALIZED (SELECT diff_id, size_delta FROM noise),
  common_edits AS MATERIALIZED (
    SELECT signature, count(DISTINCT diff_id) AS methods, count(*) AS hunks, min(diff_id) AS example
    FROM jit_edits WHERE signature NOT GLOB '(*' AND diff_id NOT IN (SELECT diff_id FROM hidden)
    GROUP BY signature ORDER BY methods DESC, hunks DESC, signature LIMIT coalesce(:top, 5)),
  calls AS MATERIALIZED (
    SELECT callee, sum(max(delta, 0)) AS gained, sum(max(-delta, 0)) AS lost, count(*) AS methods
    FROM call_deltas WHERE diff_id NOT IN (SELECT diff_id FROM hidden)
    GROUP BY callee ORDER BY gained + lost DESC, callee LIMIT coalesce(:top, 5)),
  places AS MATERIALIZED (
    SELECT name, loop_instruction_delta, cold_instruction_delta, other_instruction_delta
    FROM loop_deltas WHERE diff_id NOT IN (SELECT diff_id FROM hidden)),
  largest AS MATERIALIZED (
    SELECT * FROM changed_methods WHERE diff_id NOT IN (SELECT diff_id FROM hidden) ORDER BY abs(size_delta) DESC, name LIMIT 1),
  -- With one pair there is room for all of its blocks.
  room AS (SELECT iif(changed = 1, 40, coalesce(:top, 5)) AS lines FROM t),
  moved_blocks AS MATERIALIZED (
    SELECT b.*, row_number() OVER () AS place,
           row_number() OVER (ORDER BY abs(coalesce(b.size_delta, b.instruction_count_delta)) DESC, b.diff_block, b.base_block) AS rank
    FROM largest, jit_diff_blocks(largest.base_id, largest.diff_id) b WHERE b.size_delta <> 0 OR b.instruction_count_delta <> 0),
  largest_findings AS (SELECT finding FROM findings WHERE diff_id = (SELECT diff_id FROM largest) LIMIT (SELECT min(lines, 12) FROM room))
SELECT printf('%s%,d of %,d pair%s changed%s%s', bold, changed, pairs, iif(pairs = 1, '', 's'),
              iif(size_delta IS NULL, '', printf(': %,d -> %,d bytes (%+,d)', base_size, diff_size, size_delta)), plain)
FROM t, ink
UNION ALL SELECT '  These are only the examples that the report shows. `jitsql summary` has the totals that it states.' FROM posted_excerpt
UNION ALL SELECT printf('  %-10s %,8d pair%s %16s%s', change, pairs, iif(pairs = 1, ' ', 's'),
                        iif(size_delta IS NULL, 'size unknown', printf('%+,d bytes', size_delta)),
                        iif(change = 'unknown', '  (what differs is not shown, or could not be read)', ''))
          FROM change_classes
UNION ALL SELECT printf('  Those bytes leave out %,d changed pair%s whose size is unknown.', unsized, iif(unsized = 1, '', 's'))
          FROM t WHERE unsized AND size_delta IS NOT NULL
UNION ALL SELECT printf('  Not compared: %,d added, %,d removed, %,d unknown. `jitsql summary` says more.',
                        added + diff_only_methods, removed + base_only_methods, unknown)
          FROM t WHERE added + removed + base_only_methods + diff_only_methods + unknown > 0
UNION ALL SELECT * FROM (SELECT printf('  Problems in the input: %,d. `jitsql summary` names them.', count(*)) FROM comparison_problems HAVING count(*))
UNION ALL SELECT * FROM (SELECT printf('  Hidden below as noise: %,d pair%s, %s', count(*), iif(count(*) = 1, '', 's'),
                                       iif(count(size_delta) < count(*), 'size unknown', printf('%+,d bytes', total(size_delta))))
                         FROM hidden HAVING count(*))

UNION ALL SELECT char(10) || bold || 'Top edits' || plain FROM ink WHERE EXISTS (SELECT 1 FROM common_edits)
UNION ALL SELECT printf('  %,d method%s, %,d time%s  %s%s%s', methods, iif(methods = 1, '', 's'), hunks, iif(hunks = 1, '', 's'),
                        dim, (SELECT 'as in ' || name FROM jit_methods WHERE method_id = example), plain)
                 || (SELECT group_concat(char(10) || '      ' || iif(key < 4, iif(value GLOB '-*', red, green) || value || plain, '...'), '')
                     FROM json_each('[' || replace(json_quote(replace(signature, char(10), CAST(x'FF' AS TEXT))), CAST(x'FF' AS TEXT), '","') || ']') WHERE key < 5)
          FROM common_edits, ink

UNION ALL SELECT char(10) || bold || 'Calls gained and lost' || plain FROM ink WHERE EXISTS (SELECT 1 FROM calls)
UNION ALL SELECT printf('  %7s %7s  %s  %sin %,d method%s%s', iif(gained, printf('%+,d', gained), ''), iif(lost, printf('%+,d', -lost), ''),
                        coalesce(callee, '(indirect)'), dim, methods, iif(methods = 1, '', 's'), plain)
          FROM calls, ink

UNION ALL SELECT * FROM (
  SELECT printf('%sLoops%s%s  instructions: %+,d in loops, %+,d in cold blocks, %+,d elsewhere', char(10) || bold, plain, char(10),
                total(loop_instruction_delta), total(cold_instruction_delta), total(other_instruction_delta))
  FROM places, ink HAVING count(loop_instruction_delta))
UNION ALL SELECT * FROM (
  SELECT printf('  %+,7d in the loops of %s', loop_instruction_delta, name) FROM places, t
  WHERE loop_instruction_delta <> 0 AND t.changed > 1 ORDER BY abs(loop_instruction_delta) DESC, name LIMIT min(coalesce(:top, 3), 3))

UNION ALL SELECT printf('%sLargest change%s  %s%s', char(10) || bold, plain, iif(size_delta IS NULL, '', printf('%+,d bytes  ', size_delta)), name)
          FROM largest, ink
UNION ALL SELECT '  ' || finding FROM largest_findings
UNION ALL SELECT * FROM (
  SELECT printf('  %10s %+5d instr.  %-7s %s%s%s%s%s', iif(size_delta IS NULL, '', printf('%+,d bytes', size_delta)), instruction_count_delta, status,
                coalesce(diff_label, base_label, 'block ' || coalesce(diff_block, base_block)), dim,
                iif(coalesce(diff_weight, base_weight) IS NULL, '', printf('  weight %g', coalesce(diff_weight, base_weight))),
                iif(loop_depth, '  in a loop', ''), plain)
  FROM moved_blocks, room, ink WHERE rank <= lines ORDER BY place)
UNION ALL SELECT * FROM (
  SELECT printf('  %10s %+5d instr.  in %,d more block%s', iif(sum(size_delta) IS NULL, '', printf('%+,d bytes', sum(size_delta))),
                sum(instruction_count_delta), count(*), iif(count(*) = 1, '', 's'))
  FROM moved_blocks, room WHERE rank > lines HAVING count(*));
