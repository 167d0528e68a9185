-- The code of each method of one dump whose name matches. Run it after jit_open('base', ...).
-- Parameters: :pattern, :top and :color.
DROP TABLE IF EXISTS temp.show_matching;
CREATE TEMP TABLE show_matching AS
SELECT row_number() OVER (ORDER BY name, method_id) AS rank, method_id, file, line, size, perf_score, extent,
       coalesce(jit_title(name, tier), '(no name)') || coalesce(', OSR at ' || osr_entry, '') AS title
FROM jit_methods
WHERE dump = 'base' AND NOT is_superseded AND coalesce(jit_title(name, tier), '') LIKE jit_like(coalesce(:pattern, '')) ESCAPE '\';

SELECT printf('no method''s name matches ''%s''', :pattern) AS error WHERE NOT EXISTS (SELECT 1 FROM show_matching);

SELECT group_concat(jit_color(iif(:color, char(27), NULL), 'yellow', 'Caveat: ' || message), char(10)) || char(10)
FROM caveats HAVING count(*);

WITH
  terminal AS (SELECT iif(:color, char(27), NULL) AS ink),
  shown AS MATERIALIZED (SELECT * FROM show_matching WHERE rank <= coalesce(:top, 20)),
  code AS MATERIALIZED (
    SELECT rank, seq, block, target_block, rtrim(replace(text, char(9), ' ')) AS text FROM shown CROSS JOIN jit_instructions USING (method_id)),
  -- A block without a label of its own gets one if it is jumped to.
  heads AS MATERIALIZED (
    SELECT rank, block, label, loop_depth, loop_header FROM shown CROSS JOIN jit_blocks USING (method_id)
    WHERE label IS NOT NULL OR (rank, block) IN (SELECT rank, target_block FROM code)),
  notes AS MATERIALIZED (
    SELECT rank, seq, max(is_hot) AS is_hot, group_concat(kind || iif(is_hot, ' in a hot loop', ''), ', ') AS note
    FROM shown CROSS JOIN jit_sites USING (method_id) GROUP BY rank, seq),
  output (rank, block, seq, line) AS (
    SELECT rank, -2, 0, printf('%s%s  %s%s%s  %s%s%s', iif(rank > 1, char(10), ''), jit_color(ink, 'bold', title), file, ':' || line, char(10),
                               jit_bytes(size), iif(perf_score IS NULL, '', printf('  PerfScore %.2f', perf_score)),
                               iif(extent = 'whole', '', '  ' || extent))
    FROM shown, terminal
    UNION ALL SELECT rank, -1, p.line, jit_color(ink, 'yellow', printf('  %s%s', 'line ' || p.line || ': ', message))
              FROM shown CROSS JOIN jit_problems AS p USING (method_id), terminal
    UNION ALL SELECT rank, 0, 0, '  It shows no instruction that could be read.' FROM shown WHERE rank NOT IN (SELECT rank FROM code)
    UNION ALL SELECT rank, block, 0, jit_color(ink, 'cyan', coalesce(label, 'block ' || block) || ':')
                     || CASE WHEN loop_depth THEN jit_color(ink, 'dim', printf('  <- %s a loop%s', iif(loop_header = block, 'starts', 'in'),
                                                                                iif(loop_depth > 1, printf(', %d deep', loop_depth), ''))) ELSE '' END
              FROM heads, terminal
    UNION ALL SELECT c.rank, c.block, c.seq, '       ' || text || iif(target.block IS NULL OR target.label IS NOT NULL, '', '  (block ' || target.block || ')')
                     || iif(note IS NULL, '', jit_color(ink, iif(is_hot, 'red', 'dim'), '  <- ' || note))
              FROM code AS c LEFT JOIN notes USING (rank, seq) LEFT JOIN heads AS target ON target.rank = c.rank AND target.block = c.target_block, terminal
    UNION ALL SELECT 1e18, 0, 0, printf('%sAlso matching: %,d more (raise --top).', iif(:top IS 0, '', char(10)), count(*))
              FROM show_matching WHERE rank > coalesce(:top, 20) HAVING count(*))
SELECT line FROM output ORDER BY rank, block, seq;
