-- The pairs that a report leaves out as `noise`, which it works out once. Each report fills it anew.
-- @private
CREATE TEMP TABLE IF NOT EXISTS noisy_pairs AS SELECT * FROM (WITH empty (
  diff_id, size_delta,
  reason -- TEXT As in `noise`.
) AS (VALUES (CAST(NULL AS INTEGER), CAST(NULL AS INTEGER), CAST(NULL AS TEXT)))
SELECT * FROM empty LIMIT 0);

-- The edits that recur outside `noisy_pairs`, commonest first, as `explain` and `comment` list them.
-- @private
CREATE TEMP VIEW IF NOT EXISTS common_edits (
  signature, methods, hunks,
  example_id -- INTEGER The `diff_id` of the first pair that has it.
) AS
-- A signature in brackets stands for a whole class of edits, which no one example shows.
SELECT signature, count(DISTINCT diff_id) AS methods, count(*) AS hunks, min(diff_id)
FROM jit_edits WHERE signature NOT GLOB '(*' AND diff_id NOT IN (SELECT diff_id FROM noisy_pairs)
GROUP BY signature ORDER BY methods DESC, hunks DESC, signature;

-- The same for the calls added and removed.
-- @private
CREATE TEMP VIEW IF NOT EXISTS common_calls (
  callee, calls_added, calls_removed, methods
) AS
SELECT callee, sum(max(delta, 0)), sum(max(-delta, 0)), count(*)
FROM call_deltas WHERE diff_id NOT IN (SELECT diff_id FROM noisy_pairs)
GROUP BY callee ORDER BY sum(abs(delta)) DESC, callee;
