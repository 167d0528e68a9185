-- The page's data: each row is a name and its JSON, which jit_pack may compress. html/page/data.js has their types.
-- Run it after html/choose.sql. Parameters: :ignore, :match, :diffs and :max_mb.

-- All but the code, which gets the room that these leave.
CREATE TEMP TABLE html_parts (name, json);

INSERT INTO html_parts SELECT 'overview', json_object(
  'version', jit_version(),
  'ignore', coalesce(:ignore, 'addresses'),
  'dumps', (SELECT json_group_array(json_object('dump', dump, 'path', path, 'filter', filter, 'listings', listings, 'event', event))
            FROM (SELECT dump, path, filter, listings, event FROM jit_dumps LEFT JOIN html_events USING (dump)
                  WHERE dump IN ('base', 'diff') ORDER BY dump)),
  'is_posted', EXISTS (SELECT 1 FROM posted_excerpt),
  'stated', (SELECT json_group_array(json_object(
                      'target', target, 'collection', collection, 'metric', metric, 'base_total', base_total, 'diff_total', diff_total,
                      'delta', delta, 'improved', improved, 'regressed', regressed, 'unchanged', unchanged, 'contexts', contexts, 'missed', missed))
             FROM stated_totals),
  'totals', json_object(
    'pairs', pairs, 'same', same, 'changed', changed, 'improved', improved, 'regressed', regressed,
    'base_size', base_size, 'diff_size', diff_size, 'size_delta', size_delta, 'size_pct', size_pct,
    'perf_score_geomean_pct', perf_score_geomean_pct, 'changed_perf_score_geomean_pct', changed_perf_score_geomean_pct,
    'added', added + diff_only_methods, 'added_size', added_size + diff_only_size, 'diff_only_files', diff_only_files,
    'diff_only_methods', diff_only_methods, 'removed', removed + base_only_methods, 'removed_size', removed_size + base_only_size,
    'base_only_files', base_only_files, 'base_only_methods', base_only_methods, 'unknown', unknown),
  'methods', (SELECT count(*) FROM html_methods),
  'listed', (SELECT count(*) FROM html_listed),
  'unsized', (SELECT count(*) FROM html_methods WHERE status = 'changed' AND size_delta IS NULL),
  'real', (SELECT count(*) FROM html_methods WHERE change <> 'unknown' AND NOT is_trivial),
  'equivalent', (SELECT count(*) FROM html_methods WHERE proof = 'equivalent'),
  'classes', (SELECT json_group_array(json_object('change', change, 'pairs', pairs, 'size_delta', size_delta)) FROM change_classes))
FROM html_totals;

INSERT INTO html_parts SELECT 'verdict', json_group_array(json_object('kind', kind, 'line', line)) FROM opening;

CREATE TEMP TABLE html_problems AS SELECT dump, file, line, method_id, message FROM comparison_problems;

WITH notices (notice) AS (
  SELECT 'No method could be compared: none is whole on both sides.' FROM html_totals WHERE NOT pairs AND NOT EXISTS (SELECT 1 FROM posted_excerpt)
  UNION ALL SELECT printf('No method that differs matches "%s".', :match)
            WHERE :match IS NOT NULL AND NOT EXISTS (SELECT 1 FROM html_methods WHERE is_match)
  UNION ALL SELECT printf('Not in the totals: %s unknown (damaged, unreadable, or hot on one side only).', jit_plural(unknown, 'method'))
            FROM html_totals WHERE unknown
  UNION ALL SELECT printf('Not in the totals: the size of %s, which a side does not state.', jit_plural(unsized, 'changed pair'))
            FROM html_totals WHERE unsized
  UNION ALL SELECT printf('Not in the mean of PerfScore: %s for which a side states none.', jit_plural(count(*), 'changed pair'))
            FROM html_totals CROSS JOIN unscored_methods HAVING count(*) BETWEEN 1 AND changed - 1
  UNION ALL SELECT printf('%s in the input%s:', jit_plural(count(*), 'problem'), iif(count(*) > 5, ', of which the table `problems` has all', ''))
            FROM html_problems HAVING count(*)
  UNION ALL SELECT * FROM (SELECT printf('%s: %s%s: %s', dump, file, ':' || line, message) FROM html_problems LIMIT 5))
INSERT INTO html_parts SELECT 'notices', json_group_array(notice) FROM notices;

WITH ranges (least, most) AS (VALUES (1, 3), (4, 15), (16, 63), (64, 255), (256, 1023), (1024, NULL)),
     bars (least, most) AS (SELECT -most, -least FROM ranges UNION ALL VALUES (0, 0) UNION ALL SELECT least, most FROM ranges),
     deltas AS MATERIALIZED (SELECT size_delta, count(*) AS methods FROM html_methods WHERE status = 'changed' GROUP BY size_delta)
INSERT INTO html_parts SELECT 'histogram', json_group_array(json_object('least', least, 'most', most, 'methods', (
         SELECT coalesce(sum(methods), 0) FROM deltas WHERE size_delta BETWEEN coalesce(least, size_delta) AND coalesce(most, size_delta))))
FROM (SELECT * FROM bars ORDER BY least);

-- A posted summary has its own figures for files, of which its methods are only a part. Two of its targets or collections
-- may have files of one name, which `variant` then tells apart.
WITH counted AS MATERIALIZED (
  SELECT file, sum(status = 'changed') AS changed, count(*) AS methods, sum(size_delta) FILTER (WHERE status = 'changed') AS size_delta
  FROM html_methods WHERE file NOT NULL GROUP BY file HAVING max(status <> 'same')),
stated AS MATERIALIZED (
  SELECT entry_file AS file, iif(count(*) OVER (PARTITION BY entry_file) > 1, variant, NULL) AS variant, delta, pct
  FROM html_stated WHERE kind = 'file'),
sizes AS MATERIALIZED (
  SELECT file, sum(base_size) AS base_size FROM jit_diff WHERE size_delta NOT NULL AND NOT EXISTS (SELECT 1 FROM posted_excerpt) GROUP BY file),
files AS (
  SELECT file, s.variant, delta AS size_delta, pct AS size_pct, NULL AS changed,
         iif(s.variant IS NULL, coalesce(methods, 0), (SELECT count(*) FROM html_methods m WHERE m.file = s.file AND m.variant = s.variant)) AS methods
  FROM stated s LEFT JOIN counted USING (file)
  UNION ALL
  SELECT file, NULL, size_delta, 100.0 * size_delta / base_size, changed, methods FROM counted LEFT JOIN sizes USING (file)
  WHERE NOT EXISTS (SELECT 1 FROM stated))
INSERT INTO html_parts
SELECT 'files', json_group_array(json_object(
  'file', file, 'variant', variant, 'size_delta', size_delta, 'size_pct', size_pct, 'changed', changed, 'methods', methods, 'of', total))
FROM (SELECT *, count(*) OVER () AS total FROM files ORDER BY abs(size_delta) DESC, methods DESC, file LIMIT 200);

INSERT INTO html_parts SELECT 'effects', json_group_array(json_object(
  'effect', effect, 'base_count', base_count, 'diff_count', diff_count, 'delta', delta, 'methods_up', methods_up, 'methods_down', methods_down))
FROM effects;

INSERT INTO html_parts SELECT 'edits', json_group_array(json_object(
  'signature', signature, 'methods', methods, 'hunks', hunks, 'example', (SELECT id FROM html_methods WHERE diff_id = example_id)))
FROM html_edits;

INSERT INTO html_parts SELECT 'calls', json_group_array(json_object('callee', callee, 'added', calls_added, 'removed', calls_removed, 'methods', methods))
FROM html_calls;

-- The methods behind each count that is more than a filter on the list's columns, each with what it has of the thing counted.
CREATE TEMP TABLE html_members (kind, name, diff_id INTEGER, detail);
INSERT INTO html_members SELECT iif(delta > 0, 'more', 'fewer'), effect, diff_id, delta FROM jit_effect_deltas WHERE delta <> 0;
INSERT INTO html_members
SELECT 'edit', signature, diff_id, group_concat(hunk, ' ') FROM jit_edits
WHERE +signature IN (SELECT signature FROM html_edits) AND diff_id NOT IN (SELECT diff_id FROM noisy_pairs) GROUP BY diff_id, signature;
INSERT INTO html_members
SELECT 'call', coalesce(callee, '(indirect)'), diff_id, delta FROM call_deltas
WHERE coalesce(callee, '') IN (SELECT coalesce(callee, '') FROM html_calls) AND diff_id NOT IN (SELECT diff_id FROM noisy_pairs);
INSERT INTO html_members SELECT 'with', 'worse loops', diff_id, finding FROM html_loops;
INSERT INTO html_members SELECT 'with', 'noise', diff_id, reason FROM noisy_pairs;
INSERT INTO html_members
SELECT 'with', 'divergence', diff_id, printf('diverges at %s%s', diff_code, ', which was ' || nullif(base_code, diff_code))
FROM (SELECT diff_id FROM html_methods WHERE proof = 'diverges') CROSS JOIN divergences USING (diff_id);

INSERT INTO html_parts
SELECT 'groups', jit_pack(json_group_array(json_object('kind', kind, 'name', name, 'ids', json(ids), 'details', json(details))))
FROM (SELECT kind, g.name, json_group_array(id) AS ids, json_group_array(detail) AS details
      FROM html_members g CROSS JOIN html_methods USING (diff_id) GROUP BY kind, g.name);

INSERT INTO html_parts SELECT 'worst-loops', json_group_array((SELECT id FROM html_methods m WHERE m.diff_id = l.diff_id))
FROM (SELECT diff_id FROM html_loops ORDER BY rowid LIMIT -1) l;

-- Where a profile does not say how its samples divide among several methods, none is the hottest.
WITH candidates AS MATERIALIZED (
  SELECT s.*, count(*) OVER own AS methods, count(share) OVER own AS ranked FROM html_sampled s WHERE NOT is_overlaid WINDOW own AS (PARTITION BY profile)),
ids AS MATERIALIZED (SELECT base_id AS method_id, id FROM html_methods WHERE base_id IN (SELECT method_id FROM candidates)
                     UNION ALL SELECT diff_id, id FROM html_methods WHERE diff_id IN (SELECT method_id FROM candidates)),
methods AS (SELECT profile, dump, source, min(method_id) FILTER (WHERE rank = 1) AS method_id, max(share) AS share FROM candidates GROUP BY profile),
instructions AS (
  SELECT profile, method_id, first_seq, method_pct, profile_pct,
         row_number() OVER (PARTITION BY profile ORDER BY profile_pct DESC, method_pct DESC, method_id, first_seq) AS place
  FROM candidates JOIN html_heat USING (method_id) WHERE ranked OR methods = 1)
INSERT INTO html_parts SELECT 'profiles', json_group_array(json_object(
  'profile', profile, 'dump', dump, 'source', source, 'method', (SELECT id FROM ids WHERE method_id = m.method_id), 'share', share,
  'instruction', json(iif(i.method_id IS NULL, NULL, json_object(
    'method', (SELECT id FROM ids WHERE method_id = i.method_id), 'seq', first_seq, 'method_pct', method_pct, 'profile_pct', profile_pct,
    'text', (SELECT rtrim(mnemonic || ' ' || operands) FROM jit_instructions WHERE method_id = i.method_id AND seq = first_seq))))))
FROM methods m LEFT JOIN (SELECT * FROM instructions WHERE place = 1) i USING (profile);

-- Arrays, because the names would be half of these parts. data.js has them in this order.
INSERT INTO html_parts
SELECT 'methods-' || (id / 4000), jit_pack(json_group_array(json_array(
         id, key, name, base_name, file, tier, variant, status, change, proof, is_trivial, base_size, diff_size, size_delta,
         iif(status = 'stated', size_pct, NULL), perf_score_delta, round(perf_score_pct, 6), (SELECT place FROM html_diffs d WHERE d.id = m.id))))
FROM html_methods m WHERE id IN (SELECT id FROM html_listed) GROUP BY id / 4000;

INSERT INTO html_parts SELECT 'shares', jit_pack(json_group_array(json_array(id, side.column1, profile, share)))
FROM (SELECT id, base_id, diff_id FROM html_methods WHERE EXISTS (SELECT 1 FROM html_sampled)) CROSS JOIN (VALUES (0), (1)) side
CROSS JOIN html_sampled ON method_id = iif(side.column1, diff_id, base_id);

-- What the page shows above and beside a method's code.
CREATE TEMP TABLE html_notes (id INTEGER, kind, note);
INSERT INTO html_notes SELECT id, 'problem', printf('%s: %s%s: %s', dump, p.file, ':' || line, message)
FROM html_methods m JOIN html_problems p ON method_id = m.base_id
UNION ALL SELECT id, 'problem', printf('%s: %s%s: %s', dump, p.file, ':' || line, message) FROM html_problems p JOIN html_methods m ON method_id = m.diff_id;
INSERT INTO html_notes SELECT id, 'finding', finding FROM findings CROSS JOIN html_methods USING (diff_id);
INSERT INTO html_notes SELECT id, 'diverges', diverges_at FROM html_methods m CROSS JOIN jit_diff USING (diff_id) WHERE m.proof = 'diverges';
INSERT INTO html_notes SELECT id, 'heat', json_array(side.column1, first_seq, last_seq, method_pct)
FROM (SELECT id, base_id, diff_id FROM html_methods WHERE EXISTS (SELECT 1 FROM html_sampled)) CROSS JOIN (VALUES (0), (1)) side
CROSS JOIN html_heat ON method_id = iif(side.column1, diff_id, base_id) WHERE first_seq NOT NULL AND method_pct > 0;
CREATE INDEX html_notes_by_id ON html_notes (id);

INSERT INTO html_parts SELECT 'notes-' || part, (
  SELECT jit_pack(json_group_array(json_array(id, kind, iif(kind = 'heat', json(note), note))))
  FROM (SELECT * FROM html_notes WHERE id BETWEEN 2000 * part AND 2000 * part + 1999 AND +id IN (SELECT id FROM html_listed) ORDER BY id, rowid))
FROM (SELECT DISTINCT id / 2000 AS part FROM html_listed);

-- The code, in batches from the most important on, while the page stays within its limit. 110 kB are left for its scripts.
-- With :diffs there is no limit but one that is asked for.
CREATE TEMP TABLE html_code AS
SELECT first, count, jit_pack(diffs) AS json
FROM jit_diff_batches((SELECT json_group_array(json_array(base_id, diff_id, context, is_bare AND :ignore IS NOT 'nothing'))
                       FROM (SELECT * FROM html_diffs ORDER BY place LIMIT coalesce(:diffs, -1))), :ignore);

DELETE FROM html_code WHERE first IN (
  SELECT first FROM (SELECT first, sum(bytes) OVER (ORDER BY first) AS bytes FROM (SELECT first, length(CAST(json AS BLOB)) + 70 AS bytes FROM html_code LIMIT -1))
  WHERE bytes > coalesce(:max_mb, iif(:diffs IS NULL, 25, NULL)) * 1e6 - 110000 - (SELECT total(length(CAST(json AS BLOB)) + 70) FROM html_parts));

SELECT name, json FROM html_parts;
SELECT 'batches', json_object('firsts', json_group_array(first), 'diffs', total(count), 'max_mb', coalesce(:max_mb, 25),
                              'is_cut_by_count', json(iif(total(count) = :diffs, 'true', 'false')))
FROM html_code;
SELECT 'code-' || first, json FROM html_code;
