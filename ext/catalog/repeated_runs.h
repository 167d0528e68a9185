// The JIT appends to its output file, so a second run of a program lands behind the first. Only the last run is the
// one that the user means to compare.
#pragma once

#include "catalog/index.h"

// Marks the listings of earlier runs in each file, and adds a problem for the file. False without memory.
bool mark_repeated_runs(Index *index);
