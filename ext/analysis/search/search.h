// Finds a pattern in a listing, and reads no more of it than it must: first its mnemonics, which rule out most.
#pragma once

#include "analysis/search/matcher.h"
#include "catalog/loader.h"

// How each mnemonic fits one pattern. A zeroed one is empty; each thread needs its own.
typedef struct {
  struct {
    uint64_t key;
    MnemonicFit fit;
  } known[1024];
} FitMemo;

typedef struct {
  Matches matches;
  const Body *body; // these two are NULL where the mnemonics sufficed
  const BodySearch *search;
} Found;

// All that it finds is in the arena. NULL after an error.
const Found *search_listing(const Pattern *pattern, FitMemo *memo, Loader *loader, const Index *index,
                            const Listing *listing, Arena *arena, Error *error);
