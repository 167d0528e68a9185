-- The pairs whose hot loops got worse, worst first. A loop that has inlined a call is left out, since the work that it
-- gained ran before too.
CREATE TEMP VIEW IF NOT EXISTS loop_regressions (
  base_id, diff_id, name,
  bounds_check_delta, -- INTEGER The change in the bounds checks of its hot loops.
  call_delta, -- INTEGER In their calls.
  instruction_delta, -- INTEGER In their instructions.
  simd_bits_delta, -- INTEGER In the widest of their vector arithmetic.
  finding, -- TEXT What got worse, in words.
  allocation_delta, -- INTEGER The change in their allocations.
  harm, -- REAL What it is ranked by: the sum of each loop's growth in cost, as a share of its cost before, doubled for each loop around it.
  file, tier
) AS
WITH costs AS (
  -- In instructions. A check is a branch that may be mispredicted, and it keeps other optimisations away.
  SELECT base_id, iif(base_loop AND diff_loop, diff_loop, 0) AS loop, min(depth, 4) AS depth,
         base_instructions + 2 * base_bounds_checks + 8 * (base_calls - base_static_inits) + 20 * base_allocations
           + coalesce(base_stack_loads + base_stack_stores, 0) AS before,
         diff_instructions + 2 * diff_bounds_checks + 8 * (diff_calls - diff_static_inits) + 20 * diff_allocations
           + coalesce(diff_stack_loads + diff_stack_stores, 0) AS after,
         diff_bounds_checks - base_bounds_checks AS checks, diff_calls - diff_static_inits - base_calls + base_static_inits AS calls,
         diff_instructions - base_instructions AS instructions, diff_allocations - base_allocations AS allocations,
         diff_stack_loads + diff_stack_stores - base_stack_loads - base_stack_stores AS stack_accesses
  FROM jit_pair_loops WHERE inlined_on IS NULL OR (inlined_on = 'base' AND diff_loop NOT NULL)),
-- Loops without a partner are taken together.
by_loop AS (
  SELECT base_id, sum(checks) AS checks, sum(calls) AS calls, sum(instructions) AS instructions, sum(allocations) AS allocations,
         sum(stack_accesses) AS stack_accesses,
         (1 << max(depth) - 1) * min(1.0 * sum(after - before) / nullif(sum(before), 0), 1) AS harm
  FROM costs GROUP BY base_id, loop HAVING loop OR (sum(before) AND sum(after))),
by_pair AS (
  SELECT base_id, sum(checks) AS checks, sum(calls) AS calls, sum(instructions) AS instructions, sum(allocations) AS allocations,
         sum(stack_accesses) AS stack_accesses, sum(harm) AS harm
  FROM by_loop GROUP BY base_id),
judged AS (
  SELECT c.base_id, c.diff_id, c.name, c.file, c.tier, checks, calls, instructions, allocations, stack_accesses,
         base_loop_vector_bits AS base_bits, diff_loop_vector_bits AS diff_bits, base_cloned_loops - diff_cloned_loops AS lost_clones,
         harm + iif(diff_loop_vector_bits < base_loop_vector_bits, 1.0 * base_loop_vector_bits / max(diff_loop_vector_bits, 32), 0) AS harm
  FROM by_pair CROSS JOIN jit_pair_counts AS c ON c.base_id = by_pair.base_id
  -- Wider vectors take more code for less time.
  WHERE diff_loop_vector_bits <= base_loop_vector_bits)
SELECT base_id, diff_id, name, checks, calls, instructions, diff_bits - base_bits,
       substr(CASE WHEN diff_bits = base_bits THEN '' WHEN diff_bits THEN printf(', vectors %d -> %d bits', base_bits, diff_bits) ELSE ', no longer vectorised' END
              || iif(checks > 0, printf(', %+d bounds check%s', checks, iif(checks > 1, 's', '')), '')
              || iif(allocations > 0, printf(', %+d allocation%s', allocations, iif(allocations > 1, 's', '')), '')
              || iif(calls > 0, printf(', %+d call%s', calls, iif(calls > 1, 's', '')), '')
              || iif(stack_accesses > 0, printf(', %+d stack access%s', stack_accesses, iif(stack_accesses > 1, 'es', '')), '')
              || iif(instructions > 0, printf(', %+d instruction%s', instructions, iif(instructions > 1, 's', '')), ''), 3)
         || ' in hot loops' || iif(lost_clones > 0 AND checks > 0, ', which lost a check-free copy', ''),
       allocations, round(harm, 3), file, tier
FROM judged WHERE harm >= 0.05 OR checks > 0 OR allocations > 0 ORDER BY harm DESC, name, base_id;
