// `jitsql query`: the user's own SQL, printed as a table, CSV or JSON.
#include <stdio.h>

#include "base/json.h"
#include "cli/command.h"
#include "cli/visible.h"

typedef VECTOR(Text) Cells;

static Text cell_text(sqlite3_stmt *statement, int column) {
  const char *text = (const char *)sqlite3_column_text(statement, column);
  return (Text){text, (size_t)sqlite3_column_bytes(statement, column)};
}

static bool is_number(sqlite3_stmt *statement, int column) {
  return sqlite3_column_type(statement, column) <= SQLITE_FLOAT;
}

static void put(Text text) {
  if (text.length) (void)fwrite(text.data, 1, text.length, stdout);
}

// How the cells of one statement are shown to people.
typedef struct {
  sqlite3_stmt *statement;
  Names names;
  Buffer text;
} Display;

static Display display_for(sqlite3_stmt *statement) {
  return (Display){statement, .names = {.db = sqlite3_db_handle(statement)}};
}

// Good until the next call. A query may read a dump by its path, whose names the connection does not list, so the
// columns that hold names are kept to one line in any case.
static Text visible_cell(Display *display, Text text, int column) {
  if (plain_length(text) == text.length) return text;
  buffer_clear(&display->text);
  if (text_find_char(text, '\n') &&
      text_is_one_of(text_of(sqlite3_column_name(display->statement, column)), "*file path dump method_key message")) {
    append_visible_line(&display->text, text);
  } else {
    append_visible_lines(&display->text, text, &display->names);
  }
  return buffer_string(&display->text) ? buffer_text(&display->text) : NO_TEXT;
}

static int display_end(Display *display, int code) {
  if (display->text.failed) code = SQLITE_NOMEM;
  buffer_free(&display->text);
  arena_free(&display->names.arena);
  return code;
}

// A spreadsheet runs a cell that starts like a formula, so such text gets an apostrophe. A lone sign is harmless.
static void print_csv_cell(Text text, bool is_text, int column) {
  size_t blanks = text.length ? strspn(text.data, " \t\r\n") : 0; // some spreadsheets trim them first
  bool is_formula = is_text && text.length > 1 && (strspn(text.data, "\t\r") || strspn(text.data + blanks, "=+-@"));
  bool is_quoted = is_formula || (text.data && (!text.length || strpbrk(text.data, ",;\t\"\r\n")));
  printf("%s%s%s", column ? "," : "", is_quoted ? "\"" : "", is_formula ? "'" : "");
  for (size_t i = 0; i < text.length; i++) {
    if (text.data[i] == '"') putchar('"');
    putchar(text.data[i]);
  }
  if (is_quoted) putchar('"');
}

// A file or a pipe gets every character as it is.
static int print_csv(sqlite3_stmt *statement, void *context) {
  int columns = sqlite3_column_count(statement);
  int code = sqlite3_step(statement);
  if (!columns || (code != SQLITE_ROW && code != SQLITE_DONE)) return code;
  bool is_shown = is_terminal(stdout);
  Display display = display_for(statement);
  for (int i = 0; i < columns; i++) {
    Text name = text_of(sqlite3_column_name(statement, i));
    print_csv_cell(is_shown ? visible_cell(&display, name, i) : name, true, i);
  }
  for (putchar('\n'); code == SQLITE_ROW; code = sqlite3_step(statement)) {
    for (int i = 0; i < columns; i++) {
      bool is_text = !is_number(statement, i);
      Text text = cell_text(statement, i);
      print_csv_cell(is_shown ? visible_cell(&display, text, i) : text, is_text, i);
    }
    putchar('\n');
  }
  return display_end(&display, code);
}

// JSON's own escapes keep the data, and keep it from a terminal. A byte that is not UTF-8 has none.
static void append_visible_string(Buffer *json, Text text) {
  enum { REPLACEMENT_CHARACTER = 0xFFFD };
  buffer_append_char(json, '"');
  while (text.length) {
    Character next = first_character(text);
    if (is_plain(text.data[0])) next.length = plain_length(text);
    if (next.is_hidden) {
      json_append_escape(json, (uint16_t)(next.code == UNKNOWN ? REPLACEMENT_CHARACTER : next.code));
    } else {
      json_append_text(json, text_head(text, next.length));
    }
    text = text_from(text, next.length);
  }
  buffer_append_char(json, '"');
}

static void append_json_value(Buffer *json, sqlite3_stmt *statement, int column) {
  int type = sqlite3_column_type(statement, column);
  if (type == SQLITE_NULL || (type == SQLITE_FLOAT && !isfinite(sqlite3_column_double(statement, column)))) {
    buffer_append(json, LITERAL("null"));
  } else {
    (type <= SQLITE_FLOAT ? buffer_append : append_visible_string)(json, cell_text(statement, column));
  }
}

static void append_json_members(Buffer *json, sqlite3_stmt *statement) {
  for (int i = 0; i < sqlite3_column_count(statement); i++) {
    if (i) buffer_append_char(json, ',');
    append_visible_string(json, text_of(sqlite3_column_name(statement, i)));
    buffer_append_char(json, ':');
    append_json_value(json, statement, i);
  }
}

static int print_json(sqlite3_stmt *statement, void *context) {
  int code = sqlite3_step(statement);
  if (!sqlite3_column_count(statement) || (code != SQLITE_ROW && code != SQLITE_DONE)) return code;
  Buffer members = {0};
  putchar('[');
  for (const char *separator = ""; code == SQLITE_ROW; separator = ",\n ") {
    buffer_clear(&members);
    append_json_members(&members, statement);
    if (buffer_string(&members)) printf("%s{%s}", separator, members.data);
    code = members.failed ? SQLITE_NOMEM : sqlite3_step(statement);
  }
  if (code == SQLITE_DONE) puts("]");
  buffer_free(&members);
  return code;
}

typedef struct {
  size_t width;
  bool has_text;
} Layout;

static size_t characters(Text text) {
  size_t count = 0;
  for (size_t i = 0; i < text.length; i++) count += (text.data[i] & 0xC0) != 0x80;
  return count;
}

static void add_cell(Arena *arena, Cells *cells, Layout *layout, Text text) {
  arena_push(arena, cells, arena_copy(arena, text));
  while (text.length) {
    size_t width = characters(text_take_line(&text));
    layout->width = MAX_OF(layout->width, width);
  }
}

// A cell of several lines makes its row as many lines high.
static void print_row(Text *cells, const Layout *layouts, size_t columns) {
  for (bool has_more = true; has_more; putchar('\n')) {
    has_more = false;
    size_t owed = 0; // blanks are printed only before more text
    for (size_t i = 0; i < columns; i++) {
      Text line = text_take_line(&cells[i]);
      size_t padding = layouts[i].width - characters(line);
      owed += layouts[i].has_text ? 0 : padding;
      if (line.length) printf("%*s", (int)owed, "");
      put(line);
      owed = (line.length ? 0 : owed) + (layouts[i].has_text ? padding : 0) + 2;
      has_more |= cells[i].length > 0;
    }
  }
}

static void print_rule(const Layout *layouts, size_t columns) {
  for (size_t i = 0; i < columns; i++) {
    for (size_t dash = 0; dash < layouts[i].width; dash++) putchar('-');
    put(i + 1 < columns ? LITERAL("  ") : LITERAL("\n"));
  }
}

int print_table(sqlite3_stmt *statement, void *context) {
  size_t columns = (size_t)sqlite3_column_count(statement);
  Arena arena = {0};
  Cells cells = {0};
  Display display = display_for(statement);
  Layout *layouts = arena_zeros(&arena, Layout, columns);
  int code = layouts ? SQLITE_ROW : SQLITE_NOMEM;
  for (int i = 0; layouts && i < (int)columns; i++)
    add_cell(&arena, &cells, &layouts[i], visible_cell(&display, text_of(sqlite3_column_name(statement, i)), i));
  while (code == SQLITE_ROW && !arena.failed && (code = sqlite3_step(statement)) == SQLITE_ROW) {
    for (int i = 0; i < (int)columns; i++) {
      layouts[i].has_text |= !is_number(statement, i) && sqlite3_column_type(statement, i) != SQLITE_NULL;
      add_cell(&arena, &cells, &layouts[i], visible_cell(&display, cell_text(statement, i), i));
    }
  }
  code = display_end(&display, arena.failed ? SQLITE_NOMEM : code);
  for (size_t first = 0; code == SQLITE_DONE && first < cells.count; first += columns) {
    print_row(cells.items + first, layouts, columns);
    if (!first) print_rule(layouts, columns);
  }
  arena_free(&arena);
  return code;
}

static int run_query(Invocation *invocation) {
  Text format = text_of(value_of(invocation, "format"));
  bool is_csv = value_of(invocation, "csv") || text_equal(format, LITERAL("csv"));
  bool is_json = value_of(invocation, "json") || text_equal(format, LITERAL("json"));
  if (is_csv + is_json + text_equal(format, LITERAL("table")) > 1)
    return complain("--csv, --json and --format ask for different formats");
  int status = run_script(invocation, "common/open_any.sql");
  return status ? status
                : run_sql(invocation, value_of(invocation, "sql"),
                          is_csv    ? print_csv
                          : is_json ? print_json
                                    : print_table,
                          NULL);
}

// clang-format off
const Command query_command = {"query", "Run SQL, after opening one dump or comparing two.", {
  {"sql", PARAMETER_OPERAND, .doc = "one or more statements"},
  OPTIONAL_DUMP_OPERANDS,
  {"format", PARAMETER_TEXT, .doc = "how to print the rows", .choices = "table csv json"},
  {"csv", PARAMETER_SWITCH, .doc = "short for --format csv"},
  {"json", PARAMETER_SWITCH, .doc = "short for --format json"},
  COMPARISON_FLAGS,
}, run_query};
// clang-format on
