// A line diff as compact text, for a program to draw. Each line starts with a tag:
//
//   =  both sides have it            -  removed          <  only the base has it, and it is ignored
//   ~  the base's form of a line     +  added            >  likewise the diff side; after `~`, that line's other form
//   !  the callee, as in `call_deltas`, of the call in a hunk that comes next; empty if it is indirect
//
// After these comes `i` for an instruction, `l` for a label or else a blank, and then the text. Where all that has come
// before, its number among the distinct ones stands for it, from 1: the window of deflate is too short to see most such
// repeats. Two more tags have no text:
//
//   #STEP KIND   the `-` and `+` lines from here on are in a hunk of `edits`, whatever the rung. Its number is
//                STEP more than the last one named, or than 0. `#` alone if they are in none
//   @ROWS BASE_LINES DIFF_LINES BASE_INSTRUCTIONS DIFF_INSTRUCTIONS   so many are left out here
#pragma once

#include "analysis/diff/line_diff.h"
#include "base/growing_map.h"

typedef struct {
  int lone_side;   // if the couple is one listing twice, the side that it stands for; else UNKNOWN
  int32_t context; // rows around each edit, or without one around each ignored difference; UNKNOWN for all rows
  bool is_bare;    // only edits and instructions, as bare_instruction.h has them
} TaggedForm;

// For the bench's couple. Diffs that share `texts` must be read in the order in which they were written.
bool tagged_lines_write(Workbench *bench, Rung rung, TaggedForm form, GrowingMap *texts, Buffer *into, Error *error);
