// The index pass over what a JVM printed. One log may hold compiled methods, hot regions and JMH's scores, so both
// formats are read by one pass, which hands each line to the part that it belongs to.
#pragma once

#include "formats/format.h"
#include "formats/hotspot/hex.h"

#define PROBLEM_NO_DISASSEMBLER "no-disassembler"

extern const Format hotspot_format, perfasm_format;

// The signs that a listing's lines were hard-wrapped.
typedef struct {
  uint64_t measured; // the offset up to which `widest` is known
  size_t widest, count;
  int64_t first_line;
  bool are_damage;
} Splits;

// What is known so far of the listing being read.
typedef struct {
  bool is_open, has_code, has_constants;
  bool is_indented;          // by Markdown
  uint64_t start, code, end; // offsets, since the text moves when a file is read in runs
  int64_t line;
  Text name; // a copy, as the other texts are
  Traits traits;
  Extras extras;
  int32_t size, osr_entry;
  bool has_instructions, has_hex;
  JvmFigures *figures; // or NULL
  bool follows_stray;  // a line that the JVM is not known to print has come since the last line of code
  Splits splits;
} Draft;

typedef struct {
  Draft draft;
  int64_t address;                     // of the nmethod, by which the compilation log names it
  int64_t first_address, last_address; // of its code
  int64_t code_start, stubs_end;       // as its header states them
  size_t indent;                       // of its header
  bool ends_in_padding, ends_in_hex;
  int64_t failure_line; // where the disassembler gave up, or 0
  bool is_bracketed, is_closed, stubs_follow, has_stubs;
} Method;

typedef struct {
  Draft draft;
  enum { REGION_TITLE, REGION_CODE, REGION_FOOTER } expects;
  bool has_heading;
  Text excuse;              // perfasm's, for printing no code
  uint64_t lowest, highest; // of the addresses seen, which take in the first and the last
} Region;

// A finished region of the profile being read.
typedef struct {
  const char *restored; // what its offsets count from, if not the file's start
  uint64_t start, end;
  uint64_t lowest, highest;
  int64_t rank;
  JvmFigures *figures;
} PrintedRegion;

// A run of code behind an unknown column, which may turn out to start a listing.
typedef struct {
  const char *restored;
  uint64_t start;
  int64_t first_line, last_line; // the last is 0 if there is no such run
  int64_t first_address, last_address;
} StrayCode;

typedef struct {
  int64_t compile_id;
  int32_t bci;
} OsrTask;

// The listings of one architecture that are printed as hex.
typedef struct {
  bool is_sought;
  const Disassembler *disassembler; // NULL if there is none
  int64_t undecoded, first_line;
} HexListings;

typedef struct {
  Batch *batch;
  int64_t line;
  const char *restored; // the lines being read, while they are put together from one whose breaks were lost
  bool is_wrapped;

  Method method;
  StrayCode stray;
  VECTOR(OsrTask) osr_tasks;
  HexListings hex[ARCH_ARM64 + 1]; // with ARCH_UNKNOWN for those that no library would help with
  Arch hex_arch;                   // of the last that showed one

  Region region;
  JvmProfile *profile;
  VECTOR(PrintedRegion) printed;

  Text benchmark, params, fork; // of the JMH run
  VECTOR(Text) benchmarks;      // all so far
  Text score_header;            // of the last result table, while more of it may follow
  int64_t last_score_line;
} Log;

void jvm_index(Batch *batch, Text text);
void jvm_index_runs(Batch *batch, LineRuns *runs);

// A copy that lasts as long as the pass.
static inline Text log_keep(const Log *log, Text text) {
  return arena_copy(log->batch->scratch, text);
}

uint64_t log_offset(const Log *log, const char *at);
Text log_text(const Log *log, const char *restored, uint64_t start, uint64_t end);

void draft_begin(const Log *log, Draft *draft, const Format *format, Text text);
void draft_extend(const Log *log, Draft *draft, Text text);
void draft_add_code(Log *log, Draft *draft, Text text, const JvmLine *line);
void draft_watch_line(const Log *log, Draft *draft, Text text, const JvmLine *line); // one that is no code
void draft_give_figures(const Log *log, Draft *draft, size_t width);
void draft_set_tier(const Log *log, Draft *draft, Text compiler, int64_t level);
bool draft_has_instructions(const Draft *draft); // printed, or to be decoded
void draft_choose_disassembler(Log *log, Draft *draft);
const Listing *draft_add(Log *log, const Draft *draft, uint64_t code_end, Extent extent);

// `text` is the whole line, and `line` its parts. Those that return a bool say whether the line was theirs.
bool method_read_line(Log *log, Text text, const JvmLine *line);
void method_finish(Log *log);
bool method_ends_before(const Method *method, const JvmLine *line);
int32_t method_printed_bytes(const Method *method);
bool region_continue(Log *log, Text text, const JvmLine *line);
bool region_read_line(Log *log, Text text, const JvmLine *line);
void region_finish(Log *log);
void jmh_read_line(Log *log, Text content);

bool stray_runs_on(int64_t from, int64_t to);
bool stray_is_pending(const Log *log);
void stray_remember(Log *log, uint64_t offset, int64_t address);
// After a listing's first line of code, which has that address. Returns the address at which its code now starts.
int64_t stray_adopt(Log *log, Draft *draft, int64_t address);

void overlaps_add(Log *log, const PrintedRegion *region);
uint64_t overlaps_first_offset(const Log *log); // of the text that it may yet need

bool method_is_in_saved_log(const Log *log);
bool hotspot_is_header(Text content);
bool hotspot_has_code(Text text);
bool jmh_is_score_header(Text content);
bool jmh_is_score(Text content);
Text jmh_benchmark_of_stub(Arena *arena, Text method); // unknown for other methods

bool flat_is_log(Text line);
Text flat_restore(Arena *arena, Text line);
