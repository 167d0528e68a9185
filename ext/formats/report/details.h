// SuperPMI's details CSV: a line for each compilation that it replayed. The columns differ from version to version,
// and are read by name:
//
//   Context,Context size,Base result,Diff result,MinOpts,Has diff,Base size,Diff size,Base instructions,...
//   17,2048,Success,Success,False,True,120,116,0,...
#pragma once

#include "formats/format.h"

extern const Format superpmi_details_format;

// What a column holds. A replay has one side only, which counts as the diff's.
typedef enum {
  ROLE_EXTRA,
  ROLE_CONTEXT,
  ROLE_NAME,
  ROLE_TIER,
  ROLE_MINOPTS,
  ROLE_HAS_DIFF,
  ROLE_BASE_RESULT,
  ROLE_DIFF_RESULT,
  ROLE_BASE_SIZE,
  ROLE_DIFF_SIZE,
  ROLE_BASE_PERF_SCORE,
  ROLE_DIFF_PERF_SCORE,
  ROLE_BASE_INSTRUCTIONS,
  ROLE_DIFF_INSTRUCTIONS,
} Role;

typedef struct {
  Text name;
  Role role;
} DetailsColumn;

// A line's figures. Its name, tier and some 160 other cells stay in the spool until a query asks for them.
typedef struct {
  int64_t context;
  int64_t base_jit_instructions, diff_jit_instructions;
  double base_perf_score, diff_perf_score;
  const char *base_result, *diff_result;
  int32_t base_size, diff_size;
  uint32_t start, length; // of the line, from DetailsFile.offset
  int8_t minopts, has_diff;
} Context;

// The one record of a file. Its kind is superpmi_details_format.
typedef struct {
  const DetailsColumn *columns;
  const Context *contexts;
  size_t column_count, count;
  uint64_t offset; // of the file's text in the spool
  char separator;
  char decimal_mark; // 0 if no number tells
} DetailsFile;

// Takes a cell and the separator after it. A quoted cell loses its outer quotes, but those inside stay doubled.
Text details_take_cell(Text *line, char separator);
