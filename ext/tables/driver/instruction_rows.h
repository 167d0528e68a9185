// For tables whose rows each belong to an instruction, and are ordered by it.
#pragma once

#include "tables/driver/listing_walk.h"

typedef struct {
  const void *items;
  size_t count, item_size;
  size_t field; // the offset of the instruction's index, a uint32_t
} InstructionRows;

// The rows that meet the cursor's keys on `seq`.
RowRange instruction_rows_range(const Cursor *cursor, const Body *body, InstructionRows rows);

#define INSTRUCTION_ROWS(cursor, body, vector, Row)                                                                    \
  instruction_rows_range(cursor, body,                                                                                 \
                         (InstructionRows){(vector)->items, (vector)->count, sizeof(Row), offsetof(Row, instruction)})
