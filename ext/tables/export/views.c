// Stores the views, over the bare table names, and leaves out those that the file cannot answer truly: one that reads
// what is missing, and one that reads code which is there for some listings only, unless its tag says that those
// suffice. A view that calls a table such as diff_lines, which only the extension has, is stored as a table of its
// rows.
#include "tables/driver/views.h"
#include "tables/driver/sql_tokens.h"
#include "tables/export/export.h"

// A view in the file's terms.
typedef struct {
  const View *view;
  const char *name;
  Text definition;
  bool needs_extension;
  const Table *lacking; // one of which it needs all, and the file has only some
} Translated;

typedef VECTOR(Translated) Translations;

static const Table *table_by_second_name(Text word) {
  if (!text_take(&word, LITERAL("jit_"))) return NULL;
  const Table *const *table = tables;
  while (*table && ((*table)->is_function || !text_equal(word, text_of((*table)->name)))) table++;
  return *table;
}

static const Translated *find_partial(const Translations *earlier, Text name) {
  for (size_t i = 0; i < earlier->count; i++) {
    if (earlier->items[i].lacking && text_equal(earlier->items[i].view->name, name)) return &earlier->items[i];
  }
  return NULL;
}

static Text as_subquery(Arena *arena, const Translated *translated) {
  Text definition = translated->definition;
  Text body = text_after(definition, LITERAL("\n) AS"));
  return arena_format(arena, "(WITH %.*s (%s\n) SELECT * FROM %s)", (int)(definition.length - body.length),
                      definition.data, body.data, translated->name);
}

// A view that is left out for want of some listings still serves one that needs only the others, as a subquery.
static Translated translate(const Export *export, const Translations *earlier, const View *view) {
  Arena *arena = export->arena;
  Translated translated = {.view = view, .name = arena_copy(arena, view->name).data};
  Buffer sql = {0};
  for (Text rest = view->definition, previous = NO_TEXT; rest.length;) {
    Text token = sql_take_token(&rest);
    const Table *table = table_by_second_name(token);
    const Translated *partial = text_is_one_of(previous, "FROM JOIN") ? find_partial(earlier, token) : NULL;
    translated.needs_extension |= table && table_needs_arguments(table);
    if (table && export_lacks_rows(export, table)) translated.lacking = table;
    if (partial) translated.lacking = partial->lacking;
    buffer_append(&sql, table ? text_of(table->name) : partial ? as_subquery(arena, partial) : token);
    if (is_word(*token.data) || *token.data == ',') previous = token;
  }
  if (view->needs_some_code_only) translated.lacking = NULL;
  translated.definition = arena_copy(arena, buffer_text(&sql));
  arena->failed |= sql.failed;
  buffer_free(&sql);
  return translated;
}

static bool copy_row(Export *export, sqlite3_stmt *from, const char *table) {
  sqlite3_str *values = sqlite3_str_new(export->db);
  for (int i = 0; i < sqlite3_column_count(from); i++) sqlite3_str_appendall(values, i ? ", ?" : "?");
  char *list = sqlite3_str_finish(values);
  sqlite3_stmt *insert = list ? export_prepare(export, "INSERT INTO \"%w\" VALUES (%s)", table, list) : NULL;
  sqlite3_free(list);
  if (!insert) return fail_memory(export->error);
  int code = SQLITE_OK;
  for (int i = 0; code == SQLITE_OK && i < sqlite3_column_count(from); i++)
    code = sqlite3_bind_value(insert, i + 1, sqlite3_column_value(from, i));
  bool ok = (code == SQLITE_OK && sqlite3_step(insert) == SQLITE_DONE) || export_failed(export);
  sqlite3_finalize(insert);
  return ok;
}

// A table among the views holds the user's own settings. A connection that lacks it has the defaults.
static bool copy_settings(Export *export, const char *table) {
  sqlite3 *live = export->source->db;
  Text sql = arena_format(export->arena, "SELECT * FROM temp.%s", table);
  if (!sql.data) return fail_memory(export->error);
  sqlite3_stmt *rows = NULL;
  if (sqlite3_prepare_v2(live, sql.data, -1, &rows, NULL) == SQLITE_ERROR) return true;
  if (!rows) return fail_sqlite(export->error, live, export->failure);
  bool ok = export_run(export, "DELETE FROM \"%w\"", table);
  while (ok && sqlite3_step(rows) == SQLITE_ROW) ok = copy_row(export, rows, table);
  return (sqlite3_finalize(rows) == SQLITE_OK || fail_sqlite(export->error, live, export->failure)) && ok;
}

static bool omit(Export *export, const char *view, const char *reason) {
  return export_run(export, "INSERT INTO omitted_views VALUES (%Q, %Q)", view, reason);
}

static bool store_rows(Export *export, const Translated *translated) {
  const char *rows = as_subquery(export->arena, translated).data;
  const char *obstacle = NULL;
  return export_try_reading(export, rows, &obstacle) &&
         (obstacle ? omit(export, translated->name, obstacle)
                   : export_run(export, "CREATE TABLE %s AS SELECT * FROM %s", translated->name, rows));
}

static bool is_stored_as_view(const Translated *translated) {
  return !translated->lacking && !translated->needs_extension && !translated->view->is_table;
}

static bool store(Export *export, const Translated *translated) {
  const char *name = translated->name;
  if (is_stored_as_view(translated)) return export_run(export, "CREATE VIEW %s", translated->definition.data);
  if (translated->lacking)
    return omit(export, name, arena_format(export->arena, "needs all of %s", translated->lacking->name).data);
  if (translated->needs_extension) return store_rows(export, translated);
  return export_run(export, "CREATE TABLE %s", translated->definition.data) && copy_settings(export, name);
}

// SQLite resolves a view's names only when it is used.
static bool drop_if_unusable(Export *export, const char *view) {
  const char *obstacle = NULL;
  return export_try_reading(export, view, &obstacle) &&
         (!obstacle || (omit(export, view, obstacle) && export_run(export, "DROP VIEW %s", view)));
}

// Private views are described too: `help` is what tells ours from the user's when the file is to be replaced.
static bool describe_views(Export *export) {
  return export_run(export, "INSERT INTO help SELECT * FROM jit_help WHERE object IN (SELECT name FROM sqlite_schema)"
                            " AND object NOT IN (SELECT object FROM help);"
                            "INSERT INTO help SELECT h.* FROM sqlite_schema AS s CROSS JOIN jit_help(s.name) AS h"
                            " WHERE s.type <> 'index' AND s.name NOT IN (SELECT object FROM help)");
}

bool export_views(Export *export) {
  Arena *arena = export->arena;
  Views views = views_read(arena);
  Translations done = {0};
  for (size_t i = 0; i < views.count; i++) {
    Translated translated = translate(export, &done, &views.items[i]);
    arena_push(arena, &done, translated);
    if (arena->failed) return fail_memory(export->error);
    if (!export_watch_name(export, translated.name) || !store(export, &translated)) return false;
  }
  for (size_t i = 0; i < done.count; i++) {
    if (is_stored_as_view(&done.items[i]) && !drop_if_unusable(export, done.items[i].name)) return false;
  }
  return arena->failed ? fail_memory(export->error) : describe_views(export);
}
