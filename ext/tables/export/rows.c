// Copies the live tables that the detail asks for.
#include "tables/export/export.h"

typedef VECTOR(sqlite3_stmt *) Statements;

bool table_holds_code(const Table *table) {
  return table_has_key(table, KEY_ID) && (table->exported == EXPORT_BY_KEYS || table->exported == EXPORT_PROFILED);
}

bool export_lacks_rows(const Export *export, const Table *table) {
  return export->lacks_code && table_holds_code(table) && table->exported != EXPORT_PROFILED;
}

static bool is_exported(const Export *export, const Table *table) {
  if (table->is_function || table_needs_arguments(table)) return false;
  bool compares = text_equal(text_of(table->arguments[0].name), LITERAL("base"));
  if (compares && !export->has_diff) return false;
  if (export->detail != DETAIL_METHODS || table->exported == EXPORT_ALWAYS) return true;
  return table->exported == EXPORT_BY_KEYS && !table_holds_code(table) && !(compares && table->rows_per_listing > 1);
}

static bool keep_statement(Export *export, Statements *statements, sqlite3_stmt *statement) {
  if (!statement) return false;
  if (vector_push(statements, statement)) return true;
  sqlite3_finalize(statement);
  return fail_memory(export->error);
}

// Copies the table whole, or leaves a statement that copies the rows of one listing.
static bool add_table(Export *export, const Table *table, Statements *code_copies) {
  if (!export_create_table(export, table)) return false;
  if (!table_holds_code(table))
    return export_run(export, "INSERT INTO %s SELECT * FROM jit_%s", table->name, table->name);
  return keep_statement(
      export, code_copies,
      export_prepare(export, "INSERT INTO %s SELECT * FROM jit_%s WHERE method_id = ?", table->name, table->name));
}

static bool copy_listing(Export *export, const Statements *code_copies, int64_t id) {
  for (size_t i = 0; i < code_copies->count; i++) {
    sqlite3_bind_int64(code_copies->items[i], 1, id);
    sqlite3_step(code_copies->items[i]);
    if (sqlite3_reset(code_copies->items[i]) != SQLITE_OK) return export_failed(export);
  }
  export->progress.done++;
  return true;
}

// The code of a pair that is the same is left out, unless a profile speaks of it. A RyuJIT listing has no samples of
// its own, and asking would parse it.
static bool choose_skipped(Export *export) {
  int64_t count = 0;
  bool skips_same = export->detail == DETAIL_CHANGED && export->has_diff;
  bool ok =
      export_run(export, "CREATE TEMP TABLE skipped (id INTEGER PRIMARY KEY)") &&
      (!skips_same || export_run(export, "INSERT INTO skipped SELECT base_id FROM diff WHERE status = 'same'"
                                         "  UNION SELECT diff_id FROM diff WHERE status = 'same';"
                                         "DELETE FROM skipped WHERE id IN (SELECT method_id FROM jit_profiled_blocks)"
                                         "  OR CASE WHEN (SELECT format FROM methods WHERE method_id = id) <> 'ryujit'"
                                         "     THEN EXISTS (SELECT 1 FROM jit_samples WHERE method_id = id) END")) &&
      export_integer(export, "SELECT count(*) FROM skipped", &count);
  export->lacks_code = count > 0;
  export->progress = (Progress){"exporting the code", .total = (uint64_t)(export->listings - count)};
  return ok;
}

// Listing by listing, not table by table, so that each is read and parsed once.
static bool copy_code(Export *export, const Statements *code_copies) {
  if (!choose_skipped(export)) return false;
  sqlite3_stmt *ids = export_prepare(export, "SELECT method_id FROM methods WHERE method_id NOT IN skipped ORDER BY 1");
  bool ok = ids != NULL;
  while (ok && sqlite3_step(ids) == SQLITE_ROW) ok = copy_listing(export, code_copies, sqlite3_column_int64(ids, 0));
  return (sqlite3_finalize(ids) == SQLITE_OK || export_failed(export)) && ok;
}

bool export_tables(Export *export) {
  Statements code_copies = {0};
  bool ok = true;
  for (const Table *const *table = tables; ok && *table; table++)
    ok = !is_exported(export, *table) || add_table(export, *table, &code_copies);
  ok = ok && export_integer(export, "SELECT count(*) FROM methods", &export->listings) &&
       (export->detail == DETAIL_METHODS || copy_code(export, &code_copies));
  for (size_t i = 0; i < code_copies.count; i++) sqlite3_finalize(code_copies.items[i]);
  vector_free(&code_copies);
  export->progress = (Progress){0};
  for (const Table *const *table = tables; ok && *table; table++)
    ok = !is_exported(export, *table) || export_create_indexes(export, *table);
  return ok;
}
