// Any two listings, to be compared.
#pragma once

#include "analysis/diff/normalise.h"
#include "catalog/loader.h"

enum { BASE, DIFF, SIDES };

typedef struct {
  const Index *index[SIDES];
  const Listing *listing[SIDES];
  Spelling spelling[SIDES]; // SPELLING_UNKNOWN on both sides unless they spell types differently
} Couple;

// A thread's means of comparing. A zeroed one is ready.
typedef struct {
  Loader loader;
  KnownNormals normals;
  Arena arena;
  Couple couple;
  bool is_loaded, has_settled_addresses;
  Body bodies[SIDES];
  const struct Alignment *alignment; // at `addresses`, once it is made
} Workbench;

void couple_find_spellings(const Index *base, const Index *diff, Spelling spelling[SIDES]);

// Forgets all that the arena held. From then on, each side is read, parsed and aligned at most once.
void workbench_begin(Workbench *bench, const Couple *couple);
bool workbench_prepare(Workbench *bench, unsigned parts, Error *error); // of both bodies
void workbench_free(Workbench *bench);
