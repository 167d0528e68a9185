// What the command needs of Windows. windows.manifest makes UTF-8 the encoding of the narrow functions.
#define WIN32_LEAN_AND_MEAN
#include <fcntl.h>
#include <io.h>
#include <signal.h>
#include <stdio.h>
#include <windows.h>

#include "base/os.h"
#include "cli/command.h"

enum { LONGEST_PATH = 32768 };

int _dowildcard = 0; // mingw's switch: a glob is one operand, and the `*` of SQL names no file

static UINT code_page_before; // the console outlives us, and its handlers take no argument

static void restore_console(void) {
  SetConsoleOutputCP(code_page_before);
}

static BOOL WINAPI restore_console_at_break(DWORD event) {
  restore_console();
  return FALSE;
}

void terminal_prepare(void) {
  (void)_setmode(_fileno(stdout), _O_BINARY);
  (void)_setmode(_fileno(stderr), _O_BINARY);
  code_page_before = GetConsoleOutputCP();
  if (!code_page_before || !SetConsoleOutputCP(CP_UTF8)) return;
  (void)atexit(restore_console);
  SetConsoleCtrlHandler(restore_console_at_break, TRUE);
  HANDLE output = GetStdHandle(STD_OUTPUT_HANDLE);
  DWORD mode;
  if (GetConsoleMode(output, &mode)) SetConsoleMode(output, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

static int console_width(DWORD stream) {
  CONSOLE_SCREEN_BUFFER_INFO screen;
  if (!GetConsoleScreenBufferInfo(GetStdHandle(stream), &screen)) return 0;
  return screen.srWindow.Right - screen.srWindow.Left + 1;
}

const int stop_signals[MOST_STOP_SIGNALS] = {SIGINT, SIGTERM, SIGBREAK};

// Windows has no such limit, and no names for descriptors.
void fail_writes_past_size_limit(void) {}

int descriptor_named(const char *path) {
  return UNKNOWN;
}

FILE *open_stream(const char *path) {
  return fopen(path, "wb");
}

bool is_terminal(FILE *stream) {
  CONSOLE_SCREEN_BUFFER_INFO screen;
  return GetConsoleScreenBufferInfo((HANDLE)_get_osfhandle(_fileno(stream)), &screen);
}

int terminal_width(void) {
  return console_width(STD_OUTPUT_HANDLE);
}

int progress_width(void) {
  return console_width(STD_ERROR_HANDLE);
}

Text find_program(const char *program, Arena *arena) {
  char *path = arena_array(arena, char, LONGEST_PATH);
  Text found = NO_TEXT;
  if (path && GetModuleFileNameA(NULL, path, LONGEST_PATH)) os_absolute_path(path, arena, &found);
  return found;
}
