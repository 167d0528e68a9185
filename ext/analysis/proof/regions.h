// Two hot regions of a profile, which may have been cut from their methods at other places.
#pragma once

#include "analysis/diff/couple.h"

// Whether they have the same instructions where they overlap, and little else. The bench has
// rung_parts(RUNG_ADDRESSES).
bool regions_agree(Workbench *bench);
