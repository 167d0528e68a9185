// Which numbers of two listings are addresses, beyond those that each listing shows by itself.
#pragma once

#include "analysis/diff/couple.h"

// Both bodies need PART_EVIDENCE, to which this adds masks.
bool settle_addresses(Workbench *bench, Error *error);
