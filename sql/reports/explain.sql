-- The change in one screen: caveats and the verdict, then pairs that diverge, classes of change, loops that got worse, top edits,
-- calls, and the largest change block by block.
-- Pairs that are only noise are left out of the lists, and counted. Run it after jit_compare.
-- Parameters: :top (rows in each list) and :color.

DELETE FROM noisy_pairs;
INSERT INTO noisy_pairs SELECT diff_id, size_delta, reason FROM noise;

DROP TABLE IF EXISTS temp.explain_pairs;
CREATE TEMP TABLE explain_pairs AS
SELECT diff_id, change, proof, size_delta, diff_id IN (SELECT diff_id FROM noisy_pairs) AS is_noise FROM jit_diff WHERE status = 'changed';

DROP TABLE IF EXISTS temp.explain_totals;
CREATE TEMP TABLE explain_totals AS SELECT * FROM totals;

DROP TABLE IF EXISTS temp.explain_edits;
CREATE TEMP TABLE explain_edits AS SELECT * FROM common_edits LIMIT coalesce(:top, 5);

DROP TABLE IF EXISTS temp.explain_calls;
CREATE TEMP TABLE explain_calls AS
SELECT callee, calls_added AS gained, calls_removed AS lost, methods FROM common_calls LIMIT coalesce(:top, 5);

SELECT group_concat(jit_color(iif(:color, char(27), NULL), iif(kind = 'verdict', 'bold', 'yellow'), line), char(10)) || char(10)
FROM opening HAVING count(*);

-- First those whose text looks the most harmless.
WITH
  terminal AS (SELECT iif(:color, char(27), NULL) AS ink),
  diverging AS MATERIALIZED (SELECT diff_id FROM explain_pairs WHERE proof = 'diverges' ORDER BY change IN ('code', 'order'), diff_id),
  shown AS MATERIALIZED (
    SELECT jit_title(name, tier) AS title, file, line, nullif(base_code, diff_code) AS base_code, diff_code
    FROM (SELECT diff_id FROM diverging LIMIT coalesce(:top, 3)) CROSS JOIN divergences USING (diff_id))
SELECT jit_color(ink, 'bold red', jit_plural((SELECT count(*) FROM diverging), 'pair diverges', 'pairs diverge'))
       || ': the instructions correspond, but one reads another value or acts in another order'
       || (SELECT printf('%s', group_concat(
                    printf('%s  %s  %s', char(10), title, jit_color(ink, 'dim', file || ':' || line))
                    || printf('%s%s', char(10) || '      ' || jit_color(ink, 'red', '-' || base_code),
                                      char(10) || '      ' || jit_color(ink, 'green', '+' || diff_code)), '')) FROM shown)
       || (SELECT iif(more, printf('%s  and %,d more, in the view `divergences`', char(10), more), '')
           FROM (SELECT count(*) - (SELECT count(*) FROM shown) AS more FROM diverging))
       || char(10)
FROM terminal WHERE EXISTS (SELECT 1 FROM diverging);

WITH
  terminal AS (SELECT iif(:color, char(27), NULL) AS ink),
  t AS (SELECT * FROM explain_totals),
  places AS (
    SELECT loop_instruction_delta, cold_instruction_delta, other_instruction_delta
    FROM loop_deltas WHERE diff_id NOT IN (SELECT diff_id FROM noisy_pairs)),
  largest AS MATERIALIZED (
    SELECT * FROM changed_methods
    WHERE diff_id IN (SELECT diff_id FROM explain_pairs WHERE NOT is_noise AND (size_delta OR change NOT IN ('comments', 'addresses')))
    ORDER BY abs(size_delta) DESC, name LIMIT 1),
  -- With one pair there is room for all of its blocks.
  room AS (SELECT iif(changed = 1, 40, coalesce(:top, 5)) AS lines FROM t),
  moved_blocks AS MATERIALIZED (
    SELECT b.*, row_number() OVER () AS place,
           row_number() OVER (ORDER BY abs(coalesce(b.size_delta, b.instruction_count_delta)) DESC, b.diff_block, b.base_block) AS rank
    FROM largest, jit_diff_blocks(largest.base_id, largest.diff_id) b WHERE b.size_delta <> 0 OR b.instruction_count_delta <> 0),
  largest_findings AS (SELECT finding FROM findings WHERE diff_id = (SELECT diff_id FROM largest) LIMIT (SELECT min(lines, 12) FROM room))
SELECT jit_color(ink, 'bold', printf('%,d of %s changed%s', changed, jit_plural(pairs, 'pair'),
                                     iif(size_delta IS NULL, '', printf(': %,d -> %,d bytes (%+,d)', base_size, diff_size, size_delta))))
FROM t, terminal
UNION ALL SELECT printf('  %-10s %,8d %s %16s%s', change, pairs, iif(pairs = 1, 'pair ', 'pairs'), jit_bytes(size_delta, true),
                        iif(change = 'unknown', '  (what differs is not shown, or could not be read)', ''))
          FROM change_classes
UNION ALL SELECT printf('  Proved equivalent: %,d of %s', sum(proof = 'equivalent'), jit_plural(count(*), 'changed pair')) FROM explain_pairs HAVING count(*)
UNION ALL SELECT printf('  Those bytes leave out %s whose size is unknown.', jit_plural(unsized, 'changed pair'))
          FROM t WHERE unsized AND size_delta IS NOT NULL
UNION ALL SELECT printf('  Not compared: %,d added, %,d removed, %,d unknown. `jitsql summary` says more.',
                        added + diff_only_methods, removed + base_only_methods, unknown)
          FROM t WHERE added + removed + base_only_methods + diff_only_methods + unknown > 0
UNION ALL SELECT printf('  Hidden below as noise: %s, %s%s', jit_plural(count(*), 'pair'),
                        jit_bytes(iif(count(size_delta) = count(*), sum(size_delta), NULL), true),
                        iif(count(*) = 1, ': ' || reason, ''))
          FROM noisy_pairs HAVING count(*)

UNION ALL SELECT char(10) || jit_color(ink, 'bold', 'Hot loops that got worse') || group_concat(char(10) || '  ' || title || char(10) || '      ' || finding, '')
          FROM (SELECT jit_title(name, tier) AS title, finding FROM loop_regressions LIMIT coalesce(:top, 3)), terminal HAVING count(*)

UNION ALL SELECT char(10) || jit_color(ink, 'bold', 'Top edits') FROM terminal WHERE EXISTS (SELECT 1 FROM explain_edits)
UNION ALL SELECT printf('  %s, %s  ', jit_plural(methods, 'method'), jit_plural(hunks, 'time'))
                 || jit_color(ink, 'dim', coalesce((SELECT 'as in ' || name FROM jit_methods WHERE method_id = example_id), ''))
                 || (SELECT group_concat(char(10) || '      ' || iif(key < 4, jit_color(ink, iif(value GLOB '-*', 'red', 'green'), value), '...'), '')
                     FROM json_each(jit_lines(signature)) WHERE key < 5)
          FROM explain_edits, terminal

UNION ALL SELECT char(10) || jit_color(ink, 'bold', 'Calls gained and lost') FROM terminal WHERE EXISTS (SELECT 1 FROM explain_calls)
UNION ALL SELECT printf('  %7s %7s  %s  %s', iif(gained, printf('%+,d', gained), ''), iif(lost, printf('%+,d', -lost), ''),
                        coalesce(callee, '(indirect)'), jit_color(ink, 'dim', 'in ' || jit_plural(methods, 'method')))
          FROM explain_calls, terminal

UNION ALL SELECT char(10) || jit_color(ink, 'bold', 'Loops') || char(10)
                 || printf('  instructions: %+,d in loops, %+,d in cold blocks, %+,d elsewhere',
                           total(loop_instruction_delta), total(cold_instruction_delta), total(other_instruction_delta))
          FROM places, terminal HAVING max(loop_instruction_delta OR cold_instruction_delta OR other_instruction_delta)

UNION ALL SELECT printf('%s  %s%s', char(10) || jit_color(ink, 'bold', 'Largest change'), iif(size_delta IS NULL, '', printf('%+,d bytes  ', size_delta)), name)
          FROM largest, terminal
UNION ALL SELECT '  ' || finding FROM largest_findings
UNION ALL SELECT * FROM (
  SELECT printf('  %10s %+5d instr.  %-7s %s%s', iif(size_delta IS NULL, '', printf('%+,d bytes', size_delta)), instruction_count_delta, status,
                coalesce(diff_label, base_label, 'block ' || coalesce(diff_block, base_block)),
                jit_color(ink, 'dim', iif(coalesce(diff_weight, base_weight) IS NULL, '', printf('  weight %g', coalesce(diff_weight, base_weight)))
                                      || iif(loop_depth, '  in a loop', '')))
  FROM moved_blocks, room, terminal WHERE rank <= lines ORDER BY place)
UNION ALL SELECT printf('  %10s %+5d instr.  in %s', iif(sum(size_delta) IS NULL, '', printf('%+,d bytes', sum(size_delta))),
                        sum(instruction_count_delta), jit_plural(count(*), 'more block'))
          FROM moved_blocks, room WHERE rank > lines HAVING count(*);
