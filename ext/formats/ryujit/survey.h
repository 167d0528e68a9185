// A look at a listing's code while the scan passes over it, far cheaper than parsing. It vouches for code that is laid
// out as the JIT prints it and agrees with its footer, so that a comparison may use the footer's figures without
// reading the listing again. It must doubt whatever code.c or layout.c would call damage, and may doubt more.
#pragma once

#include "formats/ryujit/ryujit.h"

// A zeroed one vouches for nothing.
typedef struct {
  Text code;           // up to the footer, if all of its lines were in order; else unknown
  bool has_odd_groups; // their numbers repeat, or some are skipped
  size_t lines, instructions;
  size_t letters;                  // that the mnemonics start with
  uint32_t labels, offsets, sizes; // groups, and those of them that state each
  int64_t last_offset, total_size;
} Survey;

// `text` starts at the first label, after a line feed, and runs on past the listing. `indent` is 0 at first, and is
// remembered from one listing to the next. The survey is zeroed.
void ryujit_survey(Text text, const Batch *batch, unsigned *indent, Survey *survey);
// Marks the listing as sound if it is, and then gives it its count of instructions and its digest of mnemonics.
void survey_vouch(const Survey *survey, Listing *listing);
