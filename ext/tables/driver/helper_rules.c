#include "tables/driver/helper_rules.h"

#include "tables/driver/views.h"

// The table is made along with the views. Until then, or where it cannot be, its definition gives the same rows.
static int prepare_rows(sqlite3 *db, sqlite3_stmt **rows) {
  if (sqlite3_table_column_metadata(db, "temp", "helper_kinds", NULL, NULL, NULL, NULL, NULL, NULL) == SQLITE_OK)
    return sqlite3_prepare_v2(db, "SELECT kind, pattern FROM temp.helper_kinds", -1, rows, NULL);
  const Resource *file = view_files;
  while (!text_ends(text_of(file->name), LITERAL("helper_kinds.sql"))) file++;
  return sqlite3_prepare_v2(db, text_after(text_of(file->text), LITERAL(" helper_kinds AS ")).data, -1, rows, NULL);
}

static bool add_row(Arena *arena, sqlite3_stmt *row, HelperRules *rules, Error *error) {
  if (sqlite3_column_type(row, 0) == SQLITE_NULL || sqlite3_column_type(row, 1) == SQLITE_NULL)
    return fail(error, "a row of helper_kinds has no kind or no pattern");
  Text name = text_of((const char *)sqlite3_column_text(row, 0));
  Text pattern = text_of((const char *)sqlite3_column_text(row, 1));
  if (!name.data || !pattern.data) return fail_memory(error);
  for (SiteKind kind = 0; kind < SITE_KINDS; kind++) {
    if (!text_equal(name, text_of(site_kind_names[kind]))) continue;
    helper_rules_add(rules, arena, kind, pattern);
    return !arena->failed || fail_memory(error);
  }
  return fail(error, "helper_kinds has the kind '%.*s', which is no kind of site: see jit_help('sites')",
              TEXT_ARGS(name));
}

const HelperRules *connection_helper_rules(Connection *connection, Error *error) {
  if (connection->helper_rules) return connection->helper_rules;
  HelperRules *rules = arena_zeros(&connection->scratch, HelperRules, 1);
  if (!rules) {
    fail_memory(error);
    return NULL;
  }
  rules->glob = sqlite3_strglob;
  sqlite3_stmt *rows = NULL;
  bool ok = prepare_rows(connection->db, &rows) == SQLITE_OK ||
            fail_sqlite(error, connection->db, "cannot read helper_kinds");
  while (ok && sqlite3_step(rows) == SQLITE_ROW) ok = add_row(&connection->scratch, rows, rules, error);
  if (sqlite3_finalize(rows) != SQLITE_OK && ok) ok = fail_sqlite(error, connection->db, "cannot read helper_kinds");
  return connection->helper_rules = ok ? rules : NULL;
}
