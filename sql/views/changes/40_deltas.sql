-- These views count within one pair at a time, and pass the counts out through JSON, because SQLite has no lateral
-- join. A condition on the pair, such as its name, then limits what is read.

-- For each changed pair, the callees that it calls more or less often. This is how inlining and devirtualisation show.
CREATE TEMP VIEW IF NOT EXISTS call_deltas (
  base_id, diff_id, file, name, tier,
  callee, -- TEXT The method called; NULL for the calls whose target the listing does not name.
  base_count, -- INTEGER How many the base side has.
  diff_count, -- INTEGER How many the diff side has.
  delta -- INTEGER Their difference.
) AS
-- Reads only code that differs.
SELECT d.base_id, d.diff_id, d.file, d.name, d.tier, c.value ->> 0, c.value ->> 1, c.value ->> 2, (c.value ->> 2) - (c.value ->> 1)
FROM jit_diff d, json_each((
  SELECT json_group_array(json_array(callee, base_count, diff_count))
  FROM (SELECT max(callee) AS callee, sum(method_id = d.base_id) AS base_count, sum(method_id = d.diff_id) AS diff_count
        FROM (SELECT method_id, callee, iif(d.respelled, callee_key, callee) AS same_callee FROM jit_instructions
              WHERE method_id IN (d.base_id, d.diff_id) AND category IN ('call', 'jump') AND target_block IS NULL
                AND (category = 'call' OR callee IS NOT NULL))
        GROUP BY same_callee HAVING base_count <> diff_count))) c
WHERE d.status = 'changed';

-- The calls added and removed, by callee, over all pairs.
CREATE TEMP VIEW IF NOT EXISTS calls_changed (
  callee,
  calls_added, -- INTEGER Calls gained, in the pairs that gained some.
  calls_removed, -- INTEGER Calls lost, in the pairs that lost some.
  delta, methods
) AS
SELECT callee, sum(max(delta, 0)), sum(max(-delta, 0)), sum(delta), count(*)
FROM call_deltas GROUP BY callee ORDER BY sum(abs(delta)) DESC, callee;

-- For each mnemonic, how its count changed over all changed pairs.
CREATE TEMP VIEW IF NOT EXISTS mnemonic_deltas (
  mnemonic,
  added, -- INTEGER Instructions gained, in the pairs that gained some.
  removed, -- INTEGER Instructions lost, in the pairs that lost some.
  delta, methods
) AS
SELECT m.key, sum(max(m.value, 0)), sum(max(-m.value, 0)), sum(m.value), count(*)
FROM jit_diff d, json_each((
  SELECT json_group_object(mnemonic, delta)
  FROM (SELECT mnemonic, sum(iif(op = '+', 1, -1)) AS delta FROM changed_instructions WHERE base_id = d.base_id
        GROUP BY mnemonic HAVING delta <> 0))) m
WHERE d.status = 'changed'
GROUP BY m.key ORDER BY abs(sum(m.value)) DESC, m.key;

-- What the runtime's helpers do.
CREATE TEMP VIEW IF NOT EXISTS helper_kinds (
  kind, -- TEXT `allocation`, `write barrier` or `static-init check`.
  pattern -- TEXT A GLOB pattern for the callee.
) AS
VALUES ('allocation', 'CORINFO_HELP_NEW*'), ('allocation', 'CORINFO_HELP_BOX*'), ('allocation', 'CORINFO_HELP_READYTORUN_NEW*'),
       ('write barrier', 'CORINFO_HELP_*ASSIGN_*REF*'), ('write barrier', 'CORINFO_HELP_BULK_WRITEBARRIER'),
       ('static-init check', 'CORINFO_HELP_*STATIC_BASE'), ('static-init check', 'CORINFO_HELP_*STATIC_BASE_DYNAMICCLASS'),
       ('static-init check', 'CORINFO_HELP_CLASSINIT_*'), ('static-init check', 'CORINFO_HELP_INIT*CLASS');

-- Every bounds check: each branch to a block that throws for an index out of range.
CREATE TEMP VIEW IF NOT EXISTS bounds_checks (
  method_id, seq, block, loop_depth
) AS
SELECT throw.method_id, branch.seq, branch.block,
       (SELECT loop_depth FROM jit_blocks WHERE method_id = branch.method_id AND block = branch.block)
FROM jit_instructions throw
CROSS JOIN jit_instructions branch ON branch.method_id = throw.method_id AND branch.target_block = throw.block
WHERE throw.category = 'call' AND throw.callee = 'CORINFO_HELP_RNGCHKFAIL' AND branch.category = 'branch';

-- For each changed pair, the bounds checks, allocations, write barriers and static-init checks gained and lost.
CREATE TEMP VIEW IF NOT EXISTS check_deltas (
  base_id, diff_id, file, name, tier,
  kind, -- TEXT `bounds check`, or a kind of `helper_kinds`.
  base_count, diff_count, delta,
  loop_delta -- INTEGER The difference among those inside loops.
) AS
-- Reads only code that differs.
SELECT d.base_id, d.diff_id, d.file, d.name, d.tier, c.value ->> 0, c.value ->> 1, c.value ->> 2,
       (c.value ->> 2) - (c.value ->> 1), c.value ->> 3
FROM jit_diff d, json_each((
  SELECT json_group_array(json_array(kind, base_count, diff_count, loop_delta))
  FROM (SELECT kind, sum(method_id = d.base_id) AS base_count, sum(method_id = d.diff_id) AS diff_count,
               sum(iif(method_id = d.diff_id, 1, -1) * (loop_depth > 0)) AS loop_delta
        FROM (SELECT 'bounds check' AS kind, method_id, loop_depth FROM bounds_checks WHERE method_id IN (d.base_id, d.diff_id)
              UNION ALL
              SELECT h.kind, i.method_id, (SELECT loop_depth FROM jit_blocks WHERE method_id = i.method_id AND block = i.block)
              FROM jit_instructions i CROSS JOIN helper_kinds h ON i.callee GLOB h.pattern
              WHERE i.method_id IN (d.base_id, d.diff_id) AND i.category = 'call' AND i.callee GLOB 'CORINFO_HELP_*')
        GROUP BY kind HAVING base_count <> diff_count OR loop_delta <> 0))) c
WHERE d.status = 'changed';

-- For each changed pair, its frame and its traffic to the stack.
CREATE TEMP VIEW IF NOT EXISTS frame_deltas (
  base_id, diff_id, file, name, tier, base_frame_size, diff_frame_size, frame_size_delta,
  spill_count_delta, -- INTEGER The change in the spills that the footer states.
  spill_slot_delta, -- INTEGER The change in the `TEMP` slots among the locals.
  stack_load_delta, -- INTEGER The change in loads from frame slots, outside pushes and pops.
  stack_store_delta -- INTEGER The same for stores.
) AS
-- Reads only code that differs.
SELECT d.base_id, d.diff_id, d.file, d.name, d.tier, d.base_frame_size, d.diff_frame_size, d.frame_size_delta,
       (SELECT spill_count FROM jit_methods WHERE method_id = d.diff_id) - (SELECT spill_count FROM jit_methods WHERE method_id = d.base_id),
       (SELECT sum(iif(method_id = d.diff_id, 1, -1) * (number IS NULL)) FROM jit_locals
        WHERE method_id IN (d.base_id, d.diff_id) AND d.frame_size_delta IS NOT NULL),
       traffic.value ->> 0, traffic.value ->> 1
FROM jit_diff d, json_each((
  SELECT json_array(json_array(CAST(total(iif(method_id = d.diff_id, 1, -1) * reads_memory) AS INTEGER),
                               CAST(total(iif(method_id = d.diff_id, 1, -1) * writes_memory) AS INTEGER)))
  FROM jit_instructions WHERE method_id IN (d.base_id, d.diff_id) AND uses_stack AND category <> 'stack')) traffic
WHERE d.status = 'changed';

-- The locals that moved between a register and the stack. A local is the same if its name, type and note are.
CREATE TEMP VIEW IF NOT EXISTS local_moves (
  base_id, diff_id, file, name, tier,
  local, -- TEXT The local's name.
  moved_to, -- TEXT `stack` or `register`.
  base_home, -- TEXT Where it was.
  diff_home, -- TEXT Where it is.
  weight -- REAL Its weighted references on the diff side.
) AS
-- Reads only code that differs.
SELECT d.base_id, d.diff_id, d.file, d.name, d.tier, l.value ->> 0, l.value ->> 1, l.value ->> 2, l.value ->> 3, l.value ->> 4
FROM jit_diff d, json_each((
  SELECT json_group_array(json_array(name, moved_to, base_home, diff_home, weight))
  FROM (SELECT name, max(home_kind) FILTER (WHERE method_id = d.diff_id) AS moved_to,
               max(home) FILTER (WHERE method_id = d.base_id) AS base_home, max(home) FILTER (WHERE method_id = d.diff_id) AS diff_home,
               max(weight) FILTER (WHERE method_id = d.diff_id) AS weight
        FROM jit_locals WHERE method_id IN (d.base_id, d.diff_id) AND home_kind <> 'none' AND name NOT GLOB 'cse*'
        GROUP BY name, type, note HAVING count(*) = 2 AND min(method_id) <> max(method_id) AND min(home_kind) <> max(home_kind)))) l
WHERE d.status = 'changed';

-- For each changed pair, its growth inside loops against that in cold blocks: those of weight 0 or, without weights,
-- those that end in a throw.
CREATE TEMP VIEW IF NOT EXISTS loop_deltas (
  base_id, diff_id, file, name, tier, size_delta,
  loop_instruction_delta, -- INTEGER The change in instructions inside loops.
  cold_instruction_delta, -- INTEGER In cold blocks outside loops.
  other_instruction_delta, -- INTEGER In all other blocks.
  loop_size_delta, -- INTEGER The change in bytes inside loops; NULL if blocks have no sizes.
  cold_size_delta, -- INTEGER The same for cold blocks.
  loop_count_delta -- INTEGER The change in the number of loops.
) AS
-- Reads only code that differs.
SELECT d.base_id, d.diff_id, d.file, d.name, d.tier, d.size_delta,
       g.value ->> 0, g.value ->> 1, g.value ->> 2, g.value ->> 3, g.value ->> 4, g.value ->> 5
FROM jit_diff d, json_each((
  SELECT json_array(json_array(
           sum(instructions * (place = 'loop')), sum(instructions * (place = 'cold')), sum(instructions * (place = 'other')),
           iif(count(bytes) = count(*), sum(bytes * (place = 'loop')), NULL),
           iif(count(bytes) = count(*), sum(bytes * (place = 'cold')), NULL), sum(loops)))
  FROM (SELECT iif(method_id = d.diff_id, instruction_count, -instruction_count) AS instructions,
               iif(method_id = d.diff_id, size, -size) AS bytes, iif(method_id = d.diff_id, 1, -1) * (loop_header IS block) AS loops,
               CASE WHEN loop_depth > 0 THEN 'loop'
                    WHEN coalesce(weight = 0, EXISTS (SELECT 1 FROM jit_instructions i WHERE i.method_id = b.method_id
                                                      AND i.block = b.block AND i.category = 'trap')) THEN 'cold'
                    ELSE 'other' END AS place
        FROM jit_blocks b WHERE method_id IN (d.base_id, d.diff_id) LIMIT -1))) g
WHERE d.status = 'changed';

-- The changed pairs whose widest vector changed.
CREATE TEMP VIEW IF NOT EXISTS vector_deltas (
  base_id, diff_id, file, name, tier,
  base_vector_bits, -- INTEGER The base side's widest vector, apart from saving registers and clearing the frame; 0 for none.
  diff_vector_bits, -- INTEGER The same on the diff side.
  delta
) AS
-- Reads only code that differs.
SELECT d.base_id, d.diff_id, d.file, d.name, d.tier, v.value ->> 0, v.value ->> 1, (v.value ->> 1) - (v.value ->> 0)
FROM jit_diff d, json_each((
  SELECT json_array(json_array(coalesce(max(vector_bits) FILTER (WHERE method_id = d.base_id), 0),
                               coalesce(max(vector_bits) FILTER (WHERE method_id = d.diff_id), 0)))
  FROM jit_instructions i
  WHERE method_id IN (d.base_id, d.diff_id) AND vector_bits IS NOT NULL
    AND NOT (uses_stack AND (SELECT kind <> 'body' FROM jit_blocks WHERE method_id = i.method_id AND block = i.block)))) v
WHERE d.status = 'changed' AND v.value ->> 0 <> v.value ->> 1;
