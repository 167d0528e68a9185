// The output of `perf annotate`, which has two layouts:
//
//      1.54 :   12b8:   push   %r15        --stdio
//      1.54    28:   push   %r15           --stdio2 and the TUI; only jump targets have an offset
#pragma once

#include "formats/format.h"

#define STDIO_TITLE LITERAL("Source code & Disassembly of ")
#define LISTING_HEADER LITERAL("; Assembly listing for method ")

typedef enum { FIGURES_LOCAL_PERCENT, FIGURES_GLOBAL_PERCENT, FIGURES_SAMPLES, FIGURES_PERIOD } Figures;

typedef struct {
  bool is_stdio;
  // The rest is for the other layout.
  bool has_counts; // the figures are whole numbers, not percentages
  size_t event_count, figure_width;
  size_t margin;        // the column in which the figures start
  size_t source_column; // where source text starts. Instructions start further right.
} Layout;

typedef struct {
  Text name;
  double sum;   // of its column
  double share; // of the event's whole profile that falls in this symbol, from 0 to 1; or NAN
} Event;

// What the index pass has learnt of a symbol: its listing's Extras.context.
typedef struct {
  Layout layout;
  Figures figures;
  int64_t sample_count; // of the first event, or UNKNOWN
  Origin origin;
  bool has_start;     // else its first lines are left out
  bool has_addresses; // else the places are offsets
  bool counts_follow; // from the first event's percentages, as they do when each sample has the same period
  size_t event_count;
  Event events[];
} Symbol;

typedef enum { LINE_OTHER, LINE_SOURCE, LINE_INSTRUCTION } LineKind;

typedef enum { ARROW_NONE, ARROW_LOCAL_JUMP, ARROW_OTHER } Arrow;

typedef struct {
  LineKind kind;
  double figures[MOST_EVENTS];
  size_t figure_count;
  int64_t place; // an address or an offset; or UNKNOWN
  Text encoding;
  int32_t size; // of the encoding
  Text text;    // empty for code bytes that run on from the line before
  // Not in --stdio:
  Arrow arrow;
  size_t column;   // of the encoding or text
  size_t side_end; // the column after the last number that is neither figure nor place; or 0
} PerfLine;

// The signs of damage so far. Lines are those of the file, or 0; places are offsets.
typedef struct {
  int64_t stray_line;               // the first that perf cannot have printed
  int64_t broken_line;              // the same, once an instruction has followed it
  int64_t cut_line;                 // the first that stops before its instruction
  int64_t gap_line;                 // the first whose place does not fit the lines since the last place
  int64_t arm64_gap_line;           // the same, if each has four bytes
  uint64_t last_place, lines_since; // the latter counts the line of that place too, and is 0 before the first
  bool is_wrapped, skips_zeros;
  size_t widest;
  uint64_t farthest_place, farthest_target, last_target;
} Watch;

// The symbol being read.
typedef struct {
  const char *start, *code, *end; // `end` is that of its last instruction so far
  int64_t line;
  Text name, events;
  int64_t top_line; // where the first instruction is if the source is hidden; or 0
  bool has_header, has_symbol_line, has_start, has_addresses, is_cut;
  bool has_stray_code;
  bool follows_prose; // a line that is not perf's has come since the last instruction
  Layout layout;
  Figures figures;
  int64_t sample_count;
  bool counts_follow;
  double sums[MOST_EVENTS];
  size_t columns, instructions;
  Arch arch;
  int64_t first_place;
  PerfLine last;
  Watch watch;
} Draft;

// recognise.c. The lines are without their margin.
bool perf_recognises(Text text);
bool perf_is_stdio_header(Text line);
bool perf_is_screen_header(Text line);
bool perf_is_event_line(Text line);
bool perf_is_title(Text line);
bool perf_is_failure(Text line);

// header.c
void perf_read_stdio_header(Draft *draft, Text line);
void perf_read_screen_header(Draft *draft, Text line);
void perf_read_column_heading(Draft *draft, Text line);
void perf_read_percent_type(Draft *draft, Text line);
Text perf_name_in_title(Text line);
Origin perf_origin_in(Text head);
void perf_take_tier(Text *name, Traits *traits);

// shares.c
void perf_weigh_symbols(Symbol *const *symbols, size_t symbol_count, Batch *batch);

// damage.c
void perf_watch_instruction(Draft *draft, const PerfLine *line, int64_t number); // before it is counted
void perf_watch_other_line(Draft *draft, const PerfLine *line, Text content, Text previous, int64_t number);
Problem perf_find_damage(const Draft *draft, Arena *arena); // without a kind if there is none

// stray_code.c
bool perf_source_hides_code(Text source, Arch arch); // an unknown column stands where source text would start
bool perf_is_stray_code(const Draft *draft, const PerfLine *line, Text content); // of a line that is no instruction

// lines.c
Text perf_without_margin(Text line);
void perf_read_line(Text text, const Layout *layout, PerfLine *line);
bool perf_take_figure(Text *text, PerfLine *line);
bool perf_take_place(Text *text, PerfLine *line);
bool perf_is_skip_of_zeros(const PerfLine *line);
Text perf_symbol_name(Text source); // in `0000000000000080 <name>:`; else unknown

// screen.c
void perf_find_screen_layout(Draft *draft, Text last_header_line, Text text); // `text` follows that line
void perf_read_screen_line(Text text, const Layout *layout, PerfLine *line);

// code.c
void perf_read_code(Body *body, MeaningMemo *memo);
bool perf_is_remark(const Body *body, Text text);
void perf_read_source(Body *body);
void perf_link(Body *body);

extern const Format perf_annotate_format;
