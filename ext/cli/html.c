// `jitsql html`: fills the template html/page/page.html, in which {{FILE}} stands for another file of sql/reports.
#include "base/json.h"
#include "cli/output.h"

// In JSON a `<` can only be inside a string. With it escaped, no name can end the element or open a comment.
static void append_json(Buffer *page, Text json) {
  while (text_find_char(json, '<')) {
    buffer_append(page, text_take_until(&json, '<'));
    json_append_escape(page, '<');
  }
  buffer_append(page, json);
}

typedef struct {
  Buffer *page;
  int status;
} Rows;

static bool is_element_name(Text name) {
  for (size_t i = 0; i < name.length; i++) {
    if (!is_word(name.data[i]) && name.data[i] != '-') return false;
  }
  return name.length > 0;
}

// A row is a name and its JSON. Each is an element of its own, so that the browser parses only those that are opened.
static int append_rows(sqlite3_stmt *statement, void *context) {
  Rows *rows = context;
  int code;
  while ((code = sqlite3_step(statement)) == SQLITE_ROW) {
    const char *name = (const char *)sqlite3_column_text(statement, 0);
    const char *json = (const char *)sqlite3_column_text(statement, 1);
    if (sqlite3_errcode(sqlite3_db_handle(statement)) == SQLITE_NOMEM) return SQLITE_NOMEM;
    if (!is_element_name(text_of(name)) || !json) {
      rows->status = complain("each row of the page's script must be a name, of letters, digits and '-', and its JSON");
      return SQLITE_ABORT;
    }
    buffer_format(rows->page, "<script type=\"application/json\" id=\"data-%s\">", name);
    append_json(rows->page, text_of(json));
    buffer_append(rows->page, LITERAL("</script>\n"));
  }
  return code;
}

// The scripts become one module, in which each finds the names of those before it.
static void append_without_imports(Buffer *page, Text text) {
  while (text.length) {
    Text line = text_take_line(&text);
    if (text_starts(line, LITERAL("import {")) || text_starts(line, LITERAL("/** @import {"))) continue;
    buffer_append(page, line);
    buffer_append_char(page, '\n');
  }
}

static int append_part(Invocation *invocation, Buffer *page, const char *file_name) {
  bool is_data = strcmp(file_name, "html.sql") == 0;
  const char *text = is_data ? main_script_text(invocation, file_name) : report_text(file_name);
  if (!text) return EXIT_USAGE;
  if (!is_data) {
    append_without_imports(page, text_of(text));
    return 0;
  }
  Rows rows = {.page = page};
  int status = run_sql(invocation, text, append_rows, &rows);
  return status ? status : rows.status;
}

static int fill_template(Invocation *invocation, Buffer *page) {
  for (Text rest = text_of(report_text("html/page/page.html")); rest.length;) {
    Text line = text_take_line(&rest);
    if (text_take(&line, LITERAL("{{"))) {
      const char *file_name = arena_copy(&invocation->arena, text_take_until(&line, '}')).data;
      int status = file_name ? append_part(invocation, page, file_name) : complain("out of memory");
      if (status) return status;
    } else {
      buffer_append(page, line);
      buffer_append_char(page, '\n');
    }
  }
  return page->failed ? complain("out of memory") : 0;
}

static int run_html(Invocation *invocation) {
  static const OutputKind kind = {"output", .heads = {"<!doctype html>\n*<title>jitsql report</title>\n*"}};
  const char *path = value_of(invocation, "output");
  if (!path && is_terminal(stdout)) return complain("html needs -o FILE, or a pipe to write to");
  Output page = {&kind, .path = path ? path : "-"};
  int status = outputs_check(invocation, &page, 1);
  if (!status) status = run_script(invocation, "common/open.sql");
  if (!status) status = run_script(invocation, "html/choose.sql");
  if (!status) status = fill_template(invocation, &page.text);
  if (!status) status = outputs_write(invocation, &page, 1);
  buffer_free(&page.text);
  return status;
}

// clang-format off
const Command html_command = {"html", "Write one self-contained page: the verdict, charts, methods and diffs.", {
  COMPARISON_OPERANDS,
  {"output", PARAMETER_TEXT, .letter = 'o', .doc = "the file to write; by default standard output"},
  {"methods", PARAMETER_COUNT, .doc = "rows in the list of methods; 250000 by default"},
  {"diffs", PARAMETER_COUNT, .doc = "diffs to include; by default all that fit --max-mb"},
  {"max-mb", PARAMETER_AMOUNT, .doc = "leave out the least important diffs past this size of the page; 25 by default, but none with --diffs"},
  {"match", PARAMETER_TEXT, .doc = "put first the methods with this in their name, in any case; * stands for any text"},
  {"ignore", PARAMETER_TEXT, .doc = "what the diffs leave out; addresses by default", .choices = "nothing comments addresses stack registers"},
  {"event", PARAMETER_TEXT, .doc = "the sampled event to show as heat; by default the first that both sides have, else each side's own"},
  COMPARISON_FLAGS,
  SCRIPT_FLAG,
}, run_html};
// clang-format on
