// For tables whose rows are one kind of the facts of changed pairs: `kind` is a FactRows, and the state a FactRowWalk.
#pragma once

#include "tables/driver/pair_walk.h"

typedef struct {
  FactKind kind;
  size_t hunk_field; // if the rows are ordered by hunk, and have it as KEY_SEQ: its offset; else 0
} FactRows;

typedef struct {
  PairWalk pairs;
  const Facts *facts;
  size_t next, end;
  int64_t pair_rowid;
} FactRowWalk;

bool fact_rows_start(Cursor *cursor);
bool fact_rows_next(Cursor *cursor);
Value get_kept_name(Cursor *cursor, const Column *column); // the field is the offset of a `const Name *`

#define FACT_ROWS(tier, ...)                                                                                           \
  .arguments = {COMPARISON_ARGUMENTS}, .needs = (tier), .state_size = sizeof(FactRowWalk), .start = fact_rows_start,   \
  .next = fact_rows_next, .stop = pair_walk_stop, .is_exported_with_code = true, .kind = &(const FactRows) {           \
    __VA_ARGS__                                                                                                        \
  }
#define KEPT_NAME(Struct, member) TYPE_TEXT, get_kept_name, offsetof(Struct, member)
