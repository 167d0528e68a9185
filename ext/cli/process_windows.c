#include "cli/process.h"

#include <errno.h>

#include "base/paths_windows.h"
#include "cli/command.h"

bool set_variable(const char *name, const char *value) {
  return SetEnvironmentVariableA(name, value);
}

// A program splits its own command line, and takes backslashes as escapes only before a quote. cmd.exe does not know
// its own switches in quotes.
static void append_word(Buffer *line, const char *word) {
  bool is_quoted = !*word || strpbrk(word, " \t\n\"*?&|<>^()");
  if (is_quoted) buffer_append_char(line, '"');
  for (const char *c = word; *c; c++) {
    char after_backslashes = c[strspn(c, "\\")];
    if (is_quoted && (after_backslashes == '"' || !after_backslashes)) buffer_append_char(line, '\\');
    buffer_append_char(line, *c);
  }
  buffer_append(line, is_quoted ? LITERAL("\" ") : LITERAL(" "));
}

// The console sends it to the child too.
static BOOL WINAPI leave_break_to_child(DWORD event) {
  return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

static int run_line(char *line, STARTUPINFOA *startup, int *exit_status) {
  PROCESS_INFORMATION child;
  if (!CreateProcessA(NULL, line, NULL, NULL, TRUE, 0, NULL, NULL, startup, &child)) return last_errno();
  SetConsoleCtrlHandler(leave_break_to_child, TRUE);
  WaitForSingleObject(child.hProcess, INFINITE);
  SetConsoleCtrlHandler(leave_break_to_child, FALSE);
  DWORD status = EXIT_USAGE;
  GetExitCodeProcess(child.hProcess, &status);
  CloseHandle(child.hThread);
  CloseHandle(child.hProcess);
  *exit_status = (int)status;
  return 0;
}

int run_process(const char *const *words, const char *output, int *exit_status) {
  Buffer line = {0};
  for (const char *const *word = words; *word; word++) append_word(&line, *word);
  STARTUPINFOA startup = {.cb = sizeof startup};
  File file = {0};
  int code = !buffer_string(&line) ? ENOMEM : output ? os_create(output, "", &file) : 0;
  if (file.is_open) {
    SetHandleInformation((HANDLE)file.handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    startup.dwFlags = STARTF_USESTDHANDLES;
    startup.hStdOutput = startup.hStdError = (HANDLE)file.handle;
  }
  if (!code) code = run_line(line.data, &startup, exit_status);
  os_close(&file);
  buffer_free(&line);
  return code;
}

// Windows cannot replace a process, so this one waits.
int replace_process(const char *const *words) {
  int status = 0;
  if (run_process(words, NULL, &status) == 0) exit(status);
  return complain("cannot run %s: is it installed, and on the PATH?", words[0]);
}
