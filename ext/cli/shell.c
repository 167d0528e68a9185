// `jitsql shell`: the stock sqlite3 shell, with the extension loaded and the dumps open.
#include <errno.h>

#include "base/buffer.h"
#include "base/os.h"
#include "cli/command.h"
#include "cli/process.h"

// The shell's dot-commands read C's escapes between double quotes.
static void append_quoted(Buffer *line, const char *word) {
  buffer_append(line, LITERAL(" \""));
  for (; *word; word++) {
    if (*word == '"' || *word == '\\' || (unsigned char)*word < ' ') {
      buffer_format(line, "\\%03o", (unsigned)*word);
    } else {
      buffer_append_char(line, *word);
    }
  }
  buffer_append_char(line, '"');
}

static int add_statement(sqlite3_stmt *statement, void *context) {
  char *expanded = sqlite3_expanded_sql(statement);
  if (expanded) buffer_append(context, text_of(strstr(expanded, "SELECT")));
  sqlite3_free(expanded);
  return expanded ? SQLITE_OK : SQLITE_NOMEM;
}

static int run_shell(Invocation *invocation) {
  // The shell would report a wrong path and carry on, so it is better met here. One that goes on past a file
  // may lead into an archive.
  for (size_t i = 0; i < 2; i++) {
    FileStatus status;
    const char *path = invocation->values[i];
    if (text_is_one_of(text_of(path), "- /dev/stdin /dev/fd/0"))
      return complain("shell reads your SQL from standard input, so a dump cannot come from there: save it to a file");
    int code = path && !strpbrk(path, "*?[") ? os_status(path, &status) : 0;
    if (code && code != ENOTDIR) return complain("cannot read '%s': %s", path, os_reason(code).text);
  }
  Buffer load = {0};
  Buffer open = {0};
  buffer_append(&load, LITERAL(".load"));
  append_quoted(&load, invocation->library);
  int status = run_sql(invocation, report_text("common/open_any.sql"), add_statement, &open);
  // As in the command's own connection, "text" is never a string. The shell would print each setting.
  const char *hush = ".once " NULL_DEVICE;
  // clang-format off
  const char *words[] = {"sqlite3", "-header", "-column",
                         "-cmd", hush, "-cmd", ".dbconfig dqs_dml off",
                         "-cmd", hush, "-cmd", ".dbconfig dqs_ddl off",
                         "-cmd", buffer_string(&load), "-cmd", buffer_string(&open), NULL};
  // clang-format on
  if (!status) status = load.failed || open.failed ? complain("out of memory") : replace_process(words);
  buffer_free(&load);
  buffer_free(&open);
  return status;
}

const Command shell_command = {"shell",
                               "Start sqlite3 with jitsql loaded and the dumps open.",
                               {OPTIONAL_DUMP_OPERANDS, COMPARISON_FLAGS},
                               run_shell};
