#include "tables/driver/views.h"

#include <assert.h>

#include "tables/driver/sql_tokens.h"

bool views_install(sqlite3 *db, Error *error) {
  for (const Resource *file = view_files; file->name; file++) {
    int code = sqlite3_exec(db, file->text, NULL, NULL, NULL);
    if (code == SQLITE_READONLY) return true;
    if (code != SQLITE_OK) return fail_sqlite(error, db, "cannot create the views");
  }
  return true;
}

static void read_comment(Arena *arena, Text line, View *view) {
  if (text_equal(line, LITERAL("@private"))) {
    view->is_private = true;
  } else if (text_take(&line, LITERAL("@needs "))) {
    view->needs_some_code_only = text_equal(line, LITERAL("changed code")) || text_equal(line, LITERAL("sampled code"));
  } else if (view->doc.data) {
    view->doc = arena_format(arena, "%.*s %.*s", (int)view->doc.length, view->doc.data, (int)line.length, line.data);
  } else {
    view->doc = line;
  }
}

static Text take_statement(Text *sql) {
  const char *start = sql->data;
  while (sql->length && *sql->data != ';') sql_take_token(sql);
  return text_between(start, sql->data);
}

// `sql` starts with the name.
static void read_definition(Text *sql, View *view) {
  Text rest = view->definition = take_statement(sql);
  Text first_line = text_take_line(&rest);
  view->name = text_take_word(&first_line);
  const char *end = text_find(rest, LITERAL("\n)"));
  assert(end);
  view->columns = end ? text_between(rest.data, end) : NO_TEXT;
}

static void read_file(Arena *arena, Text sql, Views *views) {
  View view = {0};
  while (sql.length) {
    if (text_take(&sql, LITERAL("-- "))) {
      read_comment(arena, text_trim(text_take_line(&sql)), &view);
      continue;
    }
    view.is_table = text_take(&sql, LITERAL("CREATE TEMP TABLE IF NOT EXISTS "));
    if (view.is_table || text_take(&sql, LITERAL("CREATE TEMP VIEW IF NOT EXISTS "))) {
      read_definition(&sql, &view);
      arena_push(arena, views, view);
    }
    text_take_line(&sql);
    view = (View){0};
  }
}

Views views_read(Arena *arena) {
  Views views = {0};
  for (const Resource *file = view_files; file->name; file++) read_file(arena, text_of(file->text), &views);
  return views;
}

// A comment describes each name on its line.
bool view_take_column(Text *columns, ViewColumn *column) {
  Text token = NO_TEXT;
  while (columns->length && !is_word(text_at(token, 0))) token = sql_take_token(columns);
  Text rest = *columns;
  Text comment = text_after(text_take_line(&rest), LITERAL("-- "));
  column->name = token;
  column->type = text_take_word(&comment);
  column->doc = text_trim(comment);
  return is_word(text_at(token, 0));
}
