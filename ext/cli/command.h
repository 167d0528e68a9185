// A command is a list of operands and flags, which become the parameters of a script in sql/reports.
#pragma once

#include <sqlite3.h>
#include <stdio.h>

#include "base/arena.h"
#include "base/buffer.h"
#include "base/resource.h"

enum { EXIT_USAGE = 2, MOST_PARAMETERS = 32 };

typedef enum {
  PARAMETER_OPERAND,          // by position
  PARAMETER_OPTIONAL_OPERAND, // given only if there are words to spare
  PARAMETER_OPERANDS,         // all words that are left, as a JSON array
  PARAMETER_SWITCH,           // 1
  PARAMETER_TEXT,
  PARAMETER_LIST,    // may be repeated; a JSON array
  PARAMETER_NUMBER,  // any finite one; the kinds from here on are numbers
  PARAMETER_PERCENT, // from 0 to 100
  PARAMETER_AMOUNT,  // 0 or more
  PARAMETER_COUNT,   // whole, 0 or more
  PARAMETER_SIZE,    // whole, 1 or more
} ParameterKind;

static inline bool takes_number(ParameterKind kind) {
  return kind >= PARAMETER_NUMBER;
}

// Bound as :name, with `_` for each `-`. One that is not given is NULL.
typedef struct {
  const char *name;
  ParameterKind kind;
  const char *doc;
  char letter;         // of its short form, or 0
  const char *choices; // separated by spaces; NULL for any value
  bool is_prose;       // its line breaks are meant to be printed
} Parameter;

typedef struct Invocation Invocation;

typedef struct {
  const char *name;
  const char *doc;
  Parameter parameters[MOST_PARAMETERS];
  int (*run)(Invocation *invocation); // returns the exit status; NULL for run_report
} Command;

typedef struct {
  const Parameter *parameter;
  const char *value;
} ListItem;

struct Invocation {
  const Command *command;
  const char *values[MOST_PARAMETERS];
  VECTOR(ListItem) list_items; // the members of the JSON arrays among `values`
  bool has_double_dash;        // among the words, ending the flags
  const char *library;         // the extension's path
  sqlite3 *db;
  Arena arena;
};

// clang-format off
#define COMPARISON_FLAGS \
  {"base-filter", PARAMETER_TEXT, .doc = "keep the base's listings that match, as in tier=Tier0"}, \
  {"diff-filter", PARAMETER_TEXT, .doc = "the same for the diff side"}, \
  {"exact", PARAMETER_SWITCH, .doc = "pair equal names only"}, \
  {"ignore-files", PARAMETER_SWITCH, .doc = "pair listings across files"}
#define COMPARISON_OPERANDS \
  {"base", PARAMETER_OPERAND, .doc = "a directory, file, glob or archive; alone, a posted diff"}, \
  {"diff", PARAMETER_OPTIONAL_OPERAND, .doc = "the one to compare it with"}
#define ONE_OR_TWO_OPERANDS \
  {"base", PARAMETER_OPERAND, .doc = "a directory, file, glob or archive; alone, one dump or a posted diff"}, \
  {"diff", PARAMETER_OPTIONAL_OPERAND, .doc = "the one to compare it with"}
#define OPTIONAL_DUMP_OPERANDS \
  {"base", PARAMETER_OPTIONAL_OPERAND, .doc = "a directory, file, glob or archive, opened as `base`; or a posted diff"}, \
  {"diff", PARAMETER_OPTIONAL_OPERAND, .doc = "the one to compare it with"}
#define COMPARABLE_FLAGS \
  {"min-paired-pct", PARAMETER_PERCENT, .doc = "the least of the base's listings in the compared files that must pair; 90 by default"}, \
  {"allow-one-sided-files", PARAMETER_SWITCH, .doc = "bear with a file that one side lacks, or has without listings"}
#define COLOR_FLAG {"color", PARAMETER_TEXT, .doc = "by default, only on a terminal and without NO_COLOR", .choices = "auto always never"}
#define SCRIPT_FLAG {"script", PARAMETER_TEXT, .doc = "run this file, your copy of the command's script in sql/reports"}
#define TOTAL_FLAG {"base-total", PARAMETER_SIZE, .doc = "the base's true size in bytes, when only some methods are listed"}
// clang-format on

extern const Command *const commands[]; // ends in NULL
extern const Resource report_files[];

// main.c
int open_connection(const char *library, sqlite3 **db); // with the extension; to be closed even on failure

// arguments.c
bool parse_arguments(Invocation *invocation, int count, char **words); // says what is wrong
const char *value_of(const Invocation *invocation, const char *name);
void replace_value(Invocation *invocation, const char *name, const char *value);
const char *nth_value_of(const Invocation *invocation, const char *name, size_t n); // of a list; NULL past its end
// The words at `start`, the values of a list, and NULL. NULL without memory.
const char **words_with_list(Invocation *invocation, const char *const *start, size_t count, const char *name);
bool is_whole(double number); // and small enough to be exact
void print_overview(void);
void print_command_help(const Command *command);

// script.c

PRINTF_LIKE(1) int complain(const char *format, ...); // one line on standard error; returns EXIT_USAGE
// These three return NULL after saying what is wrong.
const char *report_text(const char *file_name); // by its path in sql/reports
const char *read_sql_file(Invocation *invocation, const char *path);
const char *main_script_text(Invocation *invocation, const char *file_name); // or that of --script, in its place
// Takes a statement that is ready to step. Returns what its last step returned, or SQLITE_OK.
typedef int RowPrinter(sqlite3_stmt *statement, void *context);
// Binds the parameters, with :color as 0 or 1 and :width as the terminal's, and runs each statement.
int run_sql(Invocation *invocation, const char *sql, RowPrinter *print, void *context);
// Prints each row as a line, as visible.h has it. A column named exit_status is not printed, but becomes the result; a
// column named error is a message for standard error that ends the script with EXIT_USAGE; one named aside goes there
// too, and ends nothing.
int run_script(Invocation *invocation, const char *file_name);
int run_main_script(Invocation *invocation, const char *file_name);
typedef enum { FOR_PEOPLE, FOR_PROGRAMS } Audience; // programs get every character as it is
int run_script_into(Invocation *invocation, const char *file_name, Audience audience, Buffer *text);
// Runs common/open.sql, which calls jit_compare, and then the script that has the command's name.
int run_report(Invocation *invocation);
// The same, but for one dump that is no posted diff the script is NAME/one.sql.
int run_report_on_one_or_two(Invocation *invocation);

// query.c
RowPrinter print_table;

// signals.c. Between the first and the last, a signal to stop interrupts the connection, and does not kill.
void catch_stop_signals(sqlite3 *db);
bool was_asked_to_stop(void);
void release_stop_signals(void);

// terminal_posix.c and terminal_windows.c
void terminal_prepare(void); // for UTF-8, colours and plain line feeds
enum { MOST_STOP_SIGNALS = 4 };
extern const int stop_signals[MOST_STOP_SIGNALS]; // 0 where there are fewer
void fail_writes_past_size_limit(void);           // from now on, where the process would be killed
int descriptor_named(const char *path);           // as /dev/stdout names 1; else UNKNOWN
FILE *open_stream(const char *path); // such a descriptor, a pipe or a device, for writing; else NULL, with errno
bool is_terminal(FILE *stream);
int terminal_width(void);                             // 0 if there is no terminal
int progress_width(void);                             // that of standard error, if it is a terminal and ours; else 0
Text find_program(const char *program, Arena *arena); // this one's absolute path, from argv[0]
