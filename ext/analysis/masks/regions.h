// The regions of memory that a listing or a dump is known to have addresses in.
#pragma once

#include "analysis/masks/evidence.h"
#include "catalog/loader.h"

// These need PART_EVIDENCE.
Regions listing_regions(const Body *body);                      // in its arena
bool may_lie_in_region(const Body *body, const Number *number); // false where no region would tell
bool lies_in_region(const Regions *regions, const Body *body, const Number *number);

// Found once, from a fixed sample of the listings. From any thread. NULL after an error.
const Regions *dump_regions(const Index *index, Loader *loader, Error *error);
