-- The page's data: each row is a name and its JSON. Run it after html/choose.sql. Parameters: :ignore and :match.
SELECT 'overview', json_object(
  'version', jit_version(),
  'ignore', coalesce(:ignore, 'addresses'),
  'dumps', (SELECT json_group_array(json_object('dump', dump, 'path', path, 'filter', filter, 'listings', listings, 'event', event))
            FROM (SELECT dump, path, filter, listings, event FROM jit_dumps LEFT JOIN html_events USING (dump)
                  WHERE dump IN ('base', 'diff') ORDER BY dump)),
  'totals', json_object(
    'pairs', pairs, 'changed', changed, 'improved', improved, 'regressed', regressed,
    'base_size', base_size, 'diff_size', diff_size, 'size_delta', size_delta, 'size_pct', size_pct,
    'perf_score_geomean_pct', perf_score_geomean_pct, 'changed_perf_score_geomean_pct', changed_perf_score_geomean_pct,
    'added', added, 'added_size', added_size, 'removed', removed, 'removed_size', removed_size,
    'base_only_methods', base_only_methods, 'base_only_size', base_only_size,
    'diff_only_methods', diff_only_methods, 'diff_only_size', diff_only_size))
FROM html_totals;

DELETE FROM noisy_pairs;
INSERT INTO noisy_pairs SELECT diff_id, size_delta, reason FROM noise;

SELECT 'verdict', json_group_array(json_object('kind', kind, 'line', line)) FROM opening;

WITH trouble AS MATERIALIZED (SELECT dump, file, line, message FROM comparison_problems),
notices (notice) AS (
  SELECT * FROM (
    SELECT printf('Diverges: %s reads another value, or acts in another order, at %s:%d: %s', jit_title(name, tier), file, line, diff_code)
    FROM divergences LIMIT 5)
  UNION ALL SELECT 'No method could be compared: none is whole on both sides.' FROM html_totals WHERE NOT pairs
  UNION ALL SELECT printf('No method that differs matches "%s".', :match) FROM html_counts WHERE :match IS NOT NULL AND NOT matches
  UNION ALL SELECT printf('Left out of the table: %,d of %,d methods, the least notable (raise --methods). Totals and charts cover all.',
                          methods - listed, methods)
            FROM html_counts WHERE listed < methods
  UNION ALL SELECT printf('Left out to keep the page small: the diffs of %,d of the table''s %,d methods (raise --diffs, or name some with --match).',
                          sum(is_readable AND id NOT IN (SELECT id FROM html_diffs)), count(*))
            FROM html_listed HAVING sum(is_readable) > (SELECT count(*) FROM html_diffs)
  UNION ALL SELECT printf('Left out of the chart: %,d of %,d files, those with the smallest deltas.', count(*) - 200, count(*))
            FROM html_files HAVING count(*) > 200
  UNION ALL SELECT printf('Not in the totals: %s unknown (damaged, unreadable, or hot on one side only).', jit_plural(unknown, 'method'))
            FROM html_totals WHERE unknown
  UNION ALL SELECT printf('Not in the totals: the size of %s, which a side does not state.', jit_plural(unsized, 'changed pair'))
            FROM html_totals WHERE unsized
  UNION ALL SELECT printf('Not in the mean of PerfScore: %s for which a side states none.', jit_plural(count(*), 'changed pair'))
            FROM html_totals CROSS JOIN unscored_methods HAVING count(*) BETWEEN 1 AND changed - 1
  UNION ALL SELECT printf('%s in the input%s:', jit_plural(count(*), 'problem'), iif(count(*) > 5, ', of which the table `problems` has all', ''))
            FROM trouble HAVING count(*)
  UNION ALL SELECT * FROM (SELECT printf('%s: %s%s: %s', dump, file, ':' || line, message) FROM trouble LIMIT 5))
SELECT 'notices', json_group_array(notice) FROM notices;

WITH ranges (least, most) AS (VALUES (1, 3), (4, 15), (16, 63), (64, 255), (256, 1023), (1024, NULL)),
     bars (sign, least, most) AS (SELECT column1, least, most FROM (VALUES (-1), (1)), ranges UNION ALL VALUES (0, 0, 0)),
     deltas AS MATERIALIZED (SELECT size_delta, count(*) AS methods FROM html_methods WHERE status = 'changed' GROUP BY size_delta)
SELECT 'histogram', json_group_array(json_object('sign', sign, 'least', least, 'most', most, 'methods', (
         SELECT coalesce(sum(methods), 0) FROM deltas
         WHERE sign(size_delta) = sign AND abs(size_delta) BETWEEN least AND coalesce(most, abs(size_delta)))))
FROM (SELECT * FROM bars ORDER BY sign * least);

SELECT 'files', json_group_array(json_object('file', file, 'size_delta', size_delta, 'size_pct', size_pct))
FROM (SELECT * FROM html_files ORDER BY rowid LIMIT 200);

SELECT 'edits', json_group_array(json_object('methods', methods, 'hunks', hunks, 'removed', removed, 'added', added,
                                             'frame', iif(kind = 'frame', signature, NULL),
                                             'example', (SELECT id FROM html_diffs d WHERE d.diff_id = e.diff_id)))
FROM html_edits e;

-- Arrays, because the names would be half of this part of the page. html/page/common.js has them in this order.
SELECT 'methods', json_group_array(json_array(
         id, name, base_name, file, tier, variant, status,
         iif(status = 'changed', (SELECT change FROM jit_diff d WHERE d.diff_id = m.diff_id), status),
         base_size, diff_size, size_delta, size_pct, perf_score_delta, perf_score_pct, base_heat, diff_heat,
         is_readable, id IN (SELECT id FROM html_diffs)))
FROM (SELECT m.*, l.is_readable FROM html_listed l JOIN html_methods m USING (id) ORDER BY id) m;

-- A listing without a partner is aligned with itself, and one side is dropped. A text of `true` repeats the base's.
SELECT 'diff-' || id, json_object(
  'lines', (SELECT json_group_array(CASE
                     WHEN m.base_id IS NULL THEN json_array(iif(m.status = 'added', '+', '='), NULL, diff_text, NULL, diff_seq, NULL, diff_block)
                     WHEN m.diff_id IS NULL THEN json_array(iif(m.status = 'removed', '-', '='), base_text, NULL, base_seq, NULL, base_block, NULL)
                     ELSE json_array(op, base_text, iif(diff_text = base_text, json('true'), diff_text), base_seq, diff_seq, base_block, diff_block) END)
            FROM (SELECT iif(op = '~' AND b.text = d.text, '=', op) AS op, base_seq, diff_seq, base_block, diff_block,
                         coalesce(b.text, base_text) AS base_text, coalesce(d.text, diff_text) AS diff_text
                  FROM jit_diff_lines(coalesce(m.base_id, m.diff_id), coalesce(m.diff_id, m.base_id), :ignore)
                  LEFT JOIN html_tidy_lines b ON b.method_id = m.base_id AND b.seq = base_seq
                  LEFT JOIN html_tidy_lines d ON d.method_id = m.diff_id AND d.seq = diff_seq
                  WHERE hunk IS NOT NULL OR coalesce(base_seq, diff_seq) IS NOT NULL
                     OR NOT EXISTS (SELECT 1 FROM html_tidy_lines WHERE method_id IN (m.base_id, m.diff_id)))),
  'findings', (SELECT json_group_array(finding) FROM html_findings f WHERE f.diff_id = m.diff_id),
  'heat', (SELECT json_group_array(json_object(
                    'instructions', (SELECT json_group_object(CAST(seq AS TEXT), method_pct) FROM html_heat
                                     WHERE method_id = side.value AND seq IS NOT NULL),
                    'blocks', (SELECT json_group_object(CAST(block AS TEXT), method_pct) FROM html_heat
                               WHERE method_id = side.value AND block IS NOT NULL)))
           FROM json_each(json_array(m.base_id, m.diff_id)) side))
FROM html_diffs JOIN html_methods m USING (id) ORDER BY id;
