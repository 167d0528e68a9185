// The lines that an alignment leaves unpaired, sorted into hunks by what became of them.
#pragma once

#include "analysis/diff/align.h"
#include "analysis/flow/frame_code.h"

typedef enum {
  HUNK_CODE,
  HUNK_FRAME,    // all of a couple's are one hunk
  HUNK_TARGET,   // the same instructions name other places
  HUNK_MOVE,     // the same code in another place, or branches into code that moved or was edited
  HUNK_RENAMING, // of registers, slots or labels, which is no edit
} HunkKind;

extern const char *const hunk_kind_names[];

typedef struct {
  uint32_t line;
  int32_t item; // UNKNOWN for a label
} ChangedLine;

// Changed lines of one kind that follow each other. Each hunk but the frame's is one run.
typedef struct {
  HunkKind kind;
  int32_t hunk;                    // from 1
  uint32_t from[SIDES], to[SIDES]; // in `lines`
  bool is_lined_up;                // its items are each other's counterparts
} Run;

typedef struct {
  Alignment alignment;
  FrameCode frames[SIDES]; // if there is a run of that kind
  VECTOR(ChangedLine) lines[SIDES];
  VECTOR(Run) runs;
} Hunks;

// For the bench's couple, at a rung from `comments` on. The result lives in its arena.
bool hunks_find(Workbench *bench, Rung rung, Hunks *hunks, Error *error);
