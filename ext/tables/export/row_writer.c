#include "tables/export/row_writer.h"

enum { BATCH_TEXT_BYTES = 1 << 20 };

static bool is_full(const RowWriter *writer) {
  return writer->count + writer->width > BATCH_VALUES;
}

static sqlite3_stmt *prepare_batch(const RowWriter *writer) {
  Buffer marks = {0};
  for (size_t first = 0; first < writer->count; first += writer->width) {
    buffer_format(&marks, "%s(%s?", first ? "," : "", writer->numbers_rows ? "NULL," : "");
    for (size_t i = 1; i < writer->width; i++) buffer_append(&marks, LITERAL(",?"));
    buffer_append_char(&marks, ')');
  }
  // With OR FAIL, SQLite keeps nothing by which to undo the statement.
  sqlite3_stmt *insert = NULL;
  if (buffer_string(&marks))
    insert = export_prepare(writer->export, "INSERT OR FAIL INTO %s VALUES %s", writer->table, marks.data);
  if (marks.failed) fail_memory(writer->export->error);
  buffer_free(&marks);
  return insert;
}

static void bind(sqlite3_stmt *insert, int number, const Value *value) {
  if (value->type == TYPE_INTEGER) {
    sqlite3_bind_int64(insert, number, value->integer);
  } else if (value->type == TYPE_TEXT) {
    sqlite3_bind_text64(insert, number, value->text.data, value->text.length, SQLITE_STATIC, SQLITE_UTF8);
  } else if (value->type == TYPE_REAL) {
    sqlite3_bind_double(insert, number, value->real);
  } else {
    sqlite3_bind_null(insert, number);
  }
}

static void insert_batch(RowWriter *writer) {
  sqlite3_stmt *insert = is_full(writer) && writer->full_batch ? writer->full_batch : prepare_batch(writer);
  if (!insert) return;
  for (size_t i = 0; i < writer->count; i++) bind(insert, (int)i + 1, &writer->values[i]);
  sqlite3_step(insert);
  if (sqlite3_reset(insert) != SQLITE_OK) export_failed(writer->export);
  if (is_full(writer)) {
    writer->full_batch = insert;
  } else {
    sqlite3_finalize(insert);
  }
}

bool row_writer_flush(RowWriter *writer) {
  Error *error = writer->export->error;
  if (writer->texts.failed) fail_memory(error);
  if (writer->count && !error->kind) insert_batch(writer);
  writer->count = 0;
  arena_reset(&writer->texts);
  return !error->kind;
}

void row_writer_end_row(RowWriter *writer) {
  if (!writer->rows++) writer->width = writer->count;
  if (is_full(writer) || writer->texts.bytes - writer->texts.left > BATCH_TEXT_BYTES) row_writer_flush(writer);
}

void row_writer_free(RowWriter *writer) {
  sqlite3_finalize(writer->full_batch);
  arena_free(&writer->texts);
}
