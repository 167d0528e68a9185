// Finds the problems of one listing or one file among all that the index pass found, which come in no such order.
#pragma once

#include "tables/driver/table.h"

typedef struct {
  const uint64_t *next, *end; // the low half of each is a place in Index.problems, in rising order
} ChosenProblems;

// Those of cursor->dump that meet the cursor's KEY_ID, or else its KEY_FILE. False after an error.
bool problems_choose(Cursor *cursor, ChosenProblems *chosen);
