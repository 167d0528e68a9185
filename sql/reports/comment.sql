-- The Markdown for a pull request, from the two dumps of jit_compare. The parameters are the flags of
-- `jitsql comment`, all optional. jitsql reads the result back: the totals are in jit-analyze's words, and each diff
-- keeps its listings' first lines and footers.

-- The noise comes first even if it is kept, since its edits bring all else along, and each pair is then parsed once.
DELETE FROM noisy_pairs;
INSERT INTO noisy_pairs SELECT diff_id, size_delta, reason FROM noise;
DELETE FROM noisy_pairs WHERE :keep_noise;

DROP TABLE IF EXISTS temp.comment_pairs;
CREATE TEMP TABLE comment_pairs AS
SELECT diff_id, size_delta, frame_size_delta, change, proof, diff_id IN (SELECT diff_id FROM noisy_pairs) AS is_noise
FROM jit_diff WHERE status = 'changed';

-- First those whose text looks the most harmless.
DROP TABLE IF EXISTS temp.comment_divergences;
CREATE TEMP TABLE comment_divergences AS
SELECT jit_title(name, tier) AS method, replace(replace(file, char(10), ' '), char(13), ' ') AS file, line,
  nullif(base_code, diff_code) AS base_code, diff_code
FROM (SELECT diff_id FROM comment_pairs WHERE proof = 'diverges' ORDER BY change IN ('code', 'order'), diff_id LIMIT 3)
CROSS JOIN divergences USING (diff_id);

DROP TABLE IF EXISTS temp.comment_totals;
CREATE TEMP TABLE comment_totals AS SELECT *, coalesce(:base_total, base_size) AS whole_size FROM totals;

-- The methods to show. `entry` is their order of importance, which takes the lists in turn.
DROP TABLE IF EXISTS temp.comment_entries;
CREATE TEMP TABLE comment_entries AS
WITH real AS MATERIALIZED (
  SELECT diff_id, abs(size_delta) AS bytes, CASE WHEN size_delta > 0 THEN 1 WHEN size_delta < 0 THEN 2 ELSE 3 END AS list
  FROM comment_pairs WHERE NOT is_noise AND iif(size_delta, 1, change NOT IN ('comments', 'addresses'))),
-- Only those that are no smaller than the last of their list need a rank.
least AS MATERIALIZED (
  SELECT column1 AS list, (SELECT bytes FROM real WHERE list = column1 ORDER BY bytes DESC LIMIT 1 OFFSET coalesce(:top, 10)) AS bytes
  FROM (VALUES (1), (2), (3))),
ranked AS (
  SELECT base_id, diff_id, file, jit_title(name, tier) AS method, size_delta, size_pct, list,
    row_number() OVER (PARTITION BY list ORDER BY abs(size_delta) DESC, doubt DESC, abs(perf_score_delta) DESC NULLS LAST, name, file, tier, diff_id) AS rank
  FROM (SELECT base_id, diff_id, file, name, tier, size_delta, size_pct, iif(size_delta, NULL, perf_score_delta) AS perf_score_delta,
          iif(size_delta, 0, instr('equivalent none diverges', proof)) AS doubt, list
        FROM real CROSS JOIN least USING (list) CROSS JOIN jit_diff USING (diff_id) WHERE least.bytes IS NULL OR real.bytes >= least.bytes))
SELECT row_number() OVER (ORDER BY rank, list) AS entry, *,
  printf('%s (%s of base)', coalesce(size_delta, '?'), iif(size_pct IS NULL, 'n/a', printf('%.2f %%', size_pct))) AS figures
FROM ranked WHERE rank <= min(coalesce(:top, 10), iif(list = 3, 3, rank));

DROP TABLE IF EXISTS temp.comment_edits;
CREATE TEMP TABLE comment_edits AS
SELECT signature, methods, hunks, (SELECT name FROM jit_methods WHERE method_id = example_id) AS name
FROM (SELECT * FROM common_edits LIMIT 5);

DROP TABLE IF EXISTS temp.comment_loops;
CREATE TEMP TABLE comment_loops AS SELECT jit_title(name, tier) AS method, finding FROM loop_regressions LIMIT 5;

-- `code` is text from the dumps, to be quoted. A finding with an `entry` is about that method, the others about all.
DROP TABLE IF EXISTS temp.comment_findings;
CREATE TEMP TABLE comment_findings (entry INTEGER, prose TEXT, code TEXT);
INSERT INTO comment_findings (prose)
SELECT printf('%ss: %+,d (%+,d in hot loops%s), in %s', kind, sum(delta), sum(loop_delta),
              iif(sum(inlined_delta), printf(', %+,d with inlined callees', sum(inlined_delta)), ''), jit_plural(count(*), 'method'))
FROM check_deltas WHERE diff_id NOT IN (SELECT diff_id FROM noisy_pairs) GROUP BY kind ORDER BY count(*) DESC, kind;
INSERT INTO comment_findings (prose)
SELECT printf('instructions: %+,d in loops, %+,d in cold blocks, %+,d elsewhere',
              total(loop_instruction_delta), total(cold_instruction_delta), total(other_instruction_delta))
FROM loop_deltas WHERE diff_id NOT IN (SELECT diff_id FROM noisy_pairs)
HAVING max(loop_instruction_delta OR cold_instruction_delta OR other_instruction_delta);
INSERT INTO comment_findings (prose)
SELECT printf('frames: %,d grew, %,d shrank, %+,d bytes in all', sum(delta > 0), sum(delta < 0), sum(delta))
FROM (SELECT frame_size_delta AS delta FROM comment_pairs WHERE NOT is_noise)
HAVING max(delta <> 0);
INSERT INTO comment_findings (prose, code)
SELECT printf('calls: %,d gained and %,d lost, in %s, of ', calls_added, calls_removed, jit_plural(methods, 'method'))
       || iif(callee IS NULL, 'unnamed targets', ''), callee
FROM common_calls LIMIT 5;
INSERT INTO comment_findings (entry, code)
SELECT entry, finding FROM comment_entries CROSS JOIN findings USING (diff_id);
DELETE FROM comment_findings
WHERE rowid IN (SELECT id FROM (SELECT rowid AS id, row_number() OVER (PARTITION BY entry ORDER BY rowid) AS rank
                                FROM comment_findings WHERE entry IS NOT NULL)
                WHERE rank > 6);
CREATE INDEX temp.comment_findings_by_entry ON comment_findings (entry);

-- Every line of their diffs. An excerpt needs the `is_vital` ones, and takes `is_near` ones for as long as they fit.
-- `cost` allows for the `@@` line before a run. A line `@@` is a gap in a listing that came from a report.
DROP TABLE IF EXISTS temp.comment_lines;
CREATE TEMP TABLE comment_lines (entry, position, op, line, base_line, diff_line, is_vital, is_near, bytes, cost, PRIMARY KEY (entry, position)) WITHOUT ROWID;
INSERT INTO comment_lines
SELECT entry, position, op, line, base_position, diff_position, is_vital, is_near AND NOT is_vital, bytes, bytes
FROM (SELECT *, line GLOB '?; Assembly listing for *' OR line GLOB '?; Total bytes of code *' AS is_vital,
             coalesce(distance <= coalesce(:context, 3), 0) AND substr(line, 2) <> '@@' AS is_near, length(CAST(line AS BLOB)) + 1 AS bytes
      FROM (SELECT entry, position, op, iif(op IN ('+', '-'), op, ' ') || coalesce(diff_text, base_text) AS line,
                   base_position, diff_position, distance
            FROM comment_entries AS e CROSS JOIN jit_diff_lines(e.base_id, e.diff_id, 'nothing') LIMIT -1));
UPDATE comment_lines AS l SET cost = bytes + 39
WHERE is_vital OR (is_near AND NOT EXISTS (SELECT 1 FROM comment_lines WHERE entry = l.entry AND position = l.position - 1 AND is_near));

-- A run of backticks longer than any in the text, so that nothing from a dump can end a code span or a fence.
DROP TABLE IF EXISTS temp.comment_quotes;
CREATE TEMP TABLE comment_quotes AS
WITH quoted (text) AS (
  SELECT signature || ' ' || coalesce(name, '') FROM comment_edits
  UNION ALL SELECT code FROM comment_findings
  UNION ALL SELECT reason FROM noisy_pairs
  UNION ALL SELECT method FROM comment_loops
  UNION ALL SELECT printf('%s %s %s %s', method, file, base_code, diff_code) FROM comment_divergences
  UNION ALL SELECT file || ' ' || method FROM comment_entries
  UNION ALL SELECT line FROM comment_lines WHERE instr(line, '``'))
SELECT tick, max(tick, '```') AS fence FROM (SELECT jit_backticks(group_concat(text, ' ')) AS tick FROM quoted);

-- All but the diffs. Parts are kept in the order of `priority` while they fit, and printed in that of `place`.
DROP TABLE IF EXISTS temp.comment_parts;
CREATE TEMP TABLE comment_parts (place INTEGER, priority INTEGER, name TEXT, text TEXT);

INSERT INTO comment_parts
SELECT 1, 1, NULL, '## ' || coalesce(:title, 'JIT diffs')
UNION ALL
SELECT 4, 1, NULL,
     CASE WHEN pairs = 0 THEN '**No method could be compared.**'
          WHEN changed = 0 THEN printf('None of %s changed.', jit_plural(pairs, 'method'))
          ELSE iif(size_delta IS NULL, '', printf('**%+,d bytes**%s. ', size_delta, iif(whole_size,
                 printf(' (%+.2f%% of %s)', 100.0 * size_delta / whole_size, iif(:base_total IS NULL, 'the listed code', 'all code')), '')))
            || printf('%,d of %s changed', changed, jit_plural(pairs, 'method'))
            || iif(size_delta IS NULL, '.', printf(': %,d smaller, %,d larger, %,d of the same size.', improved, regressed, same_size))
            || iif(changed_perf_score_geomean_pct IS NULL, '',
                   printf(' Their PerfScore: %+.2f%% (geometric mean).', changed_perf_score_geomean_pct)) END
FROM comment_totals;

INSERT INTO comment_parts
SELECT 2, 2, iif(kind = 'verdict', 'the verdict', 'the caveats'),
  iif(kind = 'verdict', iif(min(line) GLOB 'No real change*', '**' || line || '**', group_concat(line, ' ')), group_concat('> ' || line, char(10, 10)))
FROM opening GROUP BY kind = 'verdict' ORDER BY kind = 'verdict';

INSERT INTO comment_parts
SELECT 3, 3, 'what diverges',
  printf('**%s:** the instructions correspond, but one reads another value or acts in another order.', jit_plural(methods, 'method diverges', 'methods diverge'))
  || group_concat(printf('%s- %s %s %s, at %s %s:%d %s:', char(10), tick, method, tick, tick, file, line, tick)
                  || printf('%s%s', ' ' || tick || ' ' || diff_code || ' ' || tick, ', was ' || tick || ' ' || base_code || ' ' || tick), '')
  || iif(methods > count(*), printf('%s- and %,d more, in the view `divergences`', char(10), methods - count(*)), '')
FROM comment_divergences, comment_quotes, (SELECT count(*) AS methods FROM comment_pairs WHERE proof = 'diverges') HAVING count(*);

WITH reasons AS MATERIALIZED (
  SELECT reason, count(*) AS methods, row_number() OVER (ORDER BY count(*) DESC, reason) AS rank FROM noisy_pairs GROUP BY reason),
notes (note) AS (
  SELECT printf('Proved equivalent: %,d of %s.', sum(proof = 'equivalent'), jit_plural(count(*), 'changed method'))
  FROM comment_pairs HAVING max(proof = 'equivalent' AND change NOT IN ('comments', 'addresses'))
  UNION ALL
  SELECT printf('Changed methods that lack a PerfScore on a side, and are not in its mean: %,d.', count(*))
  FROM comment_totals CROSS JOIN unscored_methods WHERE changed_perf_score_geomean_pct IS NOT NULL HAVING count(*)
  UNION ALL
  SELECT printf('Left out below as noise: %s, %s. The totals include them.', jit_plural(count(*), 'method'),
                jit_bytes(iif(count(size_delta) = count(*), sum(size_delta), NULL), true))
    || (SELECT group_concat(printf('%s  - %s: %s %s %s', char(10), jit_plural(methods, 'method'), tick, reason, tick), '')
        FROM reasons, comment_quotes WHERE rank <= 3)
    || (SELECT printf('%s', char(10) || '  - ' || jit_plural(sum(methods), 'method') || ' for other reasons, in the view `noise`') FROM reasons WHERE rank > 3)
  FROM noisy_pairs HAVING count(*)
  UNION ALL
  SELECT printf('Left out below, since only addresses or comments differ: %s.', jit_plural(count(*), 'method'))
  FROM comment_pairs WHERE NOT is_noise AND size_delta IS NOT TRUE AND change IN ('comments', 'addresses') HAVING count(*)
  UNION ALL
  SELECT printf('Left out below, as smaller changes: the diffs of %s (see `--top`).', jit_plural(methods, 'method'))
  FROM (SELECT count(*) - (SELECT count(*) FROM comment_entries) AS methods
        FROM comment_pairs WHERE NOT is_noise AND (size_delta OR change NOT IN ('comments', 'addresses')))
  WHERE methods
  UNION ALL
  SELECT printf('Not in the totals: %,d added (%s) and %,d removed (%s).', added, jit_bytes(added_size), removed, jit_bytes(removed_size))
  FROM comment_totals WHERE added + removed > 0
  UNION ALL
  SELECT printf('Changed methods whose size is unknown, and not in the totals: %,d.', unsized)
  FROM comment_totals WHERE unsized AND size_delta IS NOT NULL
  UNION ALL
  SELECT printf('Files on one side only, and not compared: %,d in base, %,d in diff.', base_only_files, diff_only_files)
  FROM comment_totals WHERE base_only_files + diff_only_files > 0
  UNION ALL
  SELECT printf('Methods that could not be compared, and are not in the totals: %,d.', unknown) FROM comment_totals WHERE unknown)
INSERT INTO comment_parts SELECT 5, 4, 'the notes', group_concat('- ' || note, char(10)) FROM notes HAVING count(*);

INSERT INTO comment_parts
SELECT 6, 6, 'the loops that got worse',
  '### Hot loops that got worse' || char(10) || group_concat(printf('%s- %s %s %s: %s', char(10), tick, method, tick, finding), '')
FROM comment_loops, comment_quotes HAVING count(*);

INSERT INTO comment_parts
SELECT 7, 7, 'the top edits', '### Top edits' || group_concat(
  printf('%s**%s**, %s%s%s', char(10, 10), jit_plural(methods, 'method'), jit_plural(hunks, 'time'),
         ', as in ' || tick || ' ' || name || ' ' || tick, char(10, 10))
  || fence || 'diff'
  || (SELECT group_concat(char(10) || iif(key < 8, value, '...'), '') FROM json_each(jit_lines(signature)) WHERE key <= 8)
  || char(10) || fence, '')
FROM comment_edits, comment_quotes HAVING count(*);

INSERT INTO comment_parts
SELECT 8, 8, 'the findings',
  '### Findings' || char(10) || group_concat(char(10) || '- ' || prose || coalesce(tick || ' ' || code || ' ' || tick, ''), '')
FROM comment_findings, comment_quotes WHERE entry IS NULL HAVING count(*);

INSERT INTO comment_parts
SELECT 9, 5, 'the totals', replace(printf(
  '### Totals~~%s~Summary of Code Size diffs:~(Lower is better)~~Total bytes of base: %d%s~Total bytes of diff: %d%s~'
  || 'Total bytes of delta: %d (%s of base)~Total relative delta: %.2f~~'
  || '%d total methods with Code Size differences (%d improved, %d regressed), %d unchanged.~%s',
  fence, whole_size, mark, whole_size + size_delta, mark,
  size_delta, iif(whole_size, printf('%.2f %%', 100.0 * size_delta / whole_size), 'n/a'),
  (SELECT total(size_pct) / 100 FROM changed_methods),
  improved + regressed, improved, regressed, pairs - improved - regressed, fence), '~', char(10))
FROM comment_totals, comment_quotes, (SELECT iif(:base_total IS NULL, '', ' (overridden on cmd)') AS mark)
WHERE size_delta IS NOT NULL;

-- `spare` is what is left after each part, with 160 bytes kept for the closing note.
DROP TABLE IF EXISTS temp.comment_fitted;
CREATE TEMP TABLE comment_fitted AS
SELECT *, rowid AS rank, coalesce(:max_bytes, 65536) - 160 - sum(length(CAST(text AS BLOB)) + 2) OVER (ORDER BY priority, rowid) AS spare
FROM comment_parts;

SELECT printf('--max-bytes must be at least %d, for the first line and what did not fit', coalesce(:max_bytes, 65536) - spare) AS error
FROM comment_fitted WHERE place = 1 AND spare < 0;

-- What each diff needs, and its `share` of the room. The first that can each have a useful excerpt are kept. Then the
-- smallest takes what it needs, and leaves the rest to the larger ones.
DROP TABLE IF EXISTS temp.comment_shares;
CREATE TEMP TABLE comment_shares AS
WITH RECURSIVE framed AS MATERIALIZED (
  SELECT entry, list, rank,
    printf('<details>%s<summary>%s - %s</summary>%s', char(10), figures,
           replace(replace(replace(method, '&', '&amp;'), '<', '&lt;'), '>', '&gt;'), char(10, 10))
    || printf('In %s %s %s', tick, replace(replace(file, char(10), ' '), char(13), ' '), tick)
    || coalesce(':' || char(10) || (SELECT group_concat(printf('%s- %s %s %s', char(10), tick, code, tick), '')
                                    FROM comment_findings WHERE entry = e.entry), '')
    || char(10, 10) || fence || 'diff' || char(10) AS opening, fence
  FROM comment_entries AS e, comment_quotes),
-- 100 bytes more serve the list's heading, the closing tag, and the line that says what was cut.
sized AS MATERIALIZED (
  SELECT entry, length(CAST(opening || fence AS BLOB)) + 100 AS frame, vital, excerpt, whole
  FROM (SELECT entry, sum(cost * is_vital) AS vital, sum(cost * (is_vital OR is_near)) AS excerpt,
          iif(:context IS NULL AND NOT max(line GLOB '?@@'), sum(bytes), NULL) AS whole
        FROM comment_lines GROUP BY entry)
  CROSS JOIN framed USING (entry)),
room AS (SELECT iif(min(spare) < 0, 0, min(spare)) AS bytes FROM comment_fitted),
kept AS MATERIALIZED (
  SELECT *, row_number() OVER (ORDER BY need, entry) AS turn, count(*) OVER () AS turns
  FROM (SELECT *, coalesce(whole, excerpt) - vital AS need,
          sum(frame + min(coalesce(whole, excerpt), vital + 1500)) OVER (ORDER BY entry) AS least FROM sized), room
  WHERE least <= bytes),
turns (turn, entry, extra, spare) AS (
  SELECT 0, NULL, 0, max(bytes) - sum(frame + vital) FROM kept
  UNION ALL
  SELECT k.turn, k.entry, min(need, spare / (turns - t.turn)), spare - min(need, spare / (turns - t.turn))
  FROM turns AS t JOIN kept AS k ON k.turn = t.turn + 1)
SELECT entry, list, rank, opening, fence, extra, coalesce(whole <= vital + extra, 0) AS is_whole
FROM turns JOIN kept USING (entry) JOIN framed USING (entry);

DROP TABLE IF EXISTS temp.comment_diffs;
CREATE TEMP TABLE comment_diffs AS
-- `stop` is the first line near an edit that does not fit.
WITH stops AS MATERIALIZED (
  SELECT entry, is_whole, iif(is_whole, NULL, (
    SELECT position FROM (SELECT position, sum(cost) OVER (ORDER BY position) AS spent FROM comment_lines WHERE entry = s.entry AND is_near)
    WHERE spent > s.extra)) AS stop
  FROM comment_shares AS s),
runs AS (
  SELECT entry, op, line, base_line, diff_line, is_whole, position - row_number() OVER (PARTITION BY entry ORDER BY position) AS run
  FROM stops CROSS JOIN comment_lines USING (entry)
  WHERE is_whole OR is_vital OR (is_near AND coalesce(position < stop, 1)) ORDER BY entry, position),
hunks AS (
  SELECT entry,
    iif(is_whole, '', printf('@@ -%d,%d +%d,%d @@%s', max(base_line) - max(sum(op <> '+') - 1, 0), sum(op <> '+'),
                             max(diff_line) - max(sum(op <> '-') - 1, 0), sum(op <> '-'), char(10)))
    || group_concat(line || char(10), '') AS text
  FROM runs GROUP BY entry, run ORDER BY entry, run)
SELECT entry, text, (SELECT count(*) FROM comment_lines WHERE entry = stops.entry AND position >= stop AND is_near AND op <> '=') AS cut
FROM (SELECT entry, group_concat(text, '') AS text FROM hunks GROUP BY entry) JOIN stops USING (entry);

WITH missing (what) AS (
  SELECT name FROM (SELECT name FROM comment_fitted WHERE spare < 0 ORDER BY place)
  UNION ALL
  SELECT printf('%,d of %,d diffs', sum(text IS NULL), count(*))
  FROM comment_entries LEFT JOIN comment_diffs USING (entry) HAVING max(text IS NULL)
  UNION ALL
  SELECT 'parts of ' || jit_plural(count(*), 'diff') FROM comment_diffs WHERE cut HAVING count(*))
SELECT group_concat(text, char(10, 10)) FROM (
  SELECT place, rank, text FROM comment_fitted WHERE spare >= 0
  UNION ALL
  SELECT DISTINCT 10 + list, 0,
    CASE list WHEN 1 THEN '### Top method regressions' WHEN 2 THEN '### Top method improvements' ELSE '### Other changes' END
  FROM comment_shares
  UNION ALL
  SELECT 10 + list, rank, opening || text || fence || char(10, 10)
    || iif(cut, jit_plural(cut, 'more changed line') || ' did not fit.' || char(10, 10), '') || '</details>'
  FROM comment_shares JOIN comment_diffs USING (entry)
  UNION ALL
  SELECT 20, 0, printf('Note: what did not fit in %,d bytes: %s.', coalesce(:max_bytes, 65536), group_concat(what, ', '))
  FROM missing HAVING count(*)
  ORDER BY place, rank);
