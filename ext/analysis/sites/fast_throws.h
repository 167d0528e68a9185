#pragma once

#include "analysis/sites/sites.h"

typedef struct {
  const Body *body;
  uint32_t *only_predecessor; // for each basic block; NULL if the listing has no such exception
} FastThrows;

FastThrows find_fast_throws(const Body *body);
// The check that has failed if the block is reached, and the exception's class; else SITE_KINDS.
SiteKind fast_throw_at(const FastThrows *throws, uint32_t block, Text *exception);
// Whether the block's branch is one of those that prepare the exception, and so no check.
bool prepares_fast_throw(const FastThrows *throws, uint32_t block);
