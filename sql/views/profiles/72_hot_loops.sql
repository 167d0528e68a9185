-- The loops that have samples, hottest first. A loop's figures include those of the loops inside it.
-- @needs sampled code
CREATE TEMP VIEW IF NOT EXISTS hot_loops (
  profile_pct, method_pct, count,
  own_method_pct, -- REAL `method_pct` without the loops inside it.
  event, name, tier,
  loop_header, -- INTEGER The block that heads it: its `loop` in `loops`.
  offset, -- INTEGER That block's offset.
  loop_depth, -- INTEGER 1 for an outermost loop.
  vector_bits, -- INTEGER The widest of its vector arithmetic, whether or not a sample fell on it; NULL for none.
  dump, file, benchmark, params, fork, method_id
) AS
WITH RECURSIVE shares (method_id, loop, is_own, event, profile_pct, method_pct, count) AS (
  SELECT s.method_id, i.loop, 1, s.event, sum(s.profile_pct), sum(s.method_pct), sum(s.count)
  FROM jit_samples s CROSS JOIN jit_instructions i ON i.method_id = s.method_id AND i.seq = s.seq
  WHERE i.loop NOT NULL GROUP BY s.method_id, i.loop, s.event
  UNION ALL
  SELECT s.method_id, b.outer_loop, 0, s.event, s.profile_pct, s.method_pct, s.count
  FROM shares s CROSS JOIN jit_blocks b ON b.method_id = s.method_id AND b.block = s.loop WHERE b.outer_loop NOT NULL)
SELECT round(sum(s.profile_pct), 6), round(sum(s.method_pct), 6), sum(s.count), round(sum(s.method_pct * s.is_own), 6), s.event,
       m.name, m.tier, s.loop, b.offset, l.depth, nullif(l.simd_bits, 0), m.dump, m.file, m.benchmark, m.params, m.fork, s.method_id
FROM shares s
CROSS JOIN jit_methods m ON m.method_id = s.method_id
CROSS JOIN jit_blocks b ON b.method_id = s.method_id AND b.block = s.loop
CROSS JOIN jit_loops l ON l.method_id = s.method_id AND l.loop = s.loop
GROUP BY s.method_id, s.loop, s.event ORDER BY 1 DESC, 2 DESC, s.method_id, l.depth, s.loop, s.event;
