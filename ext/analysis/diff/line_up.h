// Which items of two outlines stand for each other, though their registers and slots may differ.
#pragma once

#include "analysis/diff/outline.h"

// Marks the items that have no counterpart. The others pair in order, with equal loose keys. `unmatched` starts all
// false, and has one more element than its outline has items.
void line_up(const Outline outlines[SIDES], bool *const unmatched[SIDES], Arena *arena);
