-- A listing's control flow as Graphviz text. Choose the listing by `method_id` or `name`.
-- @needs all code
CREATE TEMP VIEW IF NOT EXISTS graphs (
  dump,
  method_id,
  name,
  tier,
  shaded_by, -- TEXT `samples` (of the listing's first event), else `weight`, else `loop depth`.
  dot        -- TEXT The graph; NULL if the listing has no blocks.
) AS
-- Through json_each each choice is made once for a listing, not wherever it is used.
WITH listings AS (
  SELECT m.dump, m.method_id, m.name, m.tier, choice.value ->> 0 AS event, choice.value ->> 1 AS shaded_by
  FROM jit_methods m CROSS JOIN json_each(json_array(json(coalesce(
    (SELECT json_array(s.event, 'samples') FROM jit_samples s WHERE s.method_id = m.method_id),
    (SELECT json_array(p.event, 'samples') FROM jit_profiled_blocks p WHERE p.method_id = m.method_id),
    (SELECT json_array(NULL, 'weight') FROM jit_blocks b WHERE b.method_id = m.method_id AND b.weight IS NOT NULL),
    json_array(NULL, 'loop depth'))))) choice
)
SELECT l.dump, l.method_id, l.name, l.tier, l.shaded_by, (
  -- Labels are written with char(1) for a line end, which becomes \l once the rest is escaped.
  WITH shares AS MATERIALIZED (
    SELECT i.block, sum(s.method_pct) AS pct
    FROM jit_samples s CROSS JOIN jit_instructions i ON i.method_id = s.method_id AND i.seq = s.seq
    WHERE s.method_id = l.method_id AND s.event IS l.event
    GROUP BY i.block
    UNION ALL
    -- Of several profiles, the first.
    SELECT block, method_pct FROM (SELECT p.block, p.method_pct, min(p.profile_id) FROM jit_profiled_blocks p
                                   WHERE p.method_id = l.method_id AND p.event IS l.event GROUP BY p.block)
  ), nodes AS MATERIALIZED (
    SELECT b.block, b.label, b.weight, b.loop_depth, b.instruction_count, s.pct,
           -- Graphviz cannot lay out a node of thousands of lines.
           (SELECT group_concat(line, '')
            FROM (SELECT rtrim(printf('%-8s %s', i.mnemonic,
                           -- A disassembler repeats the method's name in each branch.
                           iif(i.target_block AND instr(i.operands, ' <'),
                               printf('%s<block %d>', substr(i.operands, 1, instr(i.operands, ' <')), i.target_block), i.operands))) || char(1) AS line
                  FROM jit_instructions i WHERE i.method_id = b.method_id AND i.block = b.block ORDER BY i.seq LIMIT 60)) AS code
    FROM jit_blocks b LEFT JOIN shares s ON s.block = b.block WHERE b.method_id = l.method_id
  ), statements (part, block, head, label, tail) AS MATERIALIZED (
    SELECT 1, 0, '  graph [labelloc=t, fontname="monospace", label="',
           l.name || coalesce(' (' || l.tier || ')', '') || char(1)
           || 'shaded by ' || l.shaded_by || coalesce(' of ' || l.event, '') || char(1), '"];'
    UNION ALL
    SELECT 2, block, printf('  b%d [fillcolor=%d, label="', block,
             1 + CASE WHEN l.shaded_by = 'samples' THEN coalesce((pct > 0) + (pct >= 1) + (pct >= 5) + (pct >= 20) + (pct >= 50), 0)
                      WHEN l.shaded_by = 'weight' THEN coalesce((weight > 0) + (weight >= 1) + (weight >= 2) + (weight >= 8) + (weight >= 32), 0)
                      ELSE coalesce((loop_depth > 0) + min(loop_depth, 4), 0) END),
           coalesce(label, 'block ' || block) || iif(weight IS NULL, '', printf('  weight %.10g', weight))
           || iif(pct > 0, printf('  %.2f%%', pct), '') || char(1) || coalesce(code, '')
           || iif(instruction_count > 60, printf('... and %d more', instruction_count - 60) || char(1), ''), '"];'
    FROM nodes
    UNION ALL
    SELECT 3, e.from_block, printf('  b%d -> b%d [style=%s%s];', e.from_block, e.to_block,
             CASE e.kind WHEN 'fall' THEN 'solid, weight=4' WHEN 'branch' THEN 'dashed' WHEN 'switch' THEN 'dotted' ELSE 'solid' END,
             iif(e.is_back, ', color="#1a5fc8", penwidth=2', '')), '', ''
    FROM jit_edges e WHERE e.method_id = l.method_id
    ORDER BY 1, 2, 3
  )
  SELECT 'digraph method {' || char(10)
         || '  node [shape=box, style=filled, colorscheme=oranges9, fontname="monospace", fontsize=10];' || char(10)
         || group_concat(head || replace(replace(replace(replace(label, '\', '\\'), '"', '\"'), '&', '&amp;'), char(1), '\l') || tail, char(10))
         || char(10) || '}'
  FROM statements
  HAVING max(part) > 1
)
FROM listings l;
