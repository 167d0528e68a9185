// A line of JMH's result table.
#pragma once

#include "base/text.h"

typedef struct {
  Text benchmark, params, mode, unit;
  int64_t line, count;
  double score, error;
  int8_t higher_is_better; // 0, 1 or UNKNOWN
} Score;

extern const char score_record; // its address is the kind of these records
