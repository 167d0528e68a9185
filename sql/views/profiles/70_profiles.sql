-- A profile is a file of perf's, or one fork of one benchmark in a JMH log. The rankings go by share of the whole
-- profile, and where that is unknown, by share of the method. They hold all events: choose one with WHERE.

-- The instructions that have samples, hottest first. A sample often lands after the instruction that took the time.
-- @needs sampled code
CREATE TEMP VIEW IF NOT EXISTS hot_instructions (
  profile_pct, -- REAL Its share of the event's samples in the whole profile.
  method_pct, -- REAL Its share of the event's samples in its listing.
  count, -- INTEGER Its samples, where the profile tells.
  event, name, tier, mnemonic, operands, text, category, vector_bits, address, offset, loop_depth, source_file, source_line,
  source_text, dump, file, benchmark, params, fork, method_id, block, seq
) AS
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
-- @needs sampled code
CREATE TEMP VIEW IF NOT EXISTS hot_blocks (
  profile_pct, method_pct, count, event, name, tier, block, offset, instruction_count, loop_depth, loop_header, dump, file,
  benchmark, params, fork, method_id
) AS
SELECT round(sum(h.profile_pct), 6), round(sum(h.method_pct), 6), sum(h.count), h.event, h.name, h.tier, h.block, b.offset,
       b.instruction_count, b.loop_depth, b.loop_header, h.dump, h.file, h.benchmark, h.params, h.fork, h.method_id
FROM hot_instructions h CROSS JOIN jit_blocks b ON b.method_id = h.method_id AND b.block = h.block
GROUP BY h.method_id, h.block, h.event ORDER BY 1 DESC, 2 DESC, h.method_id, h.block, h.event;

-- Each profile's time by category of instruction. Where shares of the whole profile are unknown, each listing's.
CREATE TEMP VIEW IF NOT EXISTS hot_categories (
  profile_pct,
  method_pct, -- REAL Its share of the listing's samples, where all of them are in one listing.
  count, event, category, dump, file, benchmark, params, fork,
  method_id -- INTEGER That listing.
) AS
SELECT round(sum(profile_pct), 6), iif(min(method_id) = max(method_id), round(sum(method_pct), 6), NULL), sum(count), event, category,
       dump, file, benchmark, params, fork,
       -- Without a type, SQLite would not index the column for a join.
       CAST(iif(min(method_id) = max(method_id), method_id, NULL) AS INTEGER)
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
FROM (SELECT dump, event, method_id FROM jit_samples UNION ALL SELECT dump, event, NULL FROM jit_unlisted_samples)
GROUP BY dump, event;
