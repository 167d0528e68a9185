// Runs SQL with a command's parameters.
#include <errno.h>
#include <stdio.h>

#include "base/buffer.h"
#include "cli/command.h"

int complain(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)fflush(stdout);
  (void)fputs("jitsql: ", stderr);
  (void)vfprintf(stderr, format, arguments);
  (void)fputc('\n', stderr);
  va_end(arguments);
  return EXIT_USAGE;
}

const char *report_text(const char *file_name) {
  const Resource *file = report_files;
  while (file->name && strcmp(file->name, file_name) != 0) file++;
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
  return output_is_terminal() && !text_of(getenv("NO_COLOR")).length &&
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
      code = print(statement, context);
    }
    if (code != SQLITE_OK && code != SQLITE_DONE && code != SQLITE_ABORT)
      status = complain("%s", sqlite3_errmsg(invocation->db));
    sqlite3_finalize(statement);
  }
  return status;
}

typedef struct {
  FILE *file;
  int status;
} Output;

static int print_lines(sqlite3_stmt *statement, void *context) {
  Output *output = context;
  int code;
  while ((code = sqlite3_step(statement)) == SQLITE_ROW) {
    Text column = text_of(sqlite3_column_name(statement, 0)); // a step may prepare anew, which frees the old name
    const char *line = (const char *)sqlite3_column_text(statement, 0);
    if (text_equal(column, LITERAL("error"))) {
      output->status = complain("%s", line ? line : "");
      return SQLITE_ABORT;
    }
    if (text_equal(column, LITERAL("exit_status"))) {
      output->status = sqlite3_column_int(statement, 0);
    } else {
      (void)fprintf(output->file, "%s\n", line ? line : "");
    }
  }
  return code;
}

static bool is_main_script(const Invocation *invocation, const char *file_name) {
  Text rest = text_of(file_name);
  return text_take(&rest, text_of(invocation->command->name)) && text_equal(rest, LITERAL(".sql"));
}

static int print_script(Invocation *invocation, const char *file_name, FILE *file) {
  const char *copy = is_main_script(invocation, file_name) ? value_of(invocation, "script") : NULL;
  const char *sql = copy ? read_sql_file(invocation, copy) : report_text(file_name);
  if (copy && !sql) return EXIT_USAGE;
  Output output = {file, 0};
  int failure = sql ? run_sql(invocation, sql, print_lines, &output) : complain("this build lacks %s", file_name);
  return failure ? failure : output.status;
}

int run_script(Invocation *invocation, const char *file_name) {
  return print_script(invocation, file_name, stdout);
}

int run_script_into(Invocation *invocation, const char *file_name, const char *path) {
  FILE *file = fopen(path, "wb");
  if (!file) return complain("cannot write '%s': %s", path, strerror(errno));
  int status = print_script(invocation, file_name, file);
  bool failed = ferror(file);
  return fclose(file) == 0 && !failed ? status : complain("cannot write '%s': %s", path, strerror(errno));
}

int run_report(Invocation *invocation) {
  char file_name[64];
  sqlite3_snprintf(sizeof file_name, file_name, "%s.sql", invocation->command->name);
  int status = run_script(invocation, "open.sql");
  return status ? status : run_script(invocation, file_name);
}
