// Control flow: edges, natural loops and the kind of each block.
#pragma once

#include "formats/format.h"

// Works out whichever of the parts the body lacks, and those that they rest on. False without memory. In parts.c.
bool body_prepare(Body *body, unsigned parts, MeaningMemo *memo);

void find_flow(Body *body); // needs PART_MEANING

// Sets the loop depth and header of blocks, and marks back edges. Sets is_root[block] for the first block and each one
// that no earlier root reaches: handlers and the parts of a hot region have no path from the first.
void find_loops(Body *body, bool *is_root);
