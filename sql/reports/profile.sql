-- The hottest listings of a profile, with a heat column. Run it after profile/choose.sql.
-- Parameters: :top, :context and :color.
WITH
  terminal AS (SELECT iif(:color, char(27), NULL) AS ink),
  shown AS MATERIALIZED (SELECT * FROM shown_methods WHERE rank <= coalesce(:top, 10)),
  labels AS MATERIALIZED (
    SELECT p.profile_id, p.profile_seq, p.label, p.method_pct
    FROM jit_profiled_blocks p JOIN shown m ON m.method_id = p.profile_id AND m.event IS p.event),
  lines AS MATERIALIZED (
    SELECT m.rank, c.*, max(length(place)) OVER (PARTITION BY m.rank) AS place_width, max(loop_depth) OVER (PARTITION BY m.rank) AS deepest,
           (:context IS NULL AND m.instruction_count <= 200)
           OR count(c.method_pct) OVER (PARTITION BY m.rank ORDER BY seq ROWS BETWEEN CASE WHEN :context >= 0 THEN CAST(:context AS INTEGER) ELSE 3 END PRECEDING
                                                                                  AND CASE WHEN :context >= 0 THEN CAST(:context AS INTEGER) ELSE 3 END FOLLOWING) AS is_near
    FROM (SELECT * FROM shown_code WHERE method_id IN (SELECT method_id FROM shown)) c JOIN shown m USING (method_id)),
  near AS (SELECT *, seq > lag(seq, 1, 0) OVER (PARTITION BY rank ORDER BY seq) + 1 AS follows_gap FROM lines WHERE is_near),
  output (rank, position, line) AS (
    SELECT 0, 0, printf('%s%s', jit_color(ink, 'bold', 'Event: ' || coalesce(e.event, 'unnamed')),
                        (SELECT '  (--event chooses ' || group_concat(event, ', ') || ')' FROM profile_events WHERE event IS NOT e.event))
    FROM shown_events e, terminal
    UNION ALL SELECT 0, rank, printf('  %7s  %s%s', iif(profile_pct IS NULL, '?', printf('%.2f%%', profile_pct)), coalesce(run, title),
                                     iif((SELECT min(file) < max(file) FROM shown_methods), '  ' || jit_color(ink, 'dim', file), ''))
              FROM shown, terminal
    UNION ALL SELECT 0, 1e18, printf('  and %,d more (raise --top)', count(*)) FROM shown_methods WHERE rank > coalesce(:top, 10) HAVING count(*)
    UNION ALL SELECT 0, 2e18, '  ?: the file does not say how the samples divide among methods. `perf annotate --stdio` does.'
              WHERE EXISTS (SELECT 1 FROM shown s WHERE profile_pct IS NULL AND NOT EXISTS (
                              SELECT 1 FROM jit_problems WHERE dump = s.dump AND file = s.file AND kind = 'unmatched-profile' AND method_id IS NULL))
    UNION ALL SELECT 0, 3e18, '  perf annotated no JIT code, so the hottest method is unknown (see below). --method shows a symbol that it did annotate.'
              WHERE EXISTS (SELECT 1 FROM left_out) AND NOT EXISTS (SELECT 1 FROM shown)
    UNION ALL SELECT 0.5, row_number() OVER (ORDER BY file, rank),
                     iif(rank = 1, printf('  %6.2f%%  outside any listing%s%s', total_pct,
                                          iif((SELECT min(file) < max(file) FROM shown_unlisted), '  ' || jit_color(ink, 'dim', file), ''), char(10)), '')
                     || printf('  %7s  %6.2f%%  %s', '', profile_pct, title)
              FROM shown_unlisted, terminal WHERE rank <= iif(EXISTS (SELECT 1 FROM shown), 3, coalesce(:top, 10))
    UNION ALL SELECT 0.5, 0, '    0.00%  outside any listing'
              WHERE EXISTS (SELECT 1 FROM jit_files WHERE format = 'perf-script') AND NOT EXISTS (SELECT 1 FROM shown_unlisted)
    UNION ALL SELECT rank, 0, printf('%s%s  %s:%d%s%s%s', char(10), jit_color(ink, 'bold', title), file, line,
                                     char(10) || run, char(10), jit_color(ink, 'dim', 'profile  method'))
              FROM shown, terminal
    UNION ALL SELECT rank, seq,
                     printf('%s%s%s %*s %-*s %s%s', iif(follows_gap, printf('%27s...%s', '', char(10)), ''),
                            (SELECT printf('%27s%s%s', '', jit_color(ink, 'dim', printf('%s: %.2f%% of the method', label, method_pct)), char(10))
                             FROM labels WHERE profile_id = method_id AND profile_seq = seq),
                            jit_color(iif(method_pct >= 5, ink, NULL), 'red',
                                      printf('%7s %7s %-10s', iif(profile_pct IS NULL, '', printf('%.2f', profile_pct)),
                                             iif(method_pct IS NULL, '', printf('%.2f', method_pct)),
                                             substr('##########', 1, coalesce(CAST(method_pct / 5 + 0.8 AS INTEGER), 0)))),
                            place_width, place, min(deepest, 8), substr('||||||||', 1, loop_depth), code,
                            iif(source_line IS NULL, '', '  ' || jit_color(ink, 'dim', printf('%s:%d', source_file, source_line))))
              FROM near, terminal)
SELECT line FROM output ORDER BY rank, position;
