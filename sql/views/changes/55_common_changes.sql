-- The edits that recur, commonest first, as `explain` and `comment` list them. Each is counted twice: choose `keeps_noise`.
-- @private
CREATE TEMP VIEW IF NOT EXISTS common_edits (
  keeps_noise, -- INTEGER 1 if the row counts all pairs, 0 if it leaves out those in `noise`.
  signature, methods, hunks,
  example_id -- INTEGER The `diff_id` of the first pair that has it.
) AS
-- A signature in brackets stands for a whole class of edits, which no one example shows.
SELECT column1, signature, count(DISTINCT diff_id) AS methods, count(*) AS hunks, min(diff_id)
FROM (VALUES (0), (1)) CROSS JOIN jit_edits
WHERE signature NOT GLOB '(*' AND (column1 OR diff_id NOT IN (SELECT diff_id FROM noise))
GROUP BY signature, column1 ORDER BY methods DESC, hunks DESC, signature, column1;

-- The same for the calls added and removed.
-- @private
CREATE TEMP VIEW IF NOT EXISTS common_calls (
  keeps_noise, callee, calls_added, calls_removed, methods
) AS
SELECT column1, callee, sum(max(delta, 0)), sum(max(-delta, 0)), count(*)
FROM (VALUES (0), (1)) CROSS JOIN call_deltas
WHERE column1 OR diff_id NOT IN (SELECT diff_id FROM noise)
GROUP BY callee, column1 ORDER BY sum(abs(delta)) DESC, callee, column1;
