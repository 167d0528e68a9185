// What a posted summary states. A figure that may be negative is a double, so that NAN can stand for unknown.
#pragma once

#include "base/text.h"

// The kinds of Record.
extern const char report_total_kind, report_entry_kind, collection_level_kind;

typedef struct {
  Text target, collection, metric;
  double base_total, diff_total, delta, relative_delta;
  int64_t improved, regressed, unchanged;
  int64_t line;
  bool overridden;
} ReportTotal;

typedef struct {
  Text target, collection, metric;
  Text kind, ranking;
  Text entry_file, name, tier;
  double delta, pct;
  int64_t rank, base_methods, diff_methods;
  int64_t line;
} ReportEntry;

typedef enum {
  FIGURE_CONTEXTS,
  FIGURE_MISSED_BASE,
  FIGURE_MISSED_DIFF,
  FIGURE_BASE_SIZE,
  FIGURE_SIZE_DELTA,
  FIGURE_WITH_DIFFS,
  FIGURE_IMPROVED,
  FIGURE_REGRESSED,
  FIGURE_SAME_SIZE,
  FIGURE_IMPROVED_BYTES,
  FIGURE_REGRESSED_BYTES,
  FIGURE_PERF_SCORE_IN_DIFFS, // from here on they are means, and do not add up
  FIGURE_PERF_SCORE_OVERALL,
  FIGURE_COUNT
} Figure;

typedef struct {
  Text target, collection, opt_level;
  double figures[FIGURE_COUNT];
} CollectionLevel;
