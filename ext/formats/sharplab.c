// SharpLab's JIT Asm view. It states no size, so each method is an excerpt.
//
//   ; Core CLR 8.0.123.58001 on x64
//
//   C.Down(Int32)
//       L0000: dec ecx               each instruction has its offset for a label
//       L0002: jne short L0000
#include "formats/format.h"
#include "formats/native_code.h"
#include "formats/ryujit/lines.h"
#include "formats/ryujit/scan.h"
#include "isa/tokens.h"

enum { LEAST_DIGITS = 4, LONGEST_LABEL = 16, LONGEST_INSTRUCTION = 15 };

extern const Format sharplab_format;

typedef struct {
  Batch *batch;
  int64_t line;
  Traits traits;
  // The method being read, from its name or else its first instruction.
  const char *start, *code, *end;
  int64_t first_line;
  Text name;
  bool has_label;
  bool follows_banner; // so that a name is surely a method's, and no line of C#
} Reader;

static Text content_of(Text line) {
  return text_trim_end(text_from(line, ryujit_margin(line)));
}

// The offset in a label such as `L002a`, or UNKNOWN.
static int32_t label_offset(Text word) {
  if (!text_take(&word, LITERAL("L")) || word.length < LEAST_DIGITS || text_starts(word, LITERAL("0x"))) return UNKNOWN;
  int64_t offset = text_take_hex(&word);
  return word.length || offset > INT32_MAX ? UNKNOWN : (int32_t)offset;
}

// The same for the label and colon that start a line, which it takes.
static int32_t take_offset(Text *content) {
  Text rest = *content;
  int32_t offset = label_offset(take_token(&rest));
  if (offset == UNKNOWN || !text_take(&rest, LITERAL(":")) || !is_blank(text_at(rest, 0))) return UNKNOWN;
  *content = rest;
  return offset;
}

// The offset of a line, even behind a column that we do not know.
static int32_t find_offset(Text content) {
  if (text_at(content, 0) == ';') return UNKNOWN;
  for (const char *at; (at = text_find_char(content, 'L')) != NULL; content = text_from(content, 1)) {
    Text label = content = text_between(at, text_end(content));
    label = text_head(label, LONGEST_LABEL);
    int32_t offset = take_offset(&label);
    if (offset != UNKNOWN) return offset;
  }
  return UNKNOWN;
}

static bool is_name(Text content) {
  if (text_equal(content, LITERAL("Unknown Method"))) return true;
  if (text_last(content) != ')') return false;
  return text_is_one_of(text_take_word(&content), "*.*(* *[[*");
}

static bool recognises(Text text) {
  bool has_code = false;
  for (Text rest = text; !has_code && (rest = text_after(rest, LITERAL("L0"))).data;) {
    Text before = text_between(text.data, rest.data - 2);
    Text content = text_between(text_end(before), text_end(text));
    if (take_offset(&content) == UNKNOWN) continue;
    while (is_blank(text_last(before)) || text_last(before) == '>') before.length--;
    has_code = (!before.length || text_last(before) == '\n') && is_lower(text_at(text_trim_start(content), 0));
  }
  return has_code && !text_contains(text, RYUJIT_HEADER) && !text_contains(text, LITERAL("G_M"));
}

static void finish_method(Reader *reader) {
  if (reader->code && (reader->has_label || reader->follows_banner)) {
    Listing listing = blank_listing;
    listing.traits = batch_traits(reader->batch, &reader->traits);
    listing.line = reader->first_line <= UINT32_MAX ? (uint32_t)reader->first_line : 0;
    listing.code_start = (uint32_t)(reader->code - reader->start);
    listing.code_end = (uint32_t)(reader->end - reader->start);
    listing.extent = EXTENT_EXCERPT;
    batch_add_listing(reader->batch, &listing, reader->name, text_between(reader->start, reader->end));
  }
  reader->start = reader->code = NULL;
  reader->name = NO_TEXT;
  reader->has_label = false;
}

static void begin_method(Reader *reader, Text line, Text name) {
  finish_method(reader);
  reader->start = line.data;
  reader->first_line = reader->line;
  reader->name = name;
}

static void read_comment(Reader *reader, Text comment) {
  if (text_matches(comment, LITERAL("; * CLR * on *"))) {
    finish_method(reader);
    reader->follows_banner = true;
    reader->traits.arch = text_is_one_of(comment, "*x64* *amd64*") ? ARCH_X64
                          : text_is_one_of(comment, "*x86*")       ? ARCH_X86
                                                                   : ARCH_UNKNOWN;
  } else if (reader->start && !reader->code && text_is_one_of(text_from(comment, 2), "Cannot* Failed* Open*")) {
    batch_add_problem(reader->batch, NULL, reader->first_line, PROBLEM_NO_CODE, "SharpLab has no code for %.*s: %.*s",
                      TEXT_ARGS(reader->name), TEXT_ARGS(text_from(comment, 2)));
    finish_method(reader);
  }
}

static void add_to_code(Reader *reader, Text line) {
  if (!reader->code) reader->code = line.data;
  reader->end = text_end(line);
}

static void read_line(Reader *reader, Text line) {
  Text content = content_of(line);
  int32_t offset = find_offset(content);
  if (offset != UNKNOWN) {
    if (!reader->start || (offset == 0 && reader->has_label)) begin_method(reader, line, NO_TEXT);
    reader->has_label = true;
    add_to_code(reader, line);
  } else if (text_at(content, 0) == ';') {
    read_comment(reader, content);
  } else if (is_fence(content)) {
    finish_method(reader);
    reader->follows_banner = false;
  } else if (is_name(content)) {
    begin_method(reader, line, content);
  } else if (reader->start && may_be_code(line)) {
    add_to_code(reader, line);
  }
}

static void index_file(Batch *batch, Text text) {
  Reader reader = {.batch = batch, .traits = {.format = &sharplab_format, .optimized = UNKNOWN}};
  for (reader.line = 1; text.length && !batch->error.kind; reader.line++) read_line(&reader, text_take_line(&text));
  finish_method(&reader);
}

// The label that the operands name, if they name one: `short L0000`, or `[L0040]` for a table of jumps.
static Text named_label(Text operands) {
  if (text_find_char(operands, '(')) return NO_TEXT;
  for (Text token; (token = take_token(&operands)).length;) {
    if (label_offset(token) != UNKNOWN) return token;
  }
  return NO_TEXT;
}

static int compare_offsets(const void *a, const void *b) {
  int32_t left = *(const int32_t *)a;
  int32_t right = *(const int32_t *)b;
  return (left > right) - (left < right);
}

typedef VECTOR(int32_t) Offsets;

static Offsets find_named_offsets(Body *body) {
  Offsets named = {0};
  for (Text rest = body_code(body); rest.length;) {
    Text content = content_of(text_take_line(&rest));
    int32_t offset = take_offset(&content) == UNKNOWN ? UNKNOWN : label_offset(named_label(content));
    if (offset != UNKNOWN) arena_push(body->arena, &named, offset);
  }
  if (named.count) qsort(named.items, named.count, sizeof *named.items, compare_offsets);
  return named;
}

// Only a label that is named starts a block.
static bool read_instruction(Body *body, const Offsets *named, uint32_t line, Text content, bool is_after_gap) {
  Text label = content;
  int32_t offset = take_offset(&content);
  if (offset == UNKNOWN) return false;
  if (body->instructions.count) {
    int32_t previous = vector_last(&body->instructions)->offset;
    if (offset <= previous) body_add_problem(body, line, PROBLEM_INTERLEAVED, "the offsets do not rise at %x", offset);
    is_after_gap |= offset - previous > LONGEST_INSTRUCTION;
  }
  bool is_named = named->count && bsearch(&offset, named->items, named->count, sizeof offset, compare_offsets);
  if (is_named || is_after_gap) {
    Block *block = body_add_block(body, is_named ? take_token(&label) : NO_TEXT, UNKNOWN);
    if (block) block->after_gap = is_after_gap;
  }
  Instruction *instruction = native_add_instruction(body, line, content);
  if (instruction) instruction->offset = offset;
  return instruction != NULL;
}

static void read_code(Body *body, MeaningMemo *memo) {
  Offsets named = find_named_offsets(body);
  bool is_after_gap = false;
  uint32_t line = (uint32_t)text_count_char(body_head(body), '\n');
  for (Text rest = body_code(body); rest.length && !body->arena->failed; line++) {
    Text content = content_of(text_take_line(&rest));
    if (!content.length || content.data[0] == ';') continue;
    if (!is_ellipsis(content) && !read_instruction(body, &named, line, content, is_after_gap))
      body_add_problem(body, line, PROBLEM_FOREIGN_TEXT, "not an instruction: %.*s", TEXT_ARGS(content));
    is_after_gap = is_ellipsis(content);
  }
  body->syntax = SYNTAX_INTEL;
  native_make_blocks(body, memo);
}

static bool is_remark(const Body *body, Text line) {
  Text content = content_of(line);
  return text_at(content, 0) == ';' || (find_offset(content) == UNKNOWN && !may_be_code(line));
}

// A branch out of what was pasted names a place, and not a method.
static void link_labels(Body *body) {
  native_link(body);
  for (size_t i = 0; i < body->instructions.count; i++) {
    Meaning *meaning = &body->meanings[i];
    Text label = named_label(body->instructions.items[i].operands);
    if (!label.data || meaning->target.spelling.data || !is_transfer(meaning->category)) continue;
    meaning->target = (Target){label, UNKNOWN, UNKNOWN, (int64_t)label_offset(label) + 1};
    meaning->callee = NO_TEXT;
  }
}

const Format sharplab_format = {
    .name = "sharplab",
    .recognises = recognises,
    .index = index_file,
    .read_code = read_code,
    .is_remark = is_remark,
    .work_out_layout = native_work_out_layout,
    .uses_frame_pointer = native_uses_frame_pointer,
    .link = link_labels,
};
