// The perf profiles of a dump, each attached to the RyuJIT listing of its code.
#pragma once

#include "catalog/catalog.h"

// A block's share of one event in one profile.
typedef struct {
  Text event, label;
  double count, method_pct, profile_pct; // NAN where the profile does not tell
  uint32_t listing, profile;             // positions in the index
  uint32_t block;
  int32_t first_instruction; // the profile's first in this block, or UNKNOWN
  uint32_t order;            // in which the rows were made
} ProfiledBlock;

typedef struct Attachments {
  VECTOR(ProfiledBlock) blocks; // by listing
  VECTOR(Problem) problems;     // the profiles that fit no listing
} Attachments;

// Worked out on first use, and kept with the dump. NULL after an error.
const Attachments *dump_attachments(Catalog *catalog, Dump *dump, Error *error);
