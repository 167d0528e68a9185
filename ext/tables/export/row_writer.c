#include "tables/export/row_writer.h"

enum { BATCH_VALUES = 900, BATCH_TEXT_BYTES = 1 << 20 };

static size_t batch_values(const RowWriter *writer) {
  return BATCH_VALUES / writer->width * writer->width;
}

static sqlite3_stmt *prepare_batch(Export *export, const RowWriter *writer) {
  Buffer marks = {0};
  for (size_t i = 0; i < writer->values.count; i++) {
    if (i % writer->width == 0) buffer_format(&marks, "%s%s", i ? "),(" : "", writer->numbers_rows ? "NULL," : "");
    buffer_append(&marks, text_of(i % writer->width ? ",?" : "?"));
  }
  // With OR FAIL, SQLite keeps nothing by which to undo the statement.
  sqlite3_stmt *insert = buffer_string(&marks)
                             ? export_prepare(export, "INSERT OR FAIL INTO %s VALUES (%s)", writer->table, marks.data)
                             : NULL;
  if (marks.failed) fail_memory(export->error);
  buffer_free(&marks);
  return insert;
}

static void bind(sqlite3_stmt *insert, int number, Value value) {
  if (value.type == TYPE_INTEGER) {
    sqlite3_bind_int64(insert, number, value.integer);
  } else if (value.type == TYPE_TEXT) {
    sqlite3_bind_text64(insert, number, value.text.data, value.text.length, SQLITE_STATIC, SQLITE_UTF8);
  } else if (value.type == TYPE_REAL) {
    sqlite3_bind_double(insert, number, value.real);
  } else {
    sqlite3_bind_null(insert, number);
  }
}

static void insert_batch(Export *export, RowWriter *writer) {
  bool is_full = writer->values.count == batch_values(writer);
  sqlite3_stmt *insert = is_full && writer->full_batch ? writer->full_batch : prepare_batch(export, writer);
  if (!insert) return;
  for (size_t i = 0; i < writer->values.count; i++) bind(insert, (int)i + 1, writer->values.items[i]);
  sqlite3_step(insert);
  if (sqlite3_reset(insert) != SQLITE_OK) export_failed(export);
  if (is_full) writer->full_batch = insert;
  if (!is_full) sqlite3_finalize(insert);
}

bool row_writer_flush(Export *export, RowWriter *writer) {
  if (writer->texts.failed) fail_memory(export->error);
  if (writer->values.count && !export->error->kind) insert_batch(export, writer);
  writer->values.count = 0;
  arena_reset(&writer->texts);
  return !export->error->kind;
}

void row_writer_end_row(Export *export, RowWriter *writer) {
  writer->count++;
  if (writer->values.count + writer->width > BATCH_VALUES || writer->texts.bytes > BATCH_TEXT_BYTES)
    row_writer_flush(export, writer);
}

void row_writer_free(RowWriter *writer) {
  sqlite3_finalize(writer->full_batch);
  vector_free(&writer->values);
  arena_free(&writer->texts);
}
