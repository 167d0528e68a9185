// An object holds its class as a 32-bit distance from a base, which is new in each run of HotSpot. The code has the
// base as a plain number, with no comment, and from JDK 23 on it is usually below 2^32.
#pragma once

#include "isa/isa.h"

// Instructions that turn such a distance into a pointer, or a pointer into one; or might.
typedef struct {
  uint64_t base;       // the code may have it negated or shifted; 0 where it only drops the high bits
  uint32_t first, end; // those that hold the base or stand for it; empty if it is none of this
  bool is_sure;        // they take a class from an object and use it as one, or put a known class in an object
} ClassBase;

bool may_hold_class_base(const Body *body, size_t index); // without decoding
ClassBase find_class_base(const Body *body, size_t index);
