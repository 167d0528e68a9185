// A listing's text and what has been read from it so far. Every format fills the same model.
// Blocks, instructions and lines are indexed from 0 here; SQL shows them from 1.
#pragma once

#include "base/arena.h"
#include "model/listing.h"
#include "model/problem.h"

// Each part is worked out only when something needs it.
typedef enum {
  PART_TEXT = 1,               // text, as it is shown and compared
  PART_DETAILS = 2,            // details
  PART_LOCALS = 4,             // locals
  PART_CODE = 8,               // blocks, instructions, data, samples and problems
  PART_LAYOUT = 16,            // the offsets and sizes that are not printed but follow from others, and their problems
  PART_MEANING = 32,           // meanings
  PART_FLOW = 64,              // edges, and kinds of block
  PART_SOURCE = 128,           // frames and source_lines
  PART_UNREAD = 256,           // unread
  PART_OPERANDS = 512,         // every instruction is decoded, which body_decoded otherwise does when asked
  PART_BASIC_BLOCKS = 1 << 10, // basic_blocks
  PART_LIVENESS = 1 << 11,     // live_after
  PART_USES = 1 << 12,         // uses
  PART_EVIDENCE = 1 << 13,     // which numbers are addresses
  PART_LOOPS = 1 << 14,        // loops, the blocks' loop depths, and which edges go back
  PART_SITES = 1 << 15,        // sites, and which loops are copies of each other
  ALL_PARTS = 0xFFFF,
} Part;

typedef struct {
  int32_t alloc_size, spill_count, resolution_count;
  double spill_weight, resolution_weight, pgo_called_count;
  int32_t inlinees_pgo, inlinees_single_block, inlinees_no_pgo;
  Text pgo_kind;
} Details;

typedef struct {
  int32_t number, tracked, refs, size;
  double weight;
  Text name, type, home, home_kind, flags, note, class_name;
} Local;

// Only a format can tell a stub: the runtime's own code, or filling, that it has put behind the method's.
typedef enum { BLOCK_BODY, BLOCK_PROLOG, BLOCK_EPILOG, BLOCK_FUNCLET, BLOCK_STUB } BlockKind;

typedef struct {
  Text label;
  int32_t line;          // of the label, or UNKNOWN
  int32_t number;        // in the label, or UNKNOWN
  uint32_t first, count; // its instructions
  int32_t offset, size;
  double weight, perf_score;
  BlockKind kind;
  int32_t loop_depth;
  int32_t loop_header; // of the innermost loop around it, or UNKNOWN
  int32_t outer_loop;  // for a header, that of the loop around its own; else UNKNOWN
  bool after_gap;      // lines are missing before it, so nothing falls into it
} Block;

typedef struct {
  Text text, mnemonic, operands, comment, encoding;
  int64_t address;
  int32_t offset, size;
  uint32_t line, block;
} Instruction;

typedef enum {
  CATEGORY_OTHER,
  CATEGORY_CALL,
  CATEGORY_RETURN,
  CATEGORY_BRANCH,
  CATEGORY_JUMP,
  CATEGORY_MOVE,
  CATEGORY_ARITHMETIC,
  CATEGORY_COMPARE,
  CATEGORY_STACK,
  CATEGORY_ATOMIC,
  CATEGORY_TRAP,
  CATEGORY_PADDING,
} Category;

// A place that an instruction or a line of data names.
typedef struct {
  Text spelling;    // the part of the operands that names it; unknown if no place is named
  int32_t block;    // UNKNOWN if it is not in the listing
  int32_t data;     // a line of data, or UNKNOWN
  int64_t distance; // from the listing's start, for a place outside a partial listing; else 0
} Target;

#define NO_TARGET ((Target){.block = UNKNOWN, .data = UNKNOWN})

typedef struct {
  Target target;
  Text callee;
  Text label; // in its operands, for the format to place
  // Equal where the same text means the same; 0 where the meaning depends on more, or is unlikely to come again.
  uint64_t text_key;
  const struct Mnemonic *mnemonic;
  const struct Decoded *decoded; // see body_decoded
  Category category;
  uint16_t traits;                                // bits of Trait
  int16_t vector_bits;                            // UNKNOWN where no vector is involved
  int8_t reads_memory, writes_memory, uses_stack; // 0, 1 or UNKNOWN
  uint8_t numbers;                                // bits of NumberKind
  uint8_t shapes;                                 // bits of Shape
} Meaning;

// A line of a constant or a jump table.
typedef struct {
  Text label; // unknown on a continuation line
  Text value;
  Text comment;
  Target target;
  uint32_t line;
} Data;

static inline Text data_directive(const Data *data) { // such as `dd`
  return text_take_word(&(Text){data->value.data, data->value.length});
}

// A line amid the code that the reader could neither take as code nor rule out.
typedef struct {
  Text text; // without the blanks around it
  uint32_t line;
} UnreadLine;

typedef enum { EDGE_FALL, EDGE_BRANCH, EDGE_JUMP, EDGE_SWITCH } EdgeKind;

typedef struct {
  uint32_t from, to;
  EdgeKind kind;
  bool is_back;
} Edge;

enum { MOST_EVENTS = 16 }; // of one listing

// An instruction's share of one event.
typedef struct {
  Text event;
  double count, method_pct, profile_pct; // NAN where it is neither printed nor follows
  uint32_t instruction;
} Sample;

// A frame of the inlining stack that HotSpot names for an instruction.
typedef struct {
  Text method, bytecode;
  uint32_t instruction;
  int32_t depth, bci, source_line;
} InlineFrame;

// The line of source that an instruction was compiled from. Any of the three may be unknown.
typedef struct {
  Text file; // or the method, where only that is named
  Text text;
  int32_t number;
  uint32_t instruction;
} SourceLine;

typedef enum {
  SYNTAX_RYUJIT,
  SYNTAX_ATT,
  SYNTAX_INTEL,
  SYNTAX_INTEL_BARE_HEX, // BenchmarkDotNet's: `sub rsp,28` takes 40 bytes
  SYNTAX_ARM64,          // as disassemblers print it
} Syntax;

// Whose calling convention the code has. Native code is any that runs on Linux.
typedef enum { RUNTIME_DOTNET, RUNTIME_JVM, RUNTIME_NATIVE } Runtime;

// Where a line of decoded hex comes from.
typedef struct {
  const char *digits; // two for each byte of its instruction; NULL if it has none
  uint32_t line;      // in the listing as it was printed
  uint32_t size;
} LineOrigin;

// What the listings of one index have cost so far.
typedef struct {
  _Atomic int64_t parses, alignments;
} Work;

typedef struct {
  const Listing *listing;
  Work *work; // NULL during the index pass
  bool takes_shortcuts;
  bool faces_other_name;     // it is being compared with another method
  Arena *arena;              // holds all of the rest
  Text text;                 // as in the file, or decoded from its hex; followed by TEXT_PADDING line feeds
  size_t code_end;           // in the text
  const LineOrigin *origins; // for each line, if the text was decoded; else NULL
  unsigned parts;
  Arch arch; // the listing's, or what its instructions show
  Syntax syntax;
  Runtime runtime;
  bool has_frame_pointer; // else rbp is a register like any other
  bool has_groups;       // its blocks are a JIT's own: prologs and epilogs have theirs, and every jump table is printed
  bool has_prolog_group; // the first block is the prolog
  bool garbled;          // its rows cannot be trusted
  uint32_t unnamed_faults; // with PART_MEANING: at most so many implicit exceptions have no comment, as in x86 hex
  Details details;
  VECTOR(Local) locals;
  VECTOR(Block) blocks;
  VECTOR(Instruction) instructions;
  VECTOR(Data) data;
  VECTOR(UnreadLine) unread;
  VECTOR(Problem) problems;
  VECTOR(Sample) samples;          // ordered by instruction, as the next two are
  VECTOR(InlineFrame) frames;      // innermost first
  VECTOR(SourceLine) source_lines; // at most one for an instruction
  Text *relocations;               // see body_relocation
  Text *states;                    // see body_state
  Meaning *meanings;               // one for each instruction
  struct Evidence *evidence;       // NULL if it has no large number
  VECTOR(Edge) edges;              // ordered by `from`
  const struct BasicBlocks *basic_blocks;
  const struct Families *live_after; // for each instruction; NULL where nothing can be told
  const struct Effects *effects;     // likewise
  const struct Uses *uses;
  struct Loops *loops;
  const struct Sites *sites;
} Body;

extern const char *const category_names[], *const block_kind_names[], *const edge_kind_names[];

static inline Text body_head(const Body *body) {
  return text_head(body->text, body->listing->code_start);
}
static inline Text body_code(const Body *body) {
  return text_from(text_head(body->text, body->code_end), body->listing->code_start);
}

// With PART_CODE: what HotSpot says that an instruction refers to, such as `{metadata('Hot')}` or `{poll}`, on
// whichever line of its comment that stands. Else unknown.
static inline Text body_relocation(const Body *body, size_t instruction) {
  return body->relocations ? body->relocations[instruction] : NO_TEXT;
}
// Likewise its `implicit exception: ...`, or else its map of references.
static inline Text body_state(const Body *body, size_t instruction) {
  return body->states ? body->states[instruction] : NO_TEXT;
}
static inline bool has_implicit_exception(const Body *body, size_t instruction) {
  return text_starts(body_state(body, instruction), LITERAL("implicit exception"));
}

void body_init(Body *body, const Listing *listing, Arena *arena, Text text);
int64_t body_file_line(const Body *body, size_t line); // the line of the file that it stands for, or UNKNOWN
// These return NULL when memory runs out, which the arena remembers.
Block *body_add_block(Body *body, Text label, int32_t line);
Instruction *body_add_instruction(Body *body, uint32_t line); // to the last block, or to a new one without a label
PRINTF_LIKE(4) void body_add_problem(Body *body, size_t line, const char *kind, const char *format, ...);
bool body_shows_damage(const Body *body); // with PART_LAYOUT: whether lines are lost, or are another listing's
const SourceLine *body_source_line(const Body *body, size_t instruction); // or NULL
