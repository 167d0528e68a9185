-- Two profiles, aligned by instruction. Run it after jit_compare and profile/choose.sql.
-- Parameters: :top, :ignore, :context and :color.
SELECT group_concat(jit_color(iif(:color, char(27), NULL), iif(kind = 'verdict', 'bold', 'yellow'), line), char(10)) || char(10)
FROM preface HAVING count(*);

WITH
  terminal AS (SELECT iif(:color, char(27), NULL) AS ink),
  namesakes AS MATERIALIZED (
    SELECT d.base_id, d.diff_id FROM shown_methods m CROSS JOIN jit_diff d ON d.base_id = m.method_id
    WHERE m.dump = 'base' AND d.diff_id IN (SELECT method_id FROM shown_methods)),
  -- Two variants of a benchmark have different names.
  paired AS MATERIALIZED (
    SELECT * FROM namesakes
    UNION ALL SELECT b.method_id, a.method_id FROM shown_methods b, shown_methods a
              WHERE b.dump = 'base' AND a.dump = 'diff' AND b.rank = 1 AND a.rank = 1 AND NOT EXISTS (SELECT 1 FROM namesakes)),
  pairs AS MATERIALIZED (
    SELECT p.*, b.profile_pct AS before, a.profile_pct AS after, max(b.instruction_count, a.instruction_count) AS length,
           iif(b.title = a.title, '', b.title || ' -> ') || a.title AS title,
           iif(b.run = a.run, '', b.run || ' -> ') || a.run AS run,
           row_number() OVER (ORDER BY max(coalesce(b.profile_pct, 0), coalesce(a.profile_pct, 0)) DESC, p.base_id) AS rank
    FROM paired p JOIN shown_methods b ON b.method_id = p.base_id JOIN shown_methods a ON a.method_id = p.diff_id),
  shown AS MATERIALIZED (SELECT * FROM pairs WHERE rank <= coalesce(:top, 10)),
  lone AS MATERIALIZED (
    SELECT * FROM shown_methods WHERE method_id NOT IN (SELECT base_id FROM paired UNION ALL SELECT diff_id FROM paired)
    ORDER BY profile_pct DESC, method_id LIMIT coalesce(:top, 10)),
  code AS MATERIALIZED (SELECT * FROM shown_code WHERE method_id IN (SELECT base_id FROM shown UNION ALL SELECT diff_id FROM shown)),
  lines AS MATERIALIZED (
    SELECT rank, position, op, base_seq, diff_seq, b.method_pct AS before, a.method_pct AS after, coalesce(a.code, b.code) AS code,
           iif(a.code <> b.code AND a.category NOT IN ('call', 'jump', 'branch'), ltrim(substr(b.code, instr(b.code, ' '))), NULL) AS was,
           coalesce(a.loop_depth, b.loop_depth) AS loop_depth, coalesce(a.place, '') AS place, row_number() OVER in_order AS number,
           max(length(a.place)) OVER (PARTITION BY rank) AS place_width,
           max(coalesce(a.loop_depth, b.loop_depth)) OVER (PARTITION BY rank) AS deepest,
           (:context IS NULL AND length <= 200)
           OR count(coalesce(b.method_pct, a.method_pct, hunk))
                OVER (in_order ROWS BETWEEN CASE WHEN :context >= 0 THEN CAST(:context AS INTEGER) ELSE 3 END PRECEDING
                                        AND CASE WHEN :context >= 0 THEN CAST(:context AS INTEGER) ELSE 3 END FOLLOWING) AS is_near
    FROM shown CROSS JOIN jit_diff_lines(shown.base_id, shown.diff_id, coalesce(:ignore, 'registers'))
    LEFT JOIN code b ON b.method_id = base_id AND b.seq = base_seq
    LEFT JOIN code a ON a.method_id = diff_id AND a.seq = diff_seq
    WHERE coalesce(base_seq, diff_seq) IS NOT NULL
    WINDOW in_order AS (PARTITION BY rank ORDER BY position)),
  near AS (SELECT *, number > lag(number, 1, 0) OVER (PARTITION BY rank ORDER BY position) + 1 AS follows_gap FROM lines WHERE is_near),
  changes AS MATERIALIZED (
    SELECT *, row_number() OVER (ORDER BY profile_pct DESC, method_pct DESC, diff_id, diff_block, base_block) AS rank FROM hot_changes h
    WHERE method_pct > 0 AND coalesce(base_label, diff_label) IS NOT NULL AND EXISTS (SELECT 1 FROM shown_events WHERE event IS h.event)
      AND EXISTS (SELECT 1 FROM jit_profiled_blocks WHERE method_id IN (h.base_id, h.diff_id) AND profile_id IN (SELECT method_id FROM shown_methods))),
  output (rank, position, line) AS (
    SELECT -1, 0, jit_color(ink, 'bold', printf('Event: %s', group_concat(coalesce(event, 'unnamed'), ' -> ')))
    FROM (SELECT event FROM shown_events GROUP BY event ORDER BY min(dump)), terminal
    UNION ALL SELECT -1, 0.5, '  No names pair, so the hottest listing of each side is compared.'
              WHERE NOT EXISTS (SELECT 1 FROM namesakes) AND EXISTS (SELECT 1 FROM paired)
    UNION ALL SELECT -1, rank, printf('  %7s -> %7s  %s', iif(before IS NULL, '?', printf('%.2f%%', before)),
                                      iif(after IS NULL, '?', printf('%.2f%%', after)), coalesce(run, title))
              FROM shown
    UNION ALL SELECT -1, 1e9, printf('  and %,d more (raise --top)', count(*)) FROM pairs WHERE rank > coalesce(:top, 10) HAVING count(*)
    UNION ALL SELECT -1, 2e9 + row_number() OVER (ORDER BY profile_pct DESC, method_id),
                     printf('  %7s %s only  %s', iif(profile_pct IS NULL, '?', printf('%.2f%%', profile_pct)), printf('%5s', dump), coalesce(run, title))
              FROM lone
    UNION ALL SELECT -1, 3e9, printf('  %6.2f%% -> %6.2f%%  outside any listing', total(iif(dump = 'base', profile_pct, 0)),
                                     total(iif(dump = 'diff', profile_pct, 0)))
              FROM shown_unlisted HAVING (SELECT count(DISTINCT dump) FROM jit_files WHERE format = 'perf-script') = 2
    UNION ALL SELECT -1, 3e9, printf('  %6.2f%% %5s only  outside any listing', total(profile_pct), dump)
              FROM shown_unlisted WHERE (SELECT count(DISTINCT dump) FROM jit_files WHERE format = 'perf-script') = 1 GROUP BY dump
    UNION ALL SELECT -1, 4e9, '  perf annotated no JIT code, so the hottest method is unknown (see below).'
              WHERE EXISTS (SELECT 1 FROM left_out WHERE dump NOT IN (SELECT dump FROM shown_methods))
    UNION ALL SELECT 0, 0, char(10) || jit_color(ink, 'bold', 'Changed blocks of the JIT''s listings, hottest first')
                           || char(10) || jit_color(ink, 'dim', 'profile  method')
              FROM terminal WHERE EXISTS (SELECT 1 FROM changes)
    UNION ALL SELECT 0, rank, printf('%7s %7.2f  %-7s %+4d instr.  %s  %s', iif(profile_pct IS NULL, '', printf('%.2f', profile_pct)), method_pct,
                                     status, instruction_count_delta, coalesce(diff_label, base_label), name)
              FROM changes WHERE rank <= coalesce(:top, 10)
    UNION ALL SELECT rank, 0, char(10) || jit_color(ink, 'bold', title) || coalesce(char(10) || run, '')
                              || char(10) || jit_color(ink, 'dim', ' before   after  change  (% of the listing''s samples)')
              FROM shown, terminal
    UNION ALL SELECT rank, position,
                     printf('%s%7s %7s %7s %*s %-*s %s%s', iif(follows_gap, printf('%24s...%s', '', char(10)), ''),
                            iif(before IS NULL, '', printf('%.2f', before)), iif(after IS NULL, '', printf('%.2f', after)),
                            iif(abs(coalesce(after, 0) - coalesce(before, 0)) < 0.005, '', printf('%+.2f', coalesce(after, 0) - coalesce(before, 0))),
                            place_width, place, min(deepest, 8), substr('||||||||', 1, loop_depth),
                            iif(op IN ('-', '+'), jit_color(ink, iif(op = '-', 'red', 'green'), printf('%s %s', op, code)), printf('  %s', code)),
                            '  ' || jit_color(ink, 'dim', '(was ' || was || ')'))
              FROM near, terminal)
SELECT line FROM output ORDER BY rank, position;
