// Stores the views, over the bare table names, and leaves out those that the file cannot answer truly: one that reads
// what is missing, and one that reads code which is there for some listings only, unless its MARKER says that those
// suffice. A view that calls a table such as diff_lines, which only the extension has, is stored as a table of its
// rows.
#include "tables/driver/views.h"
#include "tables/export/export.h"

#define DEFINITION "CREATE TEMP "
#define MARKER "-- Reads only code that "

// A view that was left out for want of some listings. One with the MARKER may still read it, as a subquery.
typedef struct {
  Text name, subquery;
  const Table *lacking;
} PartialView;

typedef VECTOR(PartialView) PartialViews;

typedef struct {
  Text kind, name;
  Buffer sql; // from the name to the end, without the semicolon
  bool is_marked, needs_extension;
  const Table *lacking; // one that it reads, of which the file lacks rows
} Definition;

// A comment, a string, a word or one character.
static Text take_token(Text *sql) {
  const char *end = sql->data + 1;
  const char *closer = text_starts(*sql, LITERAL("--")) ? "\n" : text_starts(*sql, LITERAL("/*")) ? "*/" : NULL;
  if (closer || *sql->data == '\'') {
    Text after = text_after(text_from(*sql, 1), text_of(closer ? closer : "'"));
    end = after.data ? after.data : text_end(*sql);
  }
  while (is_word(*sql->data) && end < text_end(*sql) && is_word(*end)) end++;
  Text token = text_between(sql->data, end);
  *sql = text_between(end, text_end(*sql));
  return token;
}

static const Table *table_by_second_name(Text word) {
  if (!text_take(&word, LITERAL("jit_"))) return NULL;
  const Table *const *table = tables;
  while (*table && ((*table)->is_function || !text_equal(word, text_of((*table)->name)))) table++;
  return *table;
}

static const PartialView *find_partial(const PartialViews *partials, Text name) {
  for (size_t i = 0; i < partials->count; i++) {
    if (text_equal(partials->items[i].name, name)) return &partials->items[i];
  }
  return NULL;
}

// `sql` starts after CREATE TEMP, and is left after the statement.
static Definition translate(const Export *export, const PartialViews *partials, Text *sql) {
  Definition definition = {.kind = text_take_word(sql)};
  text_take(sql, LITERAL(" IF NOT EXISTS"));
  *sql = text_trim_start(*sql);
  for (Text previous = NO_TEXT; sql->length && !text_take(sql, LITERAL(";"));) {
    Text token = take_token(sql);
    const Table *table = table_by_second_name(token);
    const PartialView *partial = text_is_one_of(previous, "FROM JOIN") ? find_partial(partials, token) : NULL;
    if (!definition.name.data) definition.name = token;
    definition.is_marked |= text_starts(token, LITERAL(MARKER));
    definition.needs_extension |= table && table->arguments[0].is_required;
    if (table && export_lacks_rows(export, table)) definition.lacking = table;
    if (partial) definition.lacking = partial->lacking;
    buffer_append(&definition.sql, table ? text_of(table->name) : partial ? partial->subquery : token);
    if (is_word(*token.data) || *token.data == ',') previous = token;
  }
  return definition;
}

static bool omit(Export *export, const char *view, const char *reason) {
  return export_run(export, "INSERT INTO omitted_views VALUES (%Q, %Q); DROP VIEW IF EXISTS \"%w\"", view, reason,
                    view);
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

static Text as_subquery(Arena *arena, const char *name, Text definition) {
  Text body = text_after(definition, LITERAL("\n) AS"));
  if (!body.data) return text_of(name);
  return arena_format(arena, "(WITH %.*s (%s\n) SELECT * FROM %s)", (int)(body.data - definition.data), definition.data,
                      body.data, name);
}

// SQLite resolves a view's names only when it is used. Sets `is_usable`, and says in omitted_views why not.
static bool try_view(Export *export, const char *view, const char *rows, bool *is_usable) {
  Text sql = arena_format(export->arena, "SELECT * FROM %s", rows);
  if (!sql.data) return fail_memory(export->error);
  sqlite3_stmt *statement = NULL;
  int code = sqlite3_prepare_v2(export->db, sql.data, -1, &statement, NULL);
  sqlite3_finalize(statement);
  *is_usable = code == SQLITE_OK;
  if (code != SQLITE_ERROR) return *is_usable || export_failed(export);
  Text message = text_of(sqlite3_errmsg(export->db));
  bool is_missing = text_take(&message, LITERAL("no such table: "));
  text_take(&message, LITERAL("main."));
  return omit(export, view, arena_format(export->arena, "%s%.*s", is_missing ? "needs " : "", TEXT_ARGS(message)).data);
}

static bool store_rows(Export *export, const char *view, Text definition) {
  const char *rows = as_subquery(export->arena, view, definition).data;
  bool is_usable = false;
  if (!rows) return fail_memory(export->error);
  return try_view(export, view, rows, &is_usable) &&
         (!is_usable || export_run(export, "CREATE TABLE %s AS SELECT * FROM %s", view, rows));
}

static bool add_definition(Export *export, PartialViews *partials, Text *sql) {
  Arena *arena = export->arena;
  Definition definition = translate(export, partials, sql);
  const char *name = arena_copy(arena, definition.name).data;
  bool ok;
  if (!name || !buffer_string(&definition.sql)) {
    ok = fail_memory(export->error);
  } else if (definition.lacking && !definition.is_marked) {
    Text subquery = as_subquery(arena, name, buffer_text(&definition.sql));
    arena_push(arena, partials, (PartialView){definition.name, subquery, definition.lacking});
    ok = omit(export, name, arena_format(arena, "needs all of %s", definition.lacking->name).data);
  } else if (definition.needs_extension) {
    ok = store_rows(export, name, buffer_text(&definition.sql));
  } else {
    bool is_table = text_equal(definition.kind, LITERAL("TABLE"));
    ok = export_run(export, "CREATE %s %s", is_table ? "TABLE" : "VIEW", definition.sql.data) &&
         (!is_table || copy_settings(export, name));
  }
  buffer_free(&definition.sql);
  return ok && (!arena->failed || fail_memory(export->error));
}

static bool omit_unusable(Export *export) {
  TextList views = {0};
  sqlite3_stmt *names = export_prepare(export, "SELECT name FROM sqlite_schema WHERE type = 'view'");
  if (!names) return false;
  while (sqlite3_step(names) == SQLITE_ROW)
    arena_push(export->arena, &views, arena_copy(export->arena, value_text(sqlite3_column_value(names, 0))));
  bool ok = sqlite3_finalize(names) == SQLITE_OK || export_failed(export);
  for (size_t i = 0; ok && i < views.count; i++) {
    const char *view = views.items[i].data;
    bool is_usable;
    ok = view ? try_view(export, view, view, &is_usable) : fail_memory(export->error);
  }
  return ok;
}

bool export_views(Export *export) {
  PartialViews partials = {0};
  for (const Resource *file = view_files; file->name; file++) {
    for (Text sql = text_of(file->text); (sql = text_after(sql, LITERAL(DEFINITION))).data;) {
      if (!add_definition(export, &partials, &sql)) return false;
    }
  }
  return omit_unusable(export) &&
         export_run(export, "INSERT INTO help SELECT * FROM jit_help WHERE object IN (SELECT name FROM sqlite_schema)"
                            " AND object NOT IN (SELECT object FROM help)") &&
         (!export->arena->failed || fail_memory(export->error));
}
