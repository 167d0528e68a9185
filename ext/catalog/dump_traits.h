// What kind of code a dump holds, as far as its index and a bounded look at its text tell. Nothing is parsed.
#pragma once

#include "catalog/dump.h"

typedef struct DumpTraits {
  Text architectures, instruction_sets, systems; // sorted, and joined by " and "
  int64_t listings, unoptimised, partial, hides_data;
  double masked_pct;
} DumpTraits;

// Worked out on first use. NULL after an error.
const DumpTraits *dump_traits(Dump *dump, Error *error);
