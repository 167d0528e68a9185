// Finds a pattern in one body.
#pragma once

#include "isa/pattern.h"

typedef struct {
  uint32_t starts[MOST_RUNS]; // the first instruction of each run
  uint32_t last;
} Match;

typedef VECTOR(Match) Matches; // in the body's arena

typedef struct BodySearch BodySearch;

// Needs PART_MEANING and PART_LAYOUT, and works out more only for a body that has come close. `fits` has an entry for
// each instruction. Gives the nearest match from each instruction that starts one, in order. NULL after an error.
BodySearch *match_body(const Pattern *pattern, Body *body, const MnemonicFit *fits, MeaningMemo *memo, Matches *matches,
                       Error *error);
// The instruction of each step, and what the variables stand for.
void match_explain(const BodySearch *search, const Match *match, uint32_t steps[MOST_STEPS], Bindings *bindings);
