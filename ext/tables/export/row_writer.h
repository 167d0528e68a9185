// Inserts rows in batches, since a statement that inserts one row spends most of its time on finding the table's end.
#pragma once

#include "tables/export/export.h"

typedef struct {
  const char *table;
  size_t width;
  bool numbers_rows; // the table has one more column, its first, which counts the rows from 1
  int64_t count;
  VECTOR(Value) values;
  Arena texts;
  sqlite3_stmt *full_batch;
} RowWriter;

// Failure sticks in export->error. The value's text is copied.
static inline void row_writer_add(Export *export, RowWriter *writer, Value value) {
  if (value.type == TYPE_TEXT) value.text = arena_copy(&writer->texts, value.text);
  if (!vector_push(&writer->values, value)) fail_memory(export->error);
}
void row_writer_end_row(Export *export, RowWriter *writer);
bool row_writer_flush(Export *export, RowWriter *writer);
void row_writer_free(RowWriter *writer);
