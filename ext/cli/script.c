// Runs SQL with a command's parameters.
#include <errno.h>
#include <stdio.h>

#include "cli/command.h"
#include "cli/visible.h"

// Takes over the message.
static int print_error(Buffer *message) {
  (void)fflush(stdout);
  (void)fprintf(stderr, "jitsql: %s\n", buffer_string(message) ? message->data : "out of memory");
  buffer_free(message);
  return EXIT_USAGE;
}

int complain(const char *format, ...) {
  Arena arena = {0};
  va_list arguments;
  va_start(arguments, format);
  Text text = arena_vformat(&arena, format, arguments);
  va_end(arguments);
  Buffer message = {.failed = arena.failed};
  append_visible_line(&message, text);
  arena_free(&arena);
  return print_error(&message);
}

const char *report_text(const char *file_name) {
  const Resource *file = report_files;
  while (file->name && strcmp(file->name, file_name) != 0) file++;
  if (!file->name) complain("this build lacks %s", file_name);
  return file->text;
}

const char *read_sql_file(Invocation *invocation, const char *path) {
  FILE *file = fopen(path, "rb");
  Buffer bytes = {0};
  char chunk[4096] = "";
  while (file && !feof(file) && !ferror(file))
    buffer_append(&bytes, (Text){chunk, fread(chunk, 1, sizeof chunk, file)});
  const char *cause = !file || ferror(file) ? strerror(errno) : NULL;
  if (file) (void)fclose(file);
  Text text = buffer_text(&bytes);
  text_take(&text, LITERAL("\xEF\xBB\xBF"));
  const char *sql = text.length ? arena_copy(&invocation->arena, text).data : "";
  if (!cause && (bytes.failed || !sql)) cause = "out of memory";
  if (!cause && strlen(sql) != text.length) cause = "it is not UTF-8 text; if it is UTF-16, save it as UTF-8";
  buffer_free(&bytes);
  if (cause) complain("cannot read '%s': %s", path, cause);
  return cause ? NULL : sql;
}

static bool uses_color(const Invocation *invocation) {
  Text choice = text_of(value_of(invocation, "color"));
  if (text_is_one_of(choice, "always never")) return text_equal(choice, LITERAL("always"));
  return is_terminal(stdout) && !text_of(getenv("NO_COLOR")).length &&
         !text_equal(text_of(getenv("TERM")), LITERAL("dumb"));
}

static void bind_parameter(sqlite3_stmt *statement, const Parameter *parameter, const char *value) {
  char name[64];
  sqlite3_snprintf(sizeof name, name, ":%s", parameter->name);
  for (char *dash; (dash = strchr(name, '-')) != NULL;) *dash = '_';
  int at = sqlite3_bind_parameter_index(statement, name);
  if (!at) return;
  if (!takes_number(parameter->kind) && parameter->kind != PARAMETER_SWITCH) {
    sqlite3_bind_text(statement, at, value, -1, SQLITE_STATIC);
    return;
  }
  double number = strtod(value, NULL);
  if (is_whole(number) && (parameter->kind >= PARAMETER_COUNT || !strpbrk(value, ".eE"))) {
    sqlite3_bind_int64(statement, at, (int64_t)number);
  } else {
    sqlite3_bind_double(statement, at, number);
  }
}

static void bind_all(const Invocation *invocation, sqlite3_stmt *statement) {
  int width = sqlite3_bind_parameter_index(statement, ":width");
  if (width && terminal_width()) sqlite3_bind_int(statement, width, terminal_width());
  for (size_t i = 0; i < MOST_PARAMETERS; i++) {
    if (invocation->values[i]) bind_parameter(statement, &invocation->command->parameters[i], invocation->values[i]);
  }
  int color = sqlite3_bind_parameter_index(statement, ":color");
  if (color) sqlite3_bind_int(statement, color, uses_color(invocation));
}

int run_sql(Invocation *invocation, const char *sql, RowPrinter *print, void *context) {
  int status = 0;
  for (int code = SQLITE_OK; *sql && code != SQLITE_ABORT && !status;) {
    sqlite3_stmt *statement = NULL;
    code = sqlite3_prepare_v2(invocation->db, sql, -1, &statement, &sql);
    if (statement) {
      bind_all(invocation, statement);
      bool writes_file = sqlite3_strlike("%jit\\_export%", sqlite3_sql(statement), '\\') == 0;
      if (writes_file) catch_stop_signals(invocation->db);
      code = print(statement, context);
      if (writes_file) release_stop_signals();
    }
    if (code != SQLITE_OK && code != SQLITE_DONE && code != SQLITE_ABORT)
      status = complain("%s", sqlite3_errmsg(invocation->db));
    if (!status && was_asked_to_stop()) status = complain("interrupted");
    sqlite3_finalize(statement);
  }
  return status;
}

typedef struct {
  const Invocation *invocation;
  Audience audience;
  Buffer *text;
  bool prints; // each line, so that the text holds only one
  int status;
} Lines;

static Names names_for(const Invocation *invocation) {
  Names names = {.db = invocation->db};
  for (size_t i = 0; i < MOST_PARAMETERS; i++) {
    if (!invocation->command->parameters[i].is_prose) names_add(&names, text_of(invocation->values[i]));
  }
  return names;
}

static void add_line(Lines *lines, Text line, Names *names) {
  if (lines->audience == FOR_PEOPLE) append_visible_lines(lines->text, line, names);
  if (lines->audience == FOR_PROGRAMS) buffer_append(lines->text, line);
  buffer_append_char(lines->text, '\n');
  if (!lines->prints || lines->text->failed) return;
  (void)fwrite(lines->text->data, 1, lines->text->length, stdout); // main reports a failure
  buffer_clear(lines->text);
}

static int add_lines(sqlite3_stmt *statement, void *context) {
  Lines *lines = context;
  Names names = names_for(lines->invocation);
  int code = SQLITE_ROW;
  while (code == SQLITE_ROW && (code = sqlite3_step(statement)) == SQLITE_ROW) {
    Text column = text_of(sqlite3_column_name(statement, 0)); // a step may prepare anew, which frees the old name
    Text line = text_of((const char *)sqlite3_column_text(statement, 0));
    bool is_error = text_equal(column, LITERAL("error"));
    if (is_error || text_equal(column, LITERAL("aside"))) {
      Buffer message = {0};
      append_visible_lines(&message, line, &names);
      int status = print_error(&message);
      if (!is_error) continue;
      lines->status = status;
      code = SQLITE_ABORT;
    } else if (text_equal(column, LITERAL("exit_status"))) {
      lines->status = sqlite3_column_int(statement, 0);
    } else {
      add_line(lines, line, &names);
    }
  }
  arena_free(&names.arena);
  return code;
}

const char *main_script_text(Invocation *invocation, const char *file_name) {
  const char *copy = value_of(invocation, "script");
  return copy ? read_sql_file(invocation, copy) : report_text(file_name);
}

// Without `sql`, what is wrong has been said.
static int run_lines(Invocation *invocation, const char *sql, Lines *lines) {
  if (!sql) return EXIT_USAGE;
  if (lines->audience == FOR_PEOPLE) sql = with_marked_colors(&invocation->arena, sql);
  int failure = sql ? run_sql(invocation, sql, add_lines, lines) : 0;
  if (!failure && (!sql || lines->text->failed)) failure = complain("out of memory");
  return failure ? failure : lines->status;
}

static int print_lines(Invocation *invocation, const char *sql) {
  Buffer line = {0};
  int status = run_lines(invocation, sql, &(Lines){invocation, FOR_PEOPLE, &line, .prints = true});
  buffer_free(&line);
  return status;
}

int run_script(Invocation *invocation, const char *file_name) {
  return print_lines(invocation, report_text(file_name));
}

int run_main_script(Invocation *invocation, const char *file_name) {
  return print_lines(invocation, main_script_text(invocation, file_name));
}

int run_script_into(Invocation *invocation, const char *file_name, Audience audience, Buffer *text) {
  return run_lines(invocation, report_text(file_name), &(Lines){invocation, audience, .text = text});
}

static int run_own_script(Invocation *invocation, const char *ending) {
  char file_name[64];
  sqlite3_snprintf(sizeof file_name, file_name, "%s%s", invocation->command->name, ending);
  return run_main_script(invocation, file_name);
}

int run_report(Invocation *invocation) {
  int status = run_script(invocation, "common/open.sql");
  return status ? status : run_own_script(invocation, ".sql");
}

static int note_row(sqlite3_stmt *statement, void *has_row) {
  int code = sqlite3_step(statement);
  *(bool *)has_row = code == SQLITE_ROW;
  return code == SQLITE_ROW ? SQLITE_OK : code;
}

int run_report_on_one_or_two(Invocation *invocation) {
  if (value_of(invocation, "diff") || value_of(invocation, "diff-filter")) return run_report(invocation);
  bool is_compared = false;
  int status = run_script(invocation, "common/open_any.sql");
  if (!status) status = run_sql(invocation, "SELECT 1 FROM jit_dumps WHERE dump = 'diff'", note_row, &is_compared);
  return status ? status : run_own_script(invocation, is_compared ? ".sql" : "/one.sql");
}
