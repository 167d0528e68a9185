// Inserts rows in batches, since a statement that inserts one row spends most of its time on finding the table's end.
// Failure sticks in export->error.
#pragma once

#include "tables/export/export.h"

enum { BATCH_VALUES = 900 };

typedef struct {
  Export *export;
  const char *table;
  bool numbers_rows; // the table has one more column, its first, which counts the rows from 1
  int64_t rows;
  size_t width; // known from the first row on
  size_t count;
  Value values[BATCH_VALUES];
  Arena texts;
  sqlite3_stmt *full_batch;
} RowWriter;

static inline void row_writer_add_integer(RowWriter *writer, int64_t integer) {
  Value *value = &writer->values[writer->count++];
  value->type = TYPE_INTEGER;
  value->integer = integer;
}
// 0 is written as NULL.
static inline void row_writer_add_id(RowWriter *writer, int64_t id) {
  row_writer_add_integer(writer, id);
  if (!id) writer->values[writer->count - 1].type = TYPE_NULL;
}
static inline void row_writer_add_text(RowWriter *writer, Text text) {
  writer->values[writer->count++] = text_value(arena_copy(&writer->texts, text));
}
static inline void row_writer_add(RowWriter *writer, const Value *value) {
  if (value->type == TYPE_TEXT) {
    row_writer_add_text(writer, value->text);
    return;
  }
  row_writer_add_integer(writer, value->integer); // which also holds a real's bits
  writer->values[writer->count - 1].type = value->type;
}
void row_writer_end_row(RowWriter *writer);
bool row_writer_flush(RowWriter *writer);
void row_writer_free(RowWriter *writer);
