// Posted reports: jit-analyze's summary, MihuBot's comments, SuperPMI's asmdiffs summary, and unified diffs of
// listings. One file may mix them with prose, as Markdown or as text copied from the rendered page, so each line is
// judged by what it says, not by the markup around it.
#pragma once

#include "formats/report/records.h"
#include "formats/ryujit/ryujit.h"

#define PROBLEM_LINE_BREAKS "line-breaks"

extern const Format report_format;

typedef enum {
  LINE_OTHER,
  LINE_BLANK,
  LINE_GAP,     // a hunk's `@@` line, or `...`
  LINE_COMMENT, // from here on they belong to a listing
  LINE_HEADER,  // and from here on to nothing else
  LINE_LOCAL,   // or another comment that only a listing has before its code
  LINE_FOOTER,
  LINE_LABEL, // from here on they are code
  LINE_INSTRUCTION,
  LINE_UNKNOWN_CODE, // in a syntax that we do not know, which only the lines around it give away
  LINE_NOTE,         // a group's figures, GC bookkeeping or data
} LineKind;

typedef struct {
  Text text;    // as in the file
  Text content; // without margin, mark and indentation
  uint32_t number;
  LineKind kind;
  char mark;        // `-`, `+` or 0
  bool is_restored; // it was cut out of a longer one
} Line;

// The line above a posted diff: `+4 (+0.90%) : 17.dasm - NAME`, or `220 (12.86 % of base) - NAME`.
typedef struct {
  Text entry_file, name;
  double delta;
} Title;

// The diff that is being gathered: one code block, or one file of a patch.
typedef struct {
  VECTOR(Line) lines;
  Title title;                  // its name is unknown if there is none
  Text old_path, patch_file;    // from a patch's `---` and `+++` lines
  int64_t base_left, diff_left; // lines that the current hunk still promises
  size_t margin;                // of its fence or hunk
  bool is_fenced, has_hunks;
  bool ends_file;
} Diff;

typedef struct {
  Text metric;
  ReportTotal *total; // NULL until a line states one
  Text kind, ranking; // of the top list; unknown outside one
  int64_t rank;
  int64_t stray_line; // the first since the last entry, or 0
} Summary;

enum { MOST_TABLE_COLUMNS = 24 };

typedef struct {
  VECTOR(CollectionLevel *) rows; // of the current target
  Text opt_level;                 // that the last heading named
  const struct Heading *columns[MOST_TABLE_COLUMNS];
  double sums[MOST_TABLE_COLUMNS];
  size_t column_count; // 0 outside a table
} Tables;

typedef struct {
  Batch *batch;
  int64_t line;
  Text target_heading, target, collection; // in batch->kept
  bool is_superpmi, follows_blank;
  Summary summary;
  Tables tables;
  Diff diff;
  bool is_in_top_edits; // of our own comment, whose fences hold signatures and no listing
} Reader;

// markup.c

// A line without its margin, HTML tags, entities and Markdown emphasis.
Text plain_text(Arena *arena, Text line);
// A number in any locale, with its sign; NAN if there is none. Blanks before it are skipped.
double take_number(Text *text);
// `(12.86 % of base)` or `(+0.90%)`. An infinite one is NAN.
bool take_percentage(Text *text, double *pct);

// lines.c

Line classify_line(Text text, int64_t number, bool is_restored);
bool is_surely_listing(const Line *line); // no line of source code looks like it
bool may_be_unknown_code(const Line *line);
bool is_mnemonic(Text word);
bool is_bare_mnemonic(Text word); // of an instruction that has no operands
bool starts_instruction(Text text);
bool is_gc_note(Text text);
bool read_title(Text line, Title *title);
bool read_label(Text text, int64_t *hash, int32_t *group); // the two numbers of `G_M123_IG04`
Text name_in_comment(const Line *line); // `; Class:Method(int)`, by which people head the hunks that they trim

// flat.c

bool has_lost_line_breaks(Text line);
Text take_restored_line(Text *flat);
bool starts_any_line(Text rest); // whether the words start a line wherever they stand

// wraps.c

size_t find_wrap_width(Text text); // in characters; 0 if the text is not hard-wrapped
// Takes a line with those that continue it, and counts them in `lines`. A joined one is a copy in the arena.
Text take_unwrapped_line(Text *text, size_t width, Arena *arena, int64_t *lines);

// boundaries.c

// The line at which the next method starts without a header, or else `end`.
size_t find_boundary(const Diff *diff, size_t start, size_t end);

// These three say whether the line was theirs.
bool summary_read_line(Reader *reader, Text line);     // jit_analyze.c
bool tables_read_line(Reader *reader, Text line);      // superpmi.c
bool diff_read_line(Reader *reader, const Line *line); // diff.c

void summary_finish(Reader *reader);
bool starts_entry(Text text);
bool is_collection(Text word);
void diff_finish(Reader *reader);

// listings.c

// Adds the listings of both sides in those lines of the diff. `is_cut` says that more should have followed.
void add_listings(Reader *reader, size_t start, size_t end, bool is_cut);
