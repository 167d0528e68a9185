// 64-bit hashes, which stand in for the texts and keys that they are made from. Only `record` stores any.
#pragma once

#include "base/text.h"

uint64_t hash_text(Text text); // XXH3; for bulk text, Simd.hash gives the same value sooner

static inline uint64_t hash_mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15U;
  return (hash ^ (hash >> 29)) + 1;
}
