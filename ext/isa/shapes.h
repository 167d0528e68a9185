// What counts as vector arithmetic, an indexed access and so on. It follows from an instruction's text alone.
#pragma once

#include "isa/isa.h"

typedef enum {
  SHAPE_SIMD = 1,          // computes on the lanes of a vector
  SHAPE_MAYBE_SIMD = 2,    // as well, but scalar code uses it too: for a sign, say, or to pack a struct
  SHAPE_VECTOR_DATA = 4,   // loads a whole vector through a pointer: not a slot, nor a constant
  SHAPE_VEX = 8,           // has an encoding of AVX or later
  SHAPE_INDEXED = 16,      // accesses memory through an index register
  SHAPE_NULL_PROBE = 32,   // loads only to fault on a null pointer
  SHAPE_COPY = 64,         // from one register to another
  SHAPE_TESTS_ORDER = 128, // branches on an order or a sign, or sets a register by one
} Shape;

uint8_t find_shapes(const Body *body, size_t index); // needs the rest of its meaning
