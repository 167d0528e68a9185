// The part of native_code.h that follows branches.
#pragma once

#include "isa/isa.h"

// Keeps the labels and gaps of the blocks that the reader made.
void split_into_basic_blocks(Body *body, MeaningMemo *memo);
