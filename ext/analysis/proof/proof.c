// The proof that two listings do the same, in the manner of a register allocator's checker.
//
// The idea. Both listings are run at once, on names instead of numbers. A step that the world can see is a *stop*: a
// store, a load that may fault, a division, a fence, a call, a branch, a return. Each side runs on its own up to its
// next stop. There the two must have instructions of one form, which read values of the same names.
//
// The state (state.h) has a name for each byte of each register and private slot of both sides, and for three groups
// of flags. Bytes with one name are equal. On entry a register has the same name on both sides.
//
// The rules (transfer.c, boundaries.c, walk.c):
// - A copy, spill or reload moves names, and a write of part of a register leaves the names of the rest.
// - A computation names its result by a hash of its form and its inputs, so its place between two stops is free.
// - A load that may fault, and a call, give new names, the same on both sides.
// - A slot is private unless an address in the frame gets out (frame.c). A store to an exposed slot is a stop, and a
//   load from one is named by its address and by the last stop that may have changed memory.
// - At a call, all that may be an argument must agree: the registers that the convention and the callee's signature
//   allow, and any register or slot that a side has set without reading it (marks.c).
// - At a return, the result and the caller's registers must agree.
// - Where paths join, bytes keep a common name only if they have one on every path. Joins are walked from again until
//   none loses an equality, which must happen, since none gains any.
// - A funclet starts with only its arguments and the frame in common. Any other handler, and the place where the
//   method resumes, start with what holds at every stop that can throw.
//
// A failure proves nothing, so `diverges` takes a second, lenient walk, and only listings with the same instructions
// get one. It gives the benefit of each doubt: high bytes, the payloads of NaNs, registers that may be no arguments,
// values that a branch has found equal, loads that change places. What still differs is traced back (blame.c).
//
// It cannot prove what takes algebra, or knowledge of memory or of a condition: other instructions for one value, a
// load that is left out, a branch the other way round, a computation that moves past a join. Nor does it model x87,
// 32-bit targets, or jumps through a table that is not printed. It trusts that no two hashes collide.
#include "analysis/proof/proof.h"

#include "analysis/flow/basic_blocks.h"
#include "analysis/masks/evidence.h"
#include "analysis/proof/regions.h"
#include "analysis/proof/walk.h"
#include "formats/native_binary.h"

enum { MOST_INSTRUCTIONS = 20000 };

const char *const proof_names[] = {NULL, "equivalent", "diverges", "none"};

static bool is_understood(const Body *body) {
  if (!has_convention(body) || !body->instructions.count || body->garbled) return false;
  for (size_t i = 0; i < body->instructions.count; i++) {
    if (body->meanings[i].reads_memory == UNKNOWN && !is_in_stub(body, i)) return false;
  }
  return true;
}

// A sum over the stops that an instruction's meaning shows without decoding it. Most changed pairs differ in it.
static uint64_t sum_stops(const Body *body) {
  uint64_t sum = 0;
  for (const Meaning *meaning = body->meanings; meaning != body->meanings + body->instructions.count; meaning++) {
    if (is_sure_to_stop(meaning))
      sum += hash_mix((uintptr_t)meaning->mnemonic, (uint64_t)(meaning->writes_memory == 1));
  }
  return sum;
}

static Walk walk_once(const Program programs[SIDES], const Cells *cells, bool is_lenient, Rung change, Arena *arena) {
  Walk walk = {.programs = programs, .cells = cells, .is_lenient = is_lenient, .blames_order = change <= CHANGE_ORDER};
  for (int side = BASE; side < SIDES; side++) walk.traces[side] = arena_zeros(arena, Trace, programs[side].count);
  if (arena->failed) {
    walk_gives_up(&walk);
  } else {
    walk_programs(&walk, arena);
  }
  return walk;
}

static Proof follow_values(Workbench *bench, Rung change) {
  Program programs[SIDES];
  Cells cells;
  if (!programs_build(programs, bench) || !cells_init(&cells, programs, &bench->arena)) return PROOF_NONE;
  Outcome outcome = walk_once(programs, &cells, false, change, &bench->arena).outcome;
  if (outcome == WALK_AGREES) return PROOF_EQUIVALENT;
  if (outcome == WALK_GIVES_UP || !programs_correspond(programs)) return PROOF_NONE;
  Walk lenient = walk_once(programs, &cells, true, change, &bench->arena);
  if (lenient.outcome != WALK_DIFFERS) return PROOF_NONE;
  return PROOF_DIVERGES | find_first_wrong_step(&lenient, &bench->arena) << 2;
}

// What `change` does not look at, where it finds the same code: the groups, which bound a `try`, and linked symbols.
static bool are_placed_alike(const Body bodies[SIDES]) {
  if (bodies[BASE].instructions.count != bodies[DIFF].instructions.count) return false;
  for (size_t i = 0; i < bodies[BASE].instructions.count; i++) {
    if (bodies[BASE].instructions.items[i].block != bodies[DIFF].instructions.items[i].block) return false;
    if (hash_linked_place(&bodies[BASE], i) != hash_linked_place(&bodies[DIFF], i)) return false;
  }
  return true;
}

static bool has_extent(const Body bodies[SIDES], Extent extent) {
  return bodies[BASE].listing->extent == extent || bodies[DIFF].listing->extent == extent;
}

bool prove(Workbench *bench, Rung change, Proof *proof, Error *error) {
  const Body *bodies = bench->bodies;
  *proof = PROOF_NONE;
  if (!workbench_prepare(bench, PART_MEANING, error)) return false;
  if (is_from_binary(&bodies[BASE]) && !workbench_prepare(bench, PART_EVIDENCE, error)) return false;
  if (change == CHANGE_UNKNOWN || has_extent(bodies, EXTENT_EXCERPT)) return true;
  bool has_region = has_extent(bodies, EXTENT_REGION);
  bool is_same_code = change <= RUNG_ADDRESSES && are_placed_alike(bodies);
  if (!has_region && !is_same_code && sum_stops(&bodies[BASE]) != sum_stops(&bodies[DIFF])) return true;
  if (!is_understood(&bodies[BASE]) || !is_understood(&bodies[DIFF]) || !have_same_target(&bodies[BASE], &bodies[DIFF]))
    return true;
  if (!workbench_prepare(bench, PART_UNREAD, error)) return false;
  if (bodies[BASE].unread.count || bodies[DIFF].unread.count) return true;
  if (is_same_code) {
    *proof = PROOF_EQUIVALENT;
    return true;
  }
  if (MAX_OF(bodies[BASE].instructions.count, bodies[DIFF].instructions.count) > MOST_INSTRUCTIONS) return true;
  if (!workbench_prepare(bench, rung_parts(RUNG_REGISTERS) | PART_BASIC_BLOCKS, error)) return false;
  *proof = !has_region ? follow_values(bench, change) : regions_agree(bench) ? PROOF_EQUIVALENT : PROOF_NONE;
  return !bench->arena.failed || fail_memory(error);
}
