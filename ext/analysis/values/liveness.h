// Which registers may still be read after each instruction. In doubt, a register is live.
#pragma once

#include "isa/operand.h"

// Sets body->live_after. Needs PART_BASIC_BLOCKS. It stays NULL on a target without a table.
void find_liveness(Body *body);
