// `jitsql query`: the user's own SQL, printed as a table, CSV or JSON.
#include <stdio.h>

#include "cli/command.h"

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

static int print_csv(sqlite3_stmt *statement, void *context) {
  int columns = sqlite3_column_count(statement);
  int code = sqlite3_step(statement);
  if (!columns || (code != SQLITE_ROW && code != SQLITE_DONE)) return code;
  for (int i = 0; i < columns; i++) print_csv_cell(text_of(sqlite3_column_name(statement, i)), true, i);
  for (putchar('\n'); code == SQLITE_ROW; code = sqlite3_step(statement)) {
    for (int i = 0; i < columns; i++) {
      bool is_text = !is_number(statement, i);
      print_csv_cell(cell_text(statement, i), is_text, i);
    }
    putchar('\n');
  }
  return code;
}

static void print_json_string(Text text) {
  putchar('"');
  for (size_t i = 0; i < text.length; i++) {
    unsigned char c = (unsigned char)text.data[i];
    if (c == '"' || c == '\\') putchar('\\');
    if (c == '\n') put(LITERAL("\\n"));
    if (c < ' ' && c != '\n') printf("\\u%04x", c);
    if (c >= ' ') putchar(c);
  }
  putchar('"');
}

static void print_json_value(sqlite3_stmt *statement, int column) {
  int type = sqlite3_column_type(statement, column);
  if (type == SQLITE_NULL || (type == SQLITE_FLOAT && !isfinite(sqlite3_column_double(statement, column)))) {
    put(LITERAL("null"));
  } else {
    (type <= SQLITE_FLOAT ? put : print_json_string)(cell_text(statement, column));
  }
}

static int print_json(sqlite3_stmt *statement, void *context) {
  int code = sqlite3_step(statement);
  if (!sqlite3_column_count(statement) || (code != SQLITE_ROW && code != SQLITE_DONE)) return code;
  putchar('[');
  for (const char *separator = ""; code == SQLITE_ROW; code = sqlite3_step(statement), separator = ",\n ") {
    printf("%s{", separator);
    for (int i = 0; i < sqlite3_column_count(statement); i++) {
      if (i) putchar(',');
      print_json_string(text_of(sqlite3_column_name(statement, i)));
      putchar(':');
      print_json_value(statement, i);
    }
    putchar('}');
  }
  if (code == SQLITE_DONE) puts("]");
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
  Layout *layouts = arena_zeros(&arena, Layout, columns);
  int code = layouts ? SQLITE_ROW : SQLITE_NOMEM;
  for (int i = 0; layouts && i < (int)columns; i++)
    add_cell(&arena, &cells, &layouts[i], text_of(sqlite3_column_name(statement, i)));
  while (code == SQLITE_ROW && !arena.failed && (code = sqlite3_step(statement)) == SQLITE_ROW) {
    for (int i = 0; i < (int)columns; i++) {
      layouts[i].has_text |= !is_number(statement, i) && sqlite3_column_type(statement, i) != SQLITE_NULL;
      add_cell(&arena, &cells, &layouts[i], cell_text(statement, i));
    }
  }
  if (arena.failed) code = SQLITE_NOMEM;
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
  int status = run_script(invocation, "open_any.sql");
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
