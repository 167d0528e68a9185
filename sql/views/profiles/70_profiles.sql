-- A profile is a file of perf's, or one fork of one benchmark in a JMH log. The rankings go by share of the whole
-- profile, and where that is unknown, by share of the method. They hold all events: choose one with WHERE.

-- The instructions that have samples, hottest first. A sample often lands after the instruction that took the time.
CREATE TEMP VIEW IF NOT EXISTS hot_instructions (
  profile_pct, -- REAL Its share of the event's samples in the whole profile.
  method_pct, -- REAL Its share of the event's samples in its listing.
  count, -- INTEGER Its samples, where the profile tells.
  event, name, tier, mnemonic, operands, text, category, vector_bits, address, offset, loop_depth, source_file, source_line,
  source_text, dump, file, benchmark, params, fork, method_id, block, seq
) AS
-- Reads only code that has samples.
SELECT s.profile_pct, s.method_pct, s.count, s.event, m.name, m.tier, i.mnemonic, i.operands, i.text, i.category, i.vector_bits,
       i.address, i.offset, b.loop_depth, s.source_file, s.source_line, s.source_text, m.dump, m.file, m.benchmark, m.params,
       m.fork, m.method_id, i.block, s.seq
FROM jit_methods m
CROSS JOIN jit_samples s ON s.method_id = m.method_id
CROSS JOIN jit_instructions i ON i.method_id = s.method_id AND i.seq = s.seq
CROSS JOIN jit_blocks b ON b.method_id = i.method_id AND b.block = i.block
ORDER BY s.profile_pct DESC, s.method_pct DESC, m.method_id, s.seq, s.event;

-- The listings that have samples, hottest first.
CREATE TEMP VIEW IF NOT EXISTS hot_methods (
  profile_pct, count, event, name, tier, dump, file, benchmark, params, fork, region, method_id
) AS
SELECT round(sum(s.profile_pct), 6), sum(s.count), s.event, m.name, m.tier, m.dump, m.file, m.benchmark, m.params, m.fork,
       m.region, m.method_id
FROM jit_methods m CROSS JOIN jit_samples s ON s.method_id = m.method_id
GROUP BY m.method_id, s.event ORDER BY 1 DESC, m.method_id, s.event;

-- The basic blocks that have samples, hottest first.
CREATE TEMP VIEW IF NOT EXISTS hot_blocks (
  profile_pct, method_pct, count, event, name, tier, block, offset, instruction_count, loop_depth, loop_header, dump, file,
  benchmark, params, fork, method_id
) AS
-- Reads only code that has samples.
SELECT round(sum(h.profile_pct), 6), round(sum(h.method_pct), 6), sum(h.count), h.event, h.name, h.tier, h.block, b.offset,
       b.instruction_count, b.loop_depth, b.loop_header, h.dump, h.file, h.benchmark, h.params, h.fork, h.method_id
FROM hot_instructions h CROSS JOIN jit_blocks b ON b.method_id = h.method_id AND b.block = h.block
GROUP BY h.method_id, h.block, h.event ORDER BY 1 DESC, 2 DESC, h.method_id, h.block, h.event;

-- The loops that have samples, hottest first. A loop's figures include those of the loops inside it.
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
-- Reads only code that has samples.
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

-- Each profile's time by category of instruction. Where shares of the whole profile are unknown, each listing's.
CREATE TEMP VIEW IF NOT EXISTS hot_categories (
  profile_pct,
  method_pct, -- REAL Its share of the listing's samples, where all of them are in one listing.
  count, event, category, dump, file, benchmark, params, fork,
  method_id -- INTEGER That listing.
) AS
SELECT round(sum(profile_pct), 6), iif(min(method_id) = max(method_id), round(sum(method_pct), 6), NULL), sum(count), event, category,
       dump, file, benchmark, params, fork, iif(min(method_id) = max(method_id), method_id, NULL)
FROM hot_instructions
GROUP BY dump, file, benchmark, params, fork, event, category, iif(profile_pct IS NULL, method_id, NULL)
ORDER BY 1 DESC, 2 DESC, min(method_id), category, event;

-- Each listing's time by line of source, hottest first. Samples whose line is not printed make one row, with NULLs.
CREATE TEMP VIEW IF NOT EXISTS hot_source_lines (
  profile_pct, method_pct, count, event, source_file, source_line, source_text, name, tier, dump, file, benchmark, params, fork,
  method_id
) AS
SELECT round(sum(profile_pct), 6), round(sum(method_pct), 6), sum(count), event, source_file, source_line, max(source_text), name,
       tier, dump, file, benchmark, params, fork, method_id
FROM hot_instructions
GROUP BY method_id, event, source_file, source_line, iif(source_line IS NULL, source_text, NULL)
ORDER BY 1 DESC, 2 DESC, method_id, source_file, source_line, event;

-- The events of each dump. The first is the one that is most likely to measure time.
CREATE TEMP VIEW IF NOT EXISTS profile_events (
  dump, event,
  listings, -- INTEGER The listings that have samples of it.
  rank -- INTEGER Its place in its dump, from 1.
) AS
SELECT dump, event, count(DISTINCT method_id),
       row_number() OVER (PARTITION BY dump ORDER BY (event LIKE '%cycles%' OR event LIKE '%clock%') AND event NOT LIKE '%stall%' DESC,
                                                     count(*) DESC, event)
FROM jit_samples GROUP BY dump, event;

-- The instructions of each pair of profiled listings, aligned with `registers` ignored, and their shares before and
-- after. A share is 0 on an instruction without samples, and NULL where that side lacks the instruction or the event.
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
-- Reads only code that has samples.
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
-- Reads only code that has samples.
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
