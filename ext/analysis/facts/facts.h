// What is counted of a changed pair, as short lists of rows. They come in two tiers, so that a query for counts pays
// for no alignment. A row's names come first in it, so that the store can keep each distinct one once.
#pragma once

#include "analysis/diff/hunks.h"
#include "analysis/diff/verdict.h"
#include "analysis/facts/effect_counts.h"

typedef enum {
  FACT_COUNTS, // with NEED_TALLIES
  FACT_CALLS,
  FACT_CHECKS,
  FACT_EFFECTS,
  FACT_LOOPS,
  FACT_LOCALS,
  FACT_EDITS, // with NEED_EDITS
  FACT_EDIT_LINES,
  FACT_EDIT_CALLS,
  FACT_MNEMONICS,
  FACT_RENAMED, // one int32_t, if any instruction was
  FACT_KINDS
} FactKind;

typedef struct {
  void *rows[FACT_KINDS];
  uint32_t counts[FACT_KINDS];
} Facts;

// Each may be UNKNOWN.
typedef struct {
  int32_t loop_instructions, cold_instructions, other_instructions;
  int32_t loop_size, cold_size, loops, cloned_loops, vector_loops;
  int32_t stack_loads, stack_stores, spill_count, spill_slots;
  int32_t vector_bits, loop_vector_bits;
} SideCounts;

typedef struct {
  SideCounts sides[SIDES];
  bool has_handlers; // on the base side
} PairCounts;

// A pair has a dozen of these, so each is one word. No listing has as many instructions as it has bytes.
typedef struct {
  uint64_t effect : 8, base : 28, diff : 28;
} EffectCount;

enum { MOST_OF_AN_EFFECT = LARGEST_LISTING - 1 };

// A hot loop of each side, or of one, without the loops inside it.
typedef struct {
  const Name *callee;    // that one side calls here and the other has inlined; NULL if it has no name
  int32_t inliner;       // that other side, or UNKNOWN
  int32_t labels[SIDES]; // or UNKNOWN
  int32_t depth;
  bool has_new_callee; // that no hot loop of the base side calls
  bool replaces_call;  // the diff side has more instructions, and lacks a call, whatever the inlinees say
  LoopCounts counts[SIDES];
} LoopChange;

// How often each side has a callee, or has a mnemonic among its edits.
typedef struct {
  const Name *name; // NULL for the calls that name no callee
  int32_t counts[SIDES];
} NameCount;

typedef struct {
  const Name *helper; // one that hides more of them on one side
  const Name *callee; // one that only one side has inlined
  bool has_other_callees;
  int32_t kind; // a SiteKind
  int32_t counts[SIDES], in_slow_copies[SIDES], in_helpers[SIDES];
  int32_t in_loops[SIDES];                     // the hot ones; UNKNOWN if that is known of none of them
  int32_t inlined_in_loops, inlined_elsewhere; // the parts of the difference that those callees account for
} CheckCount;

typedef struct {
  const Name *name, *homes[SIDES];
  double weight;
  bool is_on_stack; // on the diff side
} LocalMove;

typedef struct {
  const Name *signature; // which the same edit has in any other method
  int32_t hunk;
  int32_t kind;                      // a HunkKind
  int32_t first[SIDES], last[SIDES]; // instructions, or UNKNOWN
  int32_t instructions[SIDES];
  uint32_t lines[SIDES]; // where those that it removes and adds start in FACT_EDIT_LINES
} Edit;

typedef struct {
  const Name *callee;
  int32_t hunk;
  int32_t counts[SIDES];
  int32_t indirect_delta;
  bool has_several_forms; // of operands
} EditCall;

typedef struct {
  size_t row_size, name_count;
  Need tier;
} FactLayout;

extern const FactLayout fact_layouts[FACT_KINDS];

// For the bench's couple: fills the lists of the tiers that `needs` asks for, in `arena`. The indexes must have
// their names prepared.
bool facts_find(Workbench *bench, unsigned needs, Arena *arena, Facts *facts, Error *error);
// The lines that an edit removes or adds, from the text of that side.
void edit_write_lines(const Facts *facts, const Edit *edit, int side, Text listing, Buffer *into);
// Their instructions, from 1, as a JSON array.
void edit_write_seqs(const Facts *facts, const Edit *edit, int side, Buffer *into);

static inline Text name_text(const Name *name) {
  return name ? (Text){name->text, name->length} : NO_TEXT;
}
