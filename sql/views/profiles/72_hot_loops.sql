-- The loops that have samples, hottest first. A loop's figures include those of the loops inside it.
-- @needs sampled code
CREATE TEMP VIEW IF NOT EXISTS hot_loops (
  profile_pct, method_pct, count,
  own_method_pct, -- REAL `method_pct` without the loops inside it.
  event, name, tier,
  loop_header, -- INTEGER The block that heads it.
  offset, -- INTEGER That block's offset.
  loop_depth, -- INTEGER 1 for an outermost loop.
  vector_bits, -- INTEGER The widest vector among its instructions that have samples.
  dump, file, benchmark, params, fork, method_id
) AS
WITH RECURSIVE shares (method_id, header, is_own, event, profile_pct, method_pct, count, vector_bits) AS (
  SELECT h.method_id, b.loop_header, 1, h.event, sum(h.profile_pct), sum(h.method_pct), sum(h.count), max(h.vector_bits)
  FROM hot_instructions h CROSS JOIN jit_blocks b ON b.method_id = h.method_id AND b.block = h.block
  WHERE b.loop_depth > 0 GROUP BY h.method_id, b.loop_header, h.event
  UNION ALL
  SELECT s.method_id, b.outer_loop, 0, s.event, s.profile_pct, s.method_pct, s.count, s.vector_bits
  FROM shares s CROSS JOIN jit_blocks b ON b.method_id = s.method_id AND b.block = s.header WHERE b.outer_loop IS NOT NULL)
SELECT round(sum(s.profile_pct), 6), round(sum(s.method_pct), 6), sum(s.count), round(sum(s.method_pct * s.is_own), 6), s.event,
       m.name, m.tier, s.header, b.offset, b.loop_depth, max(s.vector_bits), m.dump, m.file, m.benchmark, m.params, m.fork, s.method_id
FROM shares s
CROSS JOIN jit_methods m ON m.method_id = s.method_id
CROSS JOIN jit_blocks b ON b.method_id = s.method_id AND b.block = s.header
GROUP BY s.method_id, s.header, s.event ORDER BY 1 DESC, 2 DESC, s.method_id, b.loop_depth, s.header, s.event;
