// What the registers and private slots of both listings hold, as names of values.
#pragma once

#include "analysis/proof/program.h"
#include "base/hash.h"

// The name of a byte. The bytes of one value have names in a row, so the first name and a size stand for them all.
// Two bytes with one name are equal whenever the two listings are at this point.
typedef uint64_t ValueName;

// These stand for every byte of their value.
enum {
  ZERO_BYTES = 0,
  UNSET_BYTES = 1 << 8, // of the frame, before any store
  ANY_BYTES = 2 << 8,   // equal to everything; only a lenient walk has them
  FIRST_OWN_NAME = 3 << 8,
};

// What has happened to a side's registers and slots on some path to here.
typedef struct {
  Marks unread;           // written, and not read since
  uint64_t unread_here;   // registers likewise, though they may be read on another way of a branch
  uint64_t written_slots; // since the last call
  uint64_t clobbered;     // registers that a call has left junk in
} History;

typedef struct {
  History history[SIDES];
  ValueName cells[]; // the base's, and then the diff's
} State;

// A register is cut into cells at each width that an instruction can have. A slot is one cell.
typedef struct {
  const Program *programs;
  Families named;
  uint16_t first_cell[FAMILY_FLAGS]; // of each named register
  uint32_t flags, memory, slots;     // where their cells start; `memory` names the state of all that is not private
  uint32_t side_start[SIDES + 1];
  size_t state_size;
  uint64_t *pair_keys; // a table for state_merge
  uint32_t *pair_cells;
  size_t pair_mask;
} Cells;

// One side of a state.
typedef struct {
  const Cells *cells;
  const Program *program;
  ValueName *own;
  History *history;
} Side;

static inline ValueName name_from(uint64_t hash, uint64_t more) {
  return (hash_mix(hash_mix(hash, 0), more) | UINT64_C(1) << 63) & ~UINT64_C(0xFF);
}
static inline bool names_agree(ValueName a, ValueName b) {
  return a == b || a == ANY_BYTES || b == ANY_BYTES;
}
// A name for the two together.
static inline ValueName name_pair(ValueName a, ValueName b) {
  return a == ANY_BYTES || b == ANY_BYTES ? ANY_BYTES : name_from(a, b);
}
static inline Side side_of(const Cells *cells, State *state, int side) {
  return (Side){cells, &cells->programs[side], state->cells + cells->side_start[side], &state->history[side]};
}
static inline unsigned register_size(unsigned family) {
  return is_vector_family(family) ? MOST_BYTES : WORD_BYTES;
}

bool cells_init(Cells *cells, const Program programs[SIDES], Arena *arena);
void state_enter(const Cells *cells, State *state); // both sides hold what the caller gave
// Keeps only the equalities that `arriving` has too. True if that loses any. `join` numbers the place, from 1.
bool state_merge(const Cells *cells, State *kept, const State *arriving, uint32_t join);

void state_rename(const Cells *cells, State *state, ValueName from, ValueName to); // for the bytes of a word

void spell_bytes(ValueName first, unsigned size, ValueName *bytes);
ValueName name_bytes(const ValueName *bytes, unsigned size);
void read_register(const Side *side, unsigned family, unsigned start, unsigned size, ValueName *bytes);
void write_register(const Side *side, unsigned family, unsigned start, unsigned size, const ValueName *bytes);
ValueName name_register(const Side *side, unsigned family, unsigned size);
void fill_register(const Side *side, unsigned family, unsigned start, ValueName name); // from a cell's start to its end
// From that byte on, it holds something that follows from `cause` and what it held.
void scramble_register(const Side *side, unsigned family, unsigned start, ValueName cause);
void read_slots(const Side *side, int32_t offset, unsigned size, ValueName *bytes);
void write_slots(const Side *side, int32_t offset, unsigned size, const ValueName *bytes); // whole slots only
ValueName name_slots(const Side *side, int32_t offset, unsigned size);
