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
  Body bodies[SIDES]; // of the couple loaded last
} Workbench;

void couple_find_spellings(const Index *base, const Index *diff, Spelling spelling[SIDES]);

// Forgets all that the arena held, and reads the text of both sides.
bool workbench_load(Workbench *bench, const Couple *couple, Error *error);
bool workbench_prepare(Workbench *bench, unsigned parts, Error *error);
void workbench_free(Workbench *bench);
