// jit_help: the declarations of tables and functions, and the comments of the views.
#include "tables/driver/functions.h"
#include "tables/driver/views.h"

typedef struct {
  Text object, name, type, doc;
  bool is_private;
} Entry;

typedef struct {
  Arena arena;
  VECTOR(Entry) entries;
  size_t next;
} State;

static void add(State *state, Text object, Text name, const char *type, Text doc) {
  arena_push(&state->arena, &state->entries, (Entry){object, name, text_of(type), doc, false});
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
static void add_view_column(State *state, const View *view, ViewColumn column) {
  Entry entry = {view->name, column.name, column.type, column.doc, view->is_private};
  for (size_t i = 0; !column.doc.length && i < state->entries.count; i++) {
    const Entry *earlier = &state->entries.items[i];
    bool is_better = !entry.doc.length || text_equal(earlier->object, LITERAL("diff"));
    if (!is_better || !text_equal(earlier->name, column.name) || !is_upper(text_at(earlier->type, 0))) continue;
    entry.type = earlier->type;
    entry.doc = earlier->doc;
  }
  arena_push(&state->arena, &state->entries, entry);
}

static void add_view(State *state, const View *view) {
  Text type = view->is_table ? LITERAL("table") : LITERAL("view");
  arena_push(&state->arena, &state->entries, (Entry){view->name, view->name, type, view->doc, view->is_private});
  ViewColumn column;
  for (Text rest = view->columns; view_take_column(&rest, &column);) add_view_column(state, view, column);
}

static bool start(Cursor *cursor) {
  State *state = cursor->state;
  for (const Table *const *table = tables; *table; table++) add_table(state, *table);
  for (const Function *const *function = functions; *function; function++) {
    add_object(state, (*function)->name, "function", (*function)->doc, (*function)->arguments);
  }
  Views views = views_read(&state->arena);
  for (size_t i = 0; i < views.count; i++) add_view(state, &views.items[i]);
  return !state->arena.failed || fail_memory(&cursor->error);
}

static bool next(Cursor *cursor) {
  State *state = cursor->state;
  Text wanted = cursor_argument(cursor, 0);
  while (state->next < state->entries.count) {
    const Entry *entry = cursor->item = &state->entries.items[state->next++];
    cursor->rowid = (int64_t)state->next;
    if (wanted.data ? text_equal(wanted, entry->object) : !entry->is_private) return true;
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
