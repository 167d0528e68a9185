// Lays a profiler's disassembly over the JIT's listing of the same code.
#pragma once

#include "model/body.h"

enum { OVERLAY_PARTS = PART_MEANING | PART_LAYOUT };

typedef struct {
  uint32_t *blocks; // for each instruction of the profile, the block of the listing that holds it
  Text difference;  // the first one, in words; unknown if the code is the same
  size_t agreed;    // the instructions before it
} Overlay;

// Both bodies need OVERLAY_PARTS. The overlay lives in the arena, which remembers a lack of memory.
Overlay overlay_profile(const Body *listed, const Body *profile, Arena *arena);
