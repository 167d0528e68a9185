// Values that are written one after another and read back from an offset. Most take a byte or two, and each distinct
// text is kept once. A zeroed log is empty, and failure sticks.
#pragma once

#include "base/growing_map.h"
#include "tables/driver/table.h"

typedef struct {
  Buffer codes; // its length is the offset of the next value
  VECTOR(Text) texts;
  GrowingMap text_numbers;
  Arena arena;
} ValueLog;

void value_log_append(ValueLog *log, Value value);
Value value_log_read(const ValueLog *log, size_t *offset); // moves the offset on to the next value
void value_log_free(ValueLog *log);

static inline bool value_log_failed(const ValueLog *log) {
  return log->codes.failed || log->arena.failed;
}
static inline size_t value_log_bytes(const ValueLog *log) {
  return log->codes.length + log->arena.bytes;
}
