// jit_help: the declarations of tables and functions, and the comments of the views.
#include "tables/driver/functions.h"
#include "tables/driver/views.h"

typedef struct {
  Text object, name, type, doc;
} Entry;

typedef struct {
  Arena arena;
  VECTOR(Entry) entries;
  size_t next;
} State;

static void add(State *state, Text object, Text name, const char *type, Text doc) {
  arena_push(&state->arena, &state->entries, (Entry){object, name, text_of(type), doc});
}

static void add_object(State *state, const char *name, const char *type, const char *doc, const Argument *arguments) {
  add(state, text_of(name), text_of(name), type, text_of(doc));
  for (size_t i = 0; i < MOST_ARGUMENTS && arguments[i].name; i++) {
    add(state, text_of(name), arena_format(&state->arena, "arg_%s", arguments[i].name),
        arguments[i].is_required ? "argument" : "optional argument", text_of(arguments[i].doc));
  }
}

static void add_table(State *state, const Table *table) {
  add_object(state, table->name, table->is_function ? "table-valued function" : "table", table->doc, table->arguments);
  for (const Column *column = table->columns; column < table->columns + table->column_count; column++) {
    add(state, text_of(table->name), text_of(column->name), type_names[column->type], text_of(column->doc));
  }
}

// A column without a comment is described by the first earlier one of its name, in `diff` if possible.
static void add_view_column(State *state, Text view, Text name, Text comment) {
  Entry entry = {view, name, text_take_word(&comment), NO_TEXT};
  entry.doc = text_trim(comment);
  for (size_t i = 0; !comment.length && i < state->entries.count; i++) {
    const Entry *earlier = &state->entries.items[i];
    bool is_better = !entry.doc.length || text_equal(earlier->object, LITERAL("diff"));
    if (!is_better || !text_equal(earlier->name, name) || !is_upper(text_at(earlier->type, 0))) continue;
    entry.type = earlier->type;
    entry.doc = earlier->doc;
  }
  arena_push(&state->arena, &state->entries, entry);
}

static void add_views(State *state, Text sql) {
  Text doc = NO_TEXT;
  Text view = NO_TEXT;
  while (sql.length) {
    Text line = text_trim(text_take_line(&sql));
    bool is_table = text_take(&line, LITERAL("CREATE TEMP TABLE IF NOT EXISTS "));
    if (is_table || text_take(&line, LITERAL("CREATE TEMP VIEW IF NOT EXISTS "))) {
      view = text_take_word(&line);
      add(state, view, view, is_table ? "table" : "view", doc);
    } else if (text_starts(line, LITERAL(")"))) {
      view = NO_TEXT;
    } else if (view.data) {
      Text comment = text_after(line, LITERAL("-- "));
      Text names = comment.data ? text_between(line.data, comment.data - 3) : line;
      while ((names = text_trim(names)).length) add_view_column(state, view, text_take_until(&names, ','), comment);
    } else if (text_take(&line, LITERAL("-- "))) {
      doc = doc.data ? arena_format(&state->arena, "%.*s %.*s", (int)doc.length, doc.data, TEXT_ARGS(line)) : line;
    } else {
      doc = NO_TEXT;
    }
  }
}

static bool start(Cursor *cursor) {
  State *state = cursor->state;
  for (const Table *const *table = tables; *table; table++) add_table(state, *table);
  for (const Function *const *function = functions; *function; function++) {
    add_object(state, (*function)->name, "function", (*function)->doc, (*function)->arguments);
  }
  for (const Resource *file = view_files; file->name; file++) add_views(state, text_of(file->text));
  return !state->arena.failed || fail_memory(&cursor->error);
}

static bool next(Cursor *cursor) {
  State *state = cursor->state;
  Text wanted = cursor_argument(cursor, 0);
  while (state->next < state->entries.count) {
    const Entry *entry = cursor->item = &state->entries.items[state->next++];
    cursor->rowid = (int64_t)state->next;
    if (!wanted.data || text_equal(wanted, entry->object)) return true;
  }
  return false;
}

static void stop(Cursor *cursor) {
  arena_free(&((State *)cursor->state)->arena);
}

// clang-format off
static const Column columns[] = {
  {"object", FIELD(Entry, object), .doc = "The table, view or function."},
  {"name", FIELD(Entry, name), .doc = "The column or argument; in the row for the object itself, its name."},
  {"type", FIELD(Entry, type), .doc = "A column's type in capitals; else what kind of object or argument it is."},
  {"doc", FIELD(Entry, doc), .doc = "What it is."},
};
// clang-format on

const Table jit_help_table = {
    "jit_help",          "A row for each table, view and function, and for each of their arguments and columns.",
    COLUMNS(columns),    .arguments = {{"object", "The one to describe.", false}},
    .is_function = true, .state_size = sizeof(State),
    .start = start,      .next = next,
    .stop = stop};
