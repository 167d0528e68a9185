// The output of `perf annotate`, which has two layouts:
//
//      1.54 :   12b8:   push   %r15        --stdio
//      1.54    28:   push   %r15           --stdio2 and the TUI; only jump targets have an offset
#pragma once

#include "formats/format.h"

#define STDIO_TITLE LITERAL("Source code & Disassembly of ")
#define LISTING_HEADER LITERAL("; Assembly listing for method ")

enum { MOST_EVENTS = 16 };

typedef enum { FIGURES_LOCAL_PERCENT, FIGURES_GLOBAL_PERCENT, FIGURES_SAMPLES, FIGURES_PERIOD } Figures;

typedef struct {
  bool is_stdio;
  size_t source_column; // otherwise: where source text starts. Instructions start further right.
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
  bool counts_follow;   // from the first event's percentages, as they do when each sample has the same period
  size_t event_count;
  Event events[];
} Symbol;

typedef enum { LINE_OTHER, LINE_SOURCE, LINE_INSTRUCTION } LineKind;

typedef struct {
  LineKind kind;
  double figures[MOST_EVENTS];
  size_t figure_count;
  int64_t place; // an address in --stdio, else an offset; or UNKNOWN
  Text encoding;
  int32_t size; // of the encoding
  Text text;    // empty for code bytes that run on from the line before
  size_t column;
} PerfLine;

// The symbol being read.
typedef struct {
  const char *start, *code, *end; // `end` is that of its last instruction so far
  int64_t line;
  Text name, events;
  bool has_header, has_symbol_line, is_cut;
  Layout layout;
  Figures figures;
  int64_t sample_count;
  bool counts_follow;
  double sums[MOST_EVENTS];
  size_t columns, instructions;
  Arch arch;
  int64_t first_place;
  PerfLine last;
} Draft;

// recognise.c. The lines are without their margin.
bool perf_recognises(Text text);
bool perf_is_stdio_header(Text line);
bool perf_is_screen_header(Text line);
bool perf_is_event_line(Text line);
bool perf_is_failure(Text line);

// header.c
void perf_read_stdio_header(Draft *draft, Text line);
void perf_read_screen_header(Draft *draft, Text line);
void perf_read_column_heading(Draft *draft, Text line);
void perf_read_percent_type(Draft *draft, Text line);
Text perf_name_in_title(Text line);
void perf_take_tier(Text *name, Traits *traits);

// shares.c
void perf_weigh_symbols(Symbol *const *symbols, size_t symbol_count, Arena *scratch);

// lines.c
Text perf_without_margin(Text line);
void perf_read_line(Text text, Layout layout, PerfLine *line);
Text perf_symbol_name(Text source); // in `0000000000000080 <name>:`; else unknown

// code.c
void perf_read_code(Body *body, Decoder *decoder);
void perf_read_source(Body *body);
void perf_link(Body *body);

extern const Format perf_annotate_format;
