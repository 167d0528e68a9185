// The effects: things to count in a listing, each of which some optimisation makes more or fewer of.
#pragma once

#include "analysis/sites/sites.h"

// They go on from the kinds of site. A covariance check counts as a cast, so that effect is never counted.
typedef enum {
  EFFECT_HOT_BOUNDS_CHECK = SITE_KINDS,
  EFFECT_INLINEE,
  EFFECT_ALIGNMENT,
  EFFECT_EPILOG,
  EFFECT_LOOP,
  EFFECT_TOP_TESTED_LOOP,
  EFFECT_INDEXED_IN_LOOP,
  EFFECT_STACK_LOAD,
  EFFECT_STACK_STORE,
  EFFECT_SAVED_REGISTER,
  EFFECT_LOAD,
  EFFECT_STORE,
  EFFECT_MOVE,
  EFFECT_BRANCH,
  EFFECT_JUMP,
  EFFECT_CALL,
  EFFECT_VEX,
  EFFECT_SIMD,
  EFFECTS,
  FEATURE_HANDLER = EFFECTS, // what a method has, rather than what a compiler does
  FEATURES
} Effect;

enum { PARTS_OF_EFFECTS = PART_DETAILS | PART_SOURCE | PART_SITES };

const char *effect_name(size_t effect);
// Each count may be UNKNOWN.
void count_effects(const Body *body, int32_t counts[FEATURES]);
