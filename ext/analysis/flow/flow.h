// Control flow: edges, and the kind of each block.
#pragma once

#include "formats/format.h"

// Works out whichever of the parts the body lacks, and those that they rest on. False without memory. In parts.c.
bool body_prepare(Body *body, unsigned parts, MeaningMemo *memo);

void find_flow(Body *body); // needs PART_MEANING
