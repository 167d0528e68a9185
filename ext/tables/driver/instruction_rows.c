#include "tables/driver/instruction_rows.h"

static size_t first_row_from(InstructionRows rows, size_t instruction) {
  size_t low = 0;
  size_t high = rows.count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    uint32_t own;
    memcpy(&own, (const char *)rows.items + middle * rows.item_size + rows.field, sizeof own);
    if (own < instruction) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

RowRange instruction_rows_range(const Cursor *cursor, const Body *body, InstructionRows rows) {
  const Value *keys = cursor->keys;
  RowRange wanted = narrow_range((RowRange){0, body->instructions.count}, keys[KEY_SEQ], keys[KEY_SEQ]);
  wanted = narrow_range(wanted, keys[KEY_SEQ_FROM], keys[KEY_SEQ_TO]);
  return (RowRange){first_row_from(rows, wanted.first), first_row_from(rows, wanted.end)};
}
