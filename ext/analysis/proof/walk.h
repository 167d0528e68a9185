// The two listings, walked side by side. proof.c has the idea.
#pragma once

#include "analysis/proof/transfer.h"

typedef enum { WALK_AGREES, WALK_DIFFERS, WALK_GIVES_UP } Outcome;

typedef struct {
  const Program *programs;
  const Cells *cells;
  bool is_lenient;
  bool blames_order;    // the two have the same copies too, so no optimiser that knows more than we do has been at work
  Trace *traces[SIDES]; // for each step
  State *state;         // of the path that is being walked
  uint32_t at[SIDES];
  uint64_t events; // so far; each is a source of new names
  Outcome outcome;
  uint32_t blamed;       // after WALK_DIFFERS, the diff's step at which it showed
  ValueName wrong_value; // and what that step had, if it is not among its sources
} Walk;

// walk.c
void walk_programs(Walk *walk, Arena *arena);

static inline Machine machine_of(const Walk *walk, int side) {
  return (Machine){side_of(walk->cells, walk->state, side), walk->is_lenient};
}
static inline const Step *step_of(const Walk *walk, int side) {
  return &walk->programs[side].steps[walk->at[side]];
}
// These two return false, for the caller to return.
static inline bool walk_differs(Walk *walk, ValueName wrong_value) {
  walk->outcome = WALK_DIFFERS;
  walk->blamed = walk->at[DIFF];
  walk->wrong_value = wrong_value;
  return false;
}
static inline bool walk_gives_up(Walk *walk) {
  walk->outcome = WALK_GIVES_UP;
  return false;
}

// boundaries.c: each checks what the other party can see at the two current steps.
bool cross_call(Walk *walk, ValueName event);
bool cross_tail_call(Walk *walk);
bool cross_return(Walk *walk);
bool show_state(Walk *walk); // to a runtime that may deoptimise here
void enter_funclet(Walk *walk);
void resume_method(Walk *walk);

// blame.c
uint32_t find_first_wrong_step(const Walk *walk, Arena *arena);
