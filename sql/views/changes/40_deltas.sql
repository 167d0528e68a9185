-- For each changed pair, the callees that it calls more or less often. This is how inlining and devirtualisation show.
CREATE TEMP VIEW IF NOT EXISTS call_deltas (
  base_id, diff_id, file, name, tier,
  callee, -- TEXT The method called; NULL for the calls whose target the listing does not name.
  base_count, -- INTEGER How many the base side has.
  diff_count, -- INTEGER How many the diff side has.
  delta -- INTEGER Their difference.
) AS
SELECT base_id, diff_id, file, name, tier, callee, base_count, diff_count, diff_count - base_count FROM jit_pair_calls;

-- The calls added and removed, by callee, over all pairs.
CREATE TEMP VIEW IF NOT EXISTS calls_changed (
  callee,
  calls_added, -- INTEGER Calls gained, in the pairs that gained some.
  calls_removed, -- INTEGER Calls lost, in the pairs that lost some.
  delta,
  methods -- INTEGER The pairs that gained or lost some.
) AS
SELECT callee, sum(max(delta, 0)), sum(max(-delta, 0)), sum(delta), count(*)
FROM call_deltas GROUP BY callee ORDER BY sum(abs(delta)) DESC, callee;

-- For each mnemonic, how its count changed over all changed pairs.
CREATE TEMP VIEW IF NOT EXISTS mnemonic_deltas (
  mnemonic,
  added, -- INTEGER Instructions gained, in the pairs that gained some.
  removed, -- INTEGER Instructions lost, in the pairs that lost some.
  delta,
  methods -- INTEGER The pairs that gained or lost some.
) AS
SELECT mnemonic, sum(max(added_count - removed_count, 0)), sum(max(removed_count - added_count, 0)),
       sum(added_count - removed_count), count(*)
FROM jit_pair_mnemonics GROUP BY mnemonic ORDER BY abs(sum(added_count - removed_count)) DESC, mnemonic;

-- The `sites` that are bounds checks.
-- @needs all code
CREATE TEMP VIEW IF NOT EXISTS bounds_checks (
  method_id, seq, block, loop_depth, is_hot, detail
) AS
SELECT method_id, seq, block, loop_depth, is_hot, detail FROM jit_sites WHERE kind = 'bounds check';

-- For each changed pair, the checks, allocations, barriers and polls gained and lost. Those inside helpers count too.
CREATE TEMP VIEW IF NOT EXISTS check_deltas (
  base_id, diff_id, file, name, tier,
  kind, -- TEXT A kind of `helper_kinds`.
  base_count, diff_count, delta,
  loop_delta, -- INTEGER The difference among those in hot loops.
  inlined_delta -- INTEGER The part of `delta` that came in, or left, with the inlining of callees.
) AS
SELECT base_id, diff_id, file, name, tier, kind, base_count, diff_count, diff_count - base_count, diff_in_loops - base_in_loops,
       inlined_in_loops + inlined_elsewhere
FROM jit_pair_checks WHERE base_count <> diff_count OR base_in_loops <> diff_in_loops;

-- For each changed pair, its frame and its traffic to the stack.
CREATE TEMP VIEW IF NOT EXISTS frame_deltas (
  base_id, diff_id, file, name, tier, base_frame_size, diff_frame_size, frame_size_delta,
  spill_count_delta, -- INTEGER The change in the spills that the footer states.
  spill_slot_delta, -- INTEGER The change in the `TEMP` slots among the locals.
  stack_load_delta, -- INTEGER The change in loads from frame slots, outside pushes and pops.
  stack_store_delta -- INTEGER The same for stores.
) AS
SELECT base_id, diff_id, file, name, tier, base_frame_size, diff_frame_size, diff_frame_size - base_frame_size,
       diff_spill_count - base_spill_count, diff_spill_slots - base_spill_slots,
       diff_stack_loads - base_stack_loads, diff_stack_stores - base_stack_stores
FROM jit_pair_counts;

-- The locals that moved between a register and the stack. A local is the same if its name, type and note are.
CREATE TEMP VIEW IF NOT EXISTS local_moves (
  base_id, diff_id, file, name, tier, local, moved_to, base_home, diff_home,
  weight -- REAL Its weighted references on the diff side.
) AS
SELECT base_id, diff_id, file, name, tier, local, moved_to, base_home, diff_home, weight
FROM jit_pair_locals WHERE local NOT GLOB 'cse*';

-- For each changed pair, its growth inside hot loops against that in cold code: the slow copies of cloned loops, paths
-- that only throw, and blocks of weight 0.
CREATE TEMP VIEW IF NOT EXISTS loop_deltas (
  base_id, diff_id, file, name, tier, size_delta,
  loop_instruction_delta, -- INTEGER The change in instructions inside hot loops.
  cold_instruction_delta, -- INTEGER In cold code.
  other_instruction_delta, -- INTEGER In all the rest, padding too.
  loop_size_delta, -- INTEGER The change in bytes inside hot loops; NULL if blocks have no sizes.
  cold_size_delta, -- INTEGER The same for cold blocks.
  loop_count_delta, -- INTEGER The change in the number of loops. The two copies of a cloned one are one.
  cloned_loop_delta -- INTEGER The change in the number of those.
) AS
SELECT base_id, diff_id, file, name, tier, diff_size - base_size, diff_loop_instructions - base_loop_instructions,
       diff_cold_instructions - base_cold_instructions, diff_other_instructions - base_other_instructions,
       diff_loop_size - base_loop_size, diff_cold_size - base_cold_size, diff_loops - base_loops, diff_cloned_loops - base_cloned_loops
FROM jit_pair_counts;

-- The changed pairs whose widest vector arithmetic changed. Moves and zeroing do not count.
CREATE TEMP VIEW IF NOT EXISTS vector_deltas (
  base_id, diff_id, file, name, tier,
  base_vector_bits, -- INTEGER The base side's widest; 0 for none.
  diff_vector_bits, -- INTEGER The same on the diff side.
  delta
) AS
SELECT base_id, diff_id, file, name, tier, base_vector_bits, diff_vector_bits, diff_vector_bits - base_vector_bits
FROM jit_pair_counts WHERE base_vector_bits <> diff_vector_bits;
