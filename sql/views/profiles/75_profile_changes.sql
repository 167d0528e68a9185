-- The instructions of each pair of profiled listings, aligned with `registers` ignored, and their shares before and
-- after. A share is 0 on an instruction without samples, and NULL where that side lacks the instruction or the event.
-- @needs sampled code
CREATE TEMP VIEW IF NOT EXISTS profile_diff (
  name, tier, event, op,
  base_text, -- TEXT The base side's instruction.
  diff_text, -- TEXT The diff side's.
  base_method_pct, -- REAL Its share of the base listing's samples.
  diff_method_pct, -- REAL Its share of the diff listing's.
  method_pct_delta, -- REAL The change, in points. An instruction that is added or removed counts as 0 on the other side.
  base_profile_pct, -- REAL Its share of the base side's whole profile.
  diff_profile_pct, -- REAL Its share of the diff side's.
  base_seq, diff_seq, position, file, benchmark, params, base_id, diff_id
) AS
WITH
  sampled AS MATERIALIZED (SELECT method_id, event, 0 * profile_pct AS no_share FROM hot_methods),
  pairs AS MATERIALIZED (
    SELECT d.*, b.method_id IS NOT NULL AS base_has_event, a.method_id IS NOT NULL AS diff_has_event,
           b.no_share AS base_no_share, a.no_share AS diff_no_share
    FROM (SELECT DISTINCT d.name, d.tier, d.file, d.benchmark, d.params, d.base_id, d.diff_id, s.event
          FROM jit_diff d CROSS JOIN sampled s ON s.method_id IN (d.base_id, d.diff_id)
          WHERE d.base_id IS NOT NULL AND d.diff_id IS NOT NULL) d
    LEFT JOIN sampled b ON b.method_id = d.base_id AND b.event IS d.event
    LEFT JOIN sampled a ON a.method_id = d.diff_id AND a.event IS d.event)
SELECT name, tier, p.event, op,
       (SELECT text FROM jit_instructions WHERE method_id = base_id AND seq = base_seq),
       (SELECT text FROM jit_instructions WHERE method_id = diff_id AND seq = diff_seq),
       iif(base_has_event AND base_seq, coalesce(b.method_pct, 0.0), NULL), iif(diff_has_event AND diff_seq, coalesce(a.method_pct, 0.0), NULL),
       iif(base_has_event AND diff_has_event, round(coalesce(a.method_pct, 0) - coalesce(b.method_pct, 0), 6), NULL),
       iif(base_seq, coalesce(b.profile_pct, base_no_share), NULL), iif(diff_seq, coalesce(a.profile_pct, diff_no_share), NULL),
       base_seq, diff_seq, position, file, benchmark, params, base_id, diff_id
FROM pairs p CROSS JOIN jit_diff_lines(p.base_id, p.diff_id, 'registers') l
LEFT JOIN jit_samples b ON b.method_id = base_id AND b.seq = base_seq AND b.event IS p.event
LEFT JOIN jit_samples a ON a.method_id = diff_id AND a.seq = diff_seq AND a.event IS p.event
WHERE base_seq IS NOT NULL OR diff_seq IS NOT NULL
ORDER BY base_id, p.event, position;

-- The blocks that changed, in the pairs that have a profile on either side, hottest first. Where several profiles are
-- attached to one listing, a block has the largest of their shares.
-- @needs sampled code
CREATE TEMP VIEW IF NOT EXISTS hot_changes (
  profile_pct, -- REAL The larger of the block's shares of the whole profile, before and after.
  method_pct, -- REAL The larger of its shares of the method.
  event, name, tier,
  status, -- TEXT The block is `changed`, `added` or `removed`.
  base_label, diff_label,
  size_delta, -- INTEGER The block's change in bytes.
  instruction_count_delta, -- INTEGER Its change in instructions.
  loop_depth, base_profile_pct, diff_profile_pct, base_method_pct, diff_method_pct, base_block, diff_block, file, base_id, diff_id
) AS
WITH
  -- A profile that is attached speaks through its RyuJIT listing, so that no change is listed twice.
  heat AS MATERIALIZED (
    SELECT method_id, block, event, max(profile_pct) AS profile_pct, max(method_pct) AS method_pct
    FROM jit_profiled_blocks GROUP BY method_id, block, event
    UNION ALL SELECT method_id, block, event, profile_pct, method_pct FROM hot_blocks
              WHERE method_id NOT IN (SELECT profile_id FROM jit_profiled_blocks)),
  sampled AS MATERIALIZED (SELECT method_id, event, 0 * max(profile_pct) AS no_share FROM heat GROUP BY method_id, event),
  pairs AS MATERIALIZED (
    SELECT DISTINCT d.name, d.tier, d.file, d.base_id, d.diff_id, s.event
    FROM jit_diff d CROSS JOIN sampled s ON s.method_id IN (d.base_id, d.diff_id) WHERE d.status = 'changed'),
  changes AS (
    SELECT p.*, c.status, c.base_label, c.diff_label, c.size_delta, c.instruction_count_delta, c.loop_depth, c.base_block, c.diff_block,
           coalesce(b.profile_pct, sb.no_share) AS base_profile_pct, coalesce(a.profile_pct, sa.no_share) AS diff_profile_pct,
           coalesce(b.method_pct, 0.0 * sb.method_id) AS base_method_pct, coalesce(a.method_pct, 0.0 * sa.method_id) AS diff_method_pct
    FROM pairs p CROSS JOIN jit_diff_blocks(p.base_id, p.diff_id) c
    LEFT JOIN sampled sb ON sb.method_id = p.base_id AND sb.event IS p.event AND c.base_block IS NOT NULL
    LEFT JOIN sampled sa ON sa.method_id = p.diff_id AND sa.event IS p.event AND c.diff_block IS NOT NULL
    LEFT JOIN heat b ON b.method_id = p.base_id AND b.block = c.base_block AND b.event IS p.event
    LEFT JOIN heat a ON a.method_id = p.diff_id AND a.block = c.diff_block AND a.event IS p.event
    WHERE c.status <> 'same')
SELECT coalesce(max(base_profile_pct, diff_profile_pct), base_profile_pct, diff_profile_pct),
       coalesce(max(base_method_pct, diff_method_pct), base_method_pct, diff_method_pct),
       event, name, tier, status, base_label, diff_label, size_delta, instruction_count_delta, loop_depth, base_profile_pct,
       diff_profile_pct, base_method_pct, diff_method_pct, base_block, diff_block, file, base_id, diff_id
FROM changes ORDER BY 1 DESC, 2 DESC, name, diff_id, diff_block, base_block, event;
