-- The diff of each changed method whose name matches. Run it after jit_compare.
-- Parameters: :pattern, :ignore, :side_by_side, :context, :width, :top and :color.
SELECT printf('no method''s name matches ''%s''', :pattern) AS error
WHERE NOT EXISTS (SELECT 1 FROM jit_diff WHERE jit_title(name, tier) LIKE jit_like(coalesce(:pattern, '')) ESCAPE '\');

SELECT group_concat(jit_color(iif(:color, char(27), NULL), iif(kind = 'verdict', 'bold', 'yellow'), line), char(10)) || char(10)
FROM preface HAVING count(*);

WITH
  terminal AS (SELECT iif(:color, char(27), NULL) AS ink, max(CAST(coalesce(:width, 160) AS INTEGER) - 3, 40) / 2 AS half),
  matching AS MATERIALIZED (
    SELECT base_id, diff_id, file, jit_title(name, tier) AS title, status, base_size, diff_size, size_delta,
           base_perf_score, diff_perf_score
    FROM jit_diff
    WHERE title LIKE jit_like(coalesce(:pattern, '')) ESCAPE '\'),
  shown AS MATERIALIZED (
    SELECT *, row_number() OVER (ORDER BY abs(size_delta) DESC, title, diff_id) AS rank
    FROM matching WHERE status = 'changed' ORDER BY rank LIMIT coalesce(:top, 20)),
  lines AS MATERIALIZED (
    SELECT rank, position, op, run, rtrim(replace(base_text, char(9), '    ')) AS before, rtrim(replace(diff_text, char(9), '    ')) AS after,
           row_number() OVER in_order AS number,
           count(run) OVER (in_order ROWS BETWEEN CASE WHEN :context IS NULL THEN 3 ELSE CAST(:context AS INTEGER) END PRECEDING
                                               AND CASE WHEN :context IS NULL THEN 3 ELSE CAST(:context AS INTEGER) END FOLLOWING) > 0 AS is_near
    FROM shown, jit_diff_lines(shown.base_id, shown.diff_id, :ignore)
    WHERE op <> '~' OR diff_text IS NOT NULL
    WINDOW in_order AS (PARTITION BY rank ORDER BY position)),
  near AS (
    SELECT *, number > lag(number, 1, 0) OVER (PARTITION BY rank ORDER BY position) + 1 AS follows_gap,
           row_number() OVER (PARTITION BY rank, run, op ORDER BY position) AS place_in_run
    FROM lines WHERE is_near),
  -- Side by side, the nth line that a run removes faces the nth that it adds.
  facing AS (
    SELECT rank, min(position) AS position, max(follows_gap) AS follows_gap, run, max(before) AS before, max(after) AS after
    FROM near GROUP BY rank, run, iif(run IS NULL, position, place_in_run)),
  output (rank, position, line) AS (
    SELECT rank, -2, printf('%s%s  %s%s%s%s  %s', iif(rank > 1, char(10), ''), jit_color(ink, 'bold', title), file, char(10),
                            iif(size_delta IS NULL, '', printf('  %,d -> %,d bytes (%+,d)', base_size, diff_size, size_delta)),
                            iif(base_perf_score + diff_perf_score IS NULL, '', printf('  PerfScore %.2f -> %.2f', base_perf_score, diff_perf_score)),
                            (SELECT printf('change: %s  proof: %s', change, proof)
                                    || printf('%s', (SELECT printf(' at line %d: %s', line, diff_code) FROM divergences WHERE diff_id = shown.diff_id))
                             FROM jit_diff WHERE diff_id = shown.diff_id))
    FROM shown, terminal
    UNION ALL SELECT rank, -1, printf('  No line differs with %s ignored.', coalesce(:ignore, 'addresses'))
              FROM shown WHERE rank NOT IN (SELECT rank FROM lines WHERE is_near)
    UNION ALL SELECT rank, position, iif(follows_gap, jit_color(ink, 'cyan', '...') || char(10), '')
                     || CASE op WHEN '-' THEN jit_color(ink, 'red', '-' || before) WHEN '+' THEN jit_color(ink, 'green', '+' || after)
                                ELSE rtrim(' ' || after) END
              FROM near, terminal WHERE :side_by_side IS NULL
    UNION ALL SELECT rank, position, iif(follows_gap, jit_color(ink, 'cyan', '...') || char(10), '')
                     || iif(run IS NULL,
                            jit_color(ink, NULL, rtrim(jit_color(ink, NULL, printf('%!-*.*s', half, half, before)) || printf('   %!.*s', half, after))),
                            rtrim(printf('%s %s %s', jit_color(ink, 'red', printf('%!-*.*s', half, half, before)),
                                         CASE WHEN before IS NULL THEN '>' WHEN after IS NULL THEN '<' ELSE '|' END,
                                         jit_color(ink, 'green', coalesce(substr(after, 1, half), '')))))
              FROM facing, terminal WHERE :side_by_side IS NOT NULL
    UNION ALL SELECT * FROM (
      SELECT 1e18, 1, printf('  %s is not compared: %s', title, coalesce(
               (SELECT printf('%s: %s%s: %s', dump, file, ':' || line, message) FROM comparison_problems WHERE method_id IN (base_id, diff_id)),
               'the other side lacks it, or has lost it'))
      FROM matching WHERE status = 'unknown' LIMIT 5)
    UNION ALL SELECT 1e18, 0, printf('%sAlso matching: %s.', iif(EXISTS (SELECT 1 FROM shown), char(10), ''), group_concat(printf('%,d %s', count, status), ', '))
              FROM (SELECT iif(status = 'changed', 'more changed (raise --top)', status) AS status, count(*) AS count FROM matching
                    WHERE coalesce(diff_id, 0) NOT IN (SELECT diff_id FROM shown) GROUP BY 1) HAVING count(*))
SELECT line FROM output ORDER BY rank, position;
