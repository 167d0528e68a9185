// The perf profiles of a dump, attached to the listings of their code: those of `perf annotate` to RyuJIT's by name
// and instructions, and the samples of `perf script` to any by address.
#pragma once

#include "catalog/catalog.h"

#define PROBLEM_UNMATCHED_PROFILE "unmatched-profile"

// A block's share of one event in one profile.
typedef struct {
  Text event, label;
  double count, method_pct, profile_pct; // NAN where the profile does not tell
  uint32_t listing, profile;             // positions in the index
  uint32_t block;
  int32_t first_instruction; // the profile's first in this block, or UNKNOWN
  uint32_t order;            // in which the rows were made
} ProfiledBlock;

typedef struct {
  Sample sample;
  uint32_t listing; // a position in the index
  uint32_t event;   // its place among those of the run
} LaidSample;

// The samples of one event and symbol that are on no listing.
typedef struct {
  Text event, symbol, binary;
  int64_t count;
  double profile_pct;
  uint32_t file, order;
} UnlistedSamples;

typedef struct Attachments {
  VECTOR(LaidSample) laid;          // by listing and instruction
  VECTOR(UnlistedSamples) unlisted; // by file, the hottest first
  bool lacks_jit_code;              // so that no annotated symbol's share of the whole profile is known
  VECTOR(ProfiledBlock) blocks;     // by listing
  VECTOR(Problem) problems;         // the profiles that fit no listing
} Attachments;

// How many folders, from the dump's own down, hold both files.
size_t shared_folders(const Index *index, uint32_t file, uint32_t other_file);

// Worked out on first use, and kept with the dump. NULL after an error.
const Attachments *dump_attachments(Catalog *catalog, Dump *dump, Error *error);
