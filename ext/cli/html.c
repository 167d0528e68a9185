// `jitsql html`: fills the template html_page.html, in which {{FILE}} stands for another file of sql/reports.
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

// A row is an id and its JSON. Each is an element of its own, so that the browser parses only those that are opened.
static int append_rows(sqlite3_stmt *statement, void *page) {
  int code;
  while ((code = sqlite3_step(statement)) == SQLITE_ROW) {
    const char *id = (const char *)sqlite3_column_text(statement, 0);
    const char *json = (const char *)sqlite3_column_text(statement, 1);
    if (!id || !json) return SQLITE_NOMEM;
    buffer_format(page, "<script type=\"application/json\" id=\"data-%s\">", id);
    append_json(page, text_of(json));
    buffer_append(page, LITERAL("</script>\n"));
  }
  return code;
}

static int append_part(Invocation *invocation, Buffer *page, const char *file_name) {
  const char *text = report_text(file_name);
  if (!text) return complain("this build lacks %s", file_name);
  if (strstr(file_name, ".sql")) return run_sql(invocation, text, append_rows, page);
  buffer_append(page, text_of(text));
  return 0;
}

static int fill_template(Invocation *invocation, Buffer *page) {
  for (Text rest = text_of(report_text("html_page.html")); rest.length;) {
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
  if (!status) status = run_script(invocation, "open.sql");
  if (!status) status = run_script(invocation, "html_choose.sql");
  if (!status) status = fill_template(invocation, &page.text);
  if (!status) status = outputs_write(invocation, &page, 1);
  buffer_free(&page.text);
  return status;
}

// clang-format off
const Command html_command = {"html", "Write one self-contained page: totals, charts, methods and diffs.", {
  COMPARISON_OPERANDS,
  {"output", PARAMETER_TEXT, .letter = 'o', .doc = "the file to write; by default standard output"},
  {"methods", PARAMETER_COUNT, .doc = "rows in the table of methods; 20000 by default"},
  {"diffs", PARAMETER_COUNT, .doc = "diffs to include; by default as many as cover 500 kB of code"},
  {"match", PARAMETER_TEXT, .doc = "put first the methods with this in their name, in any case; * stands for any text"},
  {"ignore", PARAMETER_TEXT, .doc = "what the diffs leave out; addresses by default", .choices = "nothing comments addresses stack registers"},
  {"event", PARAMETER_TEXT, .doc = "the sampled event to show as heat; by default each side's first"},
  COMPARISON_FLAGS,
}, run_html};
// clang-format on
