// Which registers may still be read after each instruction. In doubt, a register is live.
#pragma once

#include "analysis/values/effects.h"

// Sets body->live_after and body->effects. Needs what find_effects does; they stay NULL where it finds none.
void find_liveness(Body *body, MeaningMemo *memo);
