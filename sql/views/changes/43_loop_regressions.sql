-- The pairs whose hot loops got worse, worst first. A loop that has inlined a call is left out, since the work that it
-- gained ran before too.
CREATE TEMP VIEW IF NOT EXISTS loop_regressions (
  base_id, diff_id, name,
  bounds_check_delta, -- INTEGER The change in the bounds checks of its hot loops.
  call_delta, -- INTEGER In their calls.
  instruction_delta, -- INTEGER In their instructions.
  simd_bits_delta, -- INTEGER In the widest of their vector arithmetic or, if that stays, in that of a loop that got narrower.
  finding, -- TEXT What got worse, in words.
  allocation_delta, -- INTEGER The change in their allocations.
  harm, -- REAL What it is ranked by: about the share by which its loops' cost grew. A check counts 2 more instructions, a call of another method 10 and an allocation 20, doubled for each of two loops around.
  file, tier
) AS
WITH changes AS (
  SELECT base_id, iif(base_loop AND diff_loop, diff_loop, 0) AS loop, min(depth, 3) AS depth,
         -- What a call did is unknown, so code that has taken its place may well be no worse.
         iif(replaces_call, 0.25, 1.0) AS certainty,
         -- More calls of the same methods are mostly copies on other paths.
         iif(has_new_callee, 10, 2) AS call_cost,
         base_instructions + 2 * base_bounds_checks + 10 * (base_calls - base_static_inits) + 20 * base_allocations
           + coalesce(base_stack_loads + base_stack_stores, 0) AS cost,
         diff_instructions - base_instructions AS instructions, diff_bounds_checks - base_bounds_checks AS checks,
         diff_calls - diff_static_inits - base_calls + base_static_inits AS calls, diff_allocations - base_allocations AS allocations,
         coalesce(diff_stack_loads + diff_stack_stores - base_stack_loads - base_stack_stores, 0) AS stack_accesses,
         -- A loop is a vector loop if an eighth of it is vector arithmetic. Scalar work counts as 32 bits wide.
         min(8.0 * base_simd_instructions / base_instructions, 1) * base_simd_bits / max(diff_simd_bits, 32) AS narrowing,
         diff_simd_bits - base_simd_bits AS bits, diff_loop NOT NULL AS remains
  FROM jit_pair_loops WHERE inlined_on IS NULL OR (inlined_on = 'base' AND diff_loop NOT NULL)),
-- Loops without a partner are taken together. If all of them are new, none got worse.
by_loop AS (
  SELECT base_id, sum(cost) AS cost, (1 << max(depth) - 1) * min(certainty) / max(sum(cost), 8) AS weight, min(certainty) AS certainty,
         sum(instructions) AS instructions, sum(checks) AS checks, sum(calls) AS calls, sum(allocations) AS allocations,
         sum(stack_accesses) AS stack_accesses, max(call_cost) AS call_cost,
         sum(bits) AS bits, iif(sum(bits) < 0, max(narrowing), 0) AS narrowing, max(remains) AS remains
  FROM changes GROUP BY base_id, loop HAVING sum(cost)),
-- Work often just moves from one loop to the next, so only a kind of which there is more in all does harm.
by_pair AS (
  SELECT base_id, sum(instructions) AS instructions, sum(checks) AS checks, sum(calls) AS calls, sum(allocations) AS allocations,
         sum(stack_accesses) AS stack_accesses, min(sum(certainty * (instructions + stack_accesses)) / sum(cost), 1) AS growth,
         (sum(checks) > 0) * sum(2 * checks * weight) + (sum(calls) > 0) * sum(call_cost * calls * weight)
           + (sum(allocations) > 0) * sum(20 * allocations * weight) AS new_work,
         iif(sum(bits) < 0, min(bits * remains), 0) AS worst_bits, max(narrowing) AS narrowing
  FROM by_loop GROUP BY base_id),
widths AS (
  SELECT p.*, c.diff_id, c.name, c.file, c.tier, base_cloned_loops - diff_cloned_loops AS lost_clones,
         diff_vector_loops < base_vector_loops AS lost_vector_loop,
         coalesce(nullif(diff_loop_vector_bits - base_loop_vector_bits, 0), worst_bits) AS bits
  FROM by_pair AS p CROSS JOIN jit_pair_counts AS c ON c.base_id = p.base_id),
-- Wider vectors take more code for less time, and narrower ones less code for more.
judged AS (SELECT *, new_work + CASE sign(bits) WHEN 0 THEN growth WHEN -1 THEN narrowing ELSE 0 END AS harm FROM widths)
SELECT base_id, diff_id, name, checks, calls, instructions, bits,
       substr(CASE WHEN bits >= 0 THEN '' WHEN lost_vector_loop THEN ', lost vectorisation' ELSE printf(', vectors %d bits narrower', -bits) END
              || iif(checks > 0, printf(', %+d bounds check%s', checks, iif(checks > 1, 's', '')), '')
              || iif(allocations > 0, printf(', %+d allocation%s', allocations, iif(allocations > 1, 's', '')), '')
              || iif(calls > 0, printf(', %+d call%s', calls, iif(calls > 1, 's', '')), '')
              || iif(stack_accesses > 0, printf(', %+d stack access%s', stack_accesses, iif(stack_accesses > 1, 'es', '')), '')
              || iif(instructions > 0, printf(', %+d instruction%s', instructions, iif(instructions > 1, 's', '')), ''), 3)
         || ' in hot loops' || iif(lost_clones > 0 AND checks > 0, ', which lost a check-free copy', ''),
       allocations, round(harm, 3), file, tier
FROM judged
-- One instruction more is as often a copy that costs nothing.
WHERE checks > 0 OR allocations > 0 OR (harm >= 0.1 AND (bits < 0 OR calls > 0 OR stack_accesses > 0 OR instructions > 1))
ORDER BY harm DESC, name, base_id;
