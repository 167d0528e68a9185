#include "formats/hotspot/code.h"

#include "base/simd.h"
#include "formats/hotspot/stubs.h"
#include "formats/native_code.h"
#include "isa/tokens.h"

typedef struct {
  Text text;
  size_t instruction;
} Annotation;

typedef VECTOR(Annotation) Annotations;

typedef struct {
  Body *body;
  uint32_t line;
  bool has_escapes, has_problem, may_have_unread;
  int64_t code_start; // the address that printed offsets count from, or UNKNOWN
  int64_t last_address;
  int64_t last_constant; // the address of the last one of eight bytes
  JvmLine bare;          // an address whose instruction is yet to come
  uint32_t bare_line;
  Annotations relocations, faults, maps;
  uint32_t resumed_line; // the one after a compilation log last changed threads
  // For the block that the next instruction starts.
  Text label;
  uint32_t label_line;
  bool after_gap;
} Reader;

// `address` is that of the next line that has one, or UNKNOWN at the end.
static void settle_bare_address(Reader *reader, int64_t address) {
  if (jvm_address(&reader->bare, reader->code_start) != address)
    body_add_problem(reader->body, reader->bare_line, PROBLEM_CUT_OFF, CUT_LINE_MESSAGE);
  reader->bare.address = NO_TEXT;
}

static void check_address(Reader *reader, int64_t address) {
  enum { LONGEST_INSTRUCTION = 15, ARM64_INSTRUCTION_SIZE = 4 };
  Body *body = reader->body;
  int64_t last = reader->last_address;
  reader->last_address = address;
  uint64_t step = (uint64_t)address - (uint64_t)last;
  uint64_t longest = body->arch == ARCH_ARM64 ? ARM64_INSTRUCTION_SIZE : LONGEST_INSTRUCTION;
  if (last == UNKNOWN || address == UNKNOWN || (step && step <= longest)) return;
  reader->after_gap = true;
  if (body->listing->extent != EXTENT_WHOLE || reader->has_problem) return;
  reader->has_problem = true;
  body->garbled = step > (uint64_t)body->listing->length || !step;
  body_add_problem(body, reader->line, body->garbled ? PROBLEM_INTERLEAVED : PROBLEM_CUT_OFF,
                   body->garbled ? "0x%llx cannot follow 0x%llx: the code of another method is mixed in"
                                 : "lines are missing: 0x%llx follows 0x%llx" JVM_OUTPUT_HINT,
                   (unsigned long long)address, (unsigned long long)last);
}

static void set_label(Reader *reader, Text label) {
  reader->label = label;
  reader->label_line = reader->line;
}

static void annotate(const Reader *reader, Annotations *annotations, Text text) {
  Body *body = reader->body;
  if (!text.data || !body->instructions.count) return;
  Annotation annotation = {reader->has_escapes ? jvm_unescaped(body->arena, text) : text, body->instructions.count - 1};
  arena_push(body->arena, annotations, annotation);
}

// Any line of a comment may hold any of its parts: their order differs by version.
static void read_comment(Reader *reader, Text line) {
  annotate(reader, &reader->relocations, jvm_relocation_in(line));
  while (text_find_char(line, ';')) {
    text_take_until(&line, ';');
    line = text_trim_start(line);
    if (text_at(line, 0) == '{') return; // it may quote a string
    if (text_starts(line, LITERAL("implicit exception"))) annotate(reader, &reader->faults, line);
    if (text_starts(line, LITERAL("ImmutableOopMap")) || text_starts(line, LITERAL("OopMap")))
      annotate(reader, &reader->maps, line);
  }
}

// An instruction's first one replaces what it had.
static void keep_annotations(const Body *body, const Annotations *annotations, Text **kept) {
  if (annotations->count && !*kept) *kept = arena_zeros(body->arena, Text, body->instructions.count);
  for (size_t i = annotations->count; *kept && i-- > 0;)
    (*kept)[annotations->items[i].instruction] = annotations->items[i].text;
}

// Decoded hex has two blanks after a short mnemonic without a prefix, and nothing but a comment holds a semicolon.
static Instruction *add_text(const Reader *reader, Text text) {
  Body *body = reader->body;
  bool is_decoded = body->origins && body->origins[reader->line].digits && !reader->has_escapes;
  const char *gap = is_decoded && body->takes_shortcuts ? skip_range(text.data, '!', '~') : NULL;
  if (!gap || gap[0] != ' ' || gap[1] != ' ') return native_add_instruction(body, reader->line, text);
  Instruction *instruction = body_add_instruction(body, reader->line);
  if (!instruction) return NULL;
  const char *operands = skip_range(gap, ' ', ' ');
  const char *comment = find_any_of(operands, ';', body->arch == ARCH_ARM64 ? ';' : '#');
  instruction->text = text;
  instruction->mnemonic = text_between(text.data, gap);
  instruction->operands = text_trim_end(text_between(operands, comment));
  if (*comment != '\n') instruction->comment = text_trim_start(text_between(comment + 1, text_end(text)));
  return instruction;
}

static bool add_instruction(Reader *reader, const JvmLine *line) {
  Body *body = reader->body;
  int64_t address = jvm_address(line, reader->code_start);
  check_address(reader, address);
  if (line->label.data) set_label(reader, line->label);
  if (reader->label.data || reader->after_gap) {
    if (jvm_names_stubs(reader->label)) jvm_split_off_filling(body);
    Block *block = body_add_block(body, reader->label, reader->label.data ? (int32_t)reader->label_line : UNKNOWN);
    if (block) block->after_gap = reader->after_gap && body->instructions.count;
  }
  reader->label = NO_TEXT;
  reader->bare.address = NO_TEXT;
  reader->after_gap = false;
  Text text = reader->has_escapes ? jvm_unescaped(body->arena, line->text) : line->text;
  Instruction *instruction = add_text(reader, text);
  reader->may_have_unread |= !instruction;
  if (!instruction) return false;
  instruction->address = address;
  if (instruction->comment.length) read_comment(reader, text_trim_end(line->text));
  instruction->encoding = line->encoding;
  if (line->encoding.data)
    native_take_code_bytes(&(Text){line->encoding.data, line->encoding.length}, &instruction->size);
  const LineOrigin *origin = body->origins ? &body->origins[reader->line] : NULL;
  if (origin && origin->digits) {
    instruction->encoding = (Text){origin->digits, 2 * (size_t)origin->size};
    instruction->size = (int32_t)origin->size;
  }
  return true;
}

static void add_data(Reader *reader, const JvmLine *line) {
  Body *body = reader->body;
  check_address(reader, jvm_address(line, reader->code_start));
  Text bytes = text_trim(text_from(line->text, LITERAL(JVM_DATA_DIRECTIVE).length));
  Text value = arena_format(body->arena, "db %.*s", (int)bytes.length, bytes.data);
  arena_push(body->arena, &body->data, (Data){.value = value, .target = NO_TARGET, .line = reader->line});
}

// An entry of a jump table, or another address in the JVM's code cache.
static bool points_near(int64_t value, int64_t address) {
  enum { CACHE_BITS = 31, TABLE_BITS = 20 };
  uint64_t distance = value > address ? (uint64_t)value - (uint64_t)address : (uint64_t)address - (uint64_t)value;
  return distance >> (address > UINT32_MAX ? CACHE_BITS : TABLE_BITS) == 0;
}

// Each line has four bytes. Every other one also has them together with the next four.
static void add_constant(Reader *reader, const JvmLine *line) {
  Body *body = reader->body;
  int64_t address = jvm_address(line, reader->code_start);
  if ((uint64_t)address - (uint64_t)reader->last_constant == 4) return;
  Data data = {.value = text_trim_end(line->text), .target = NO_TARGET, .line = reader->line};
  Text rest = data.value;
  Text word = text_take_word(&rest);
  Text wide = text_take_word(&rest);
  if (text_starts(wide, LITERAL("0x"))) {
    reader->last_constant = address;
    data.value = arena_format(body->arena, "dq %.*s", TEXT_ARGS(wide));
    if (points_near(text_take_address(&(Text){wide.data, wide.length}), address)) data.target.spelling = wide;
  } else if (!wide.length) {
    data.value = arena_format(body->arena, "dd %.*s", TEXT_ARGS(word));
  }
  arena_push(body->arena, &body->data, data);
}

bool jvm_is_section_marker(Text text) {
  return text_at(text, 0) == '[' && text_is_one_of(text, "[*Entry*Point] [Stub*Code] [*Handler] [*Handler*Code]");
}

static void read_other_line(Reader *reader, JvmLine *line) {
  Text text = text_trim_end(line->text);
  if (jvm_is_section_marker(text)) {
    // The marks above the first instruction are in the code only when constants precede them.
    bool is_above_code = reader->body->data.count && !reader->body->instructions.count;
    if (!reader->label.data && !is_above_code) set_label(reader, text_from(text_head(text, text.length - 1), 1));
  } else if (text_is_one_of(text, "... [...]")) {
    reader->after_gap = true;
  } else if (reader->bare.address.data && text_starts(text, LITERAL("Call tree size:"))) {
    reader->bare.address = NO_TEXT; // Zing prints the address at which a method ends
  } else if (text_starts(text, LITERAL("<writer thread="))) {
    reader->resumed_line = reader->line + 1;
  } else if (reader->bare.address.data && reader->line == reader->resumed_line && native_is_instruction(text)) {
    line->address = reader->bare.address;
    line->is_offset = reader->bare.is_offset;
    add_instruction(reader, line);
  } else if (reader->body->listing->extent == EXTENT_WHOLE && !jvm_line_is_remark(line)) {
    body_add_problem(reader->body, reader->line, PROBLEM_FOREIGN_TEXT,
                     "a line that is no instruction was skipped: %.*s", TEXT_ARGS(text));
  }
}

void jvm_read_code(Body *body, MeaningMemo *memo) {
  Text rest = body_code(body);
  Reader reader = {.body = body, .has_escapes = text_find_char(rest, '&') != NULL, .last_address = UNKNOWN};
  reader.code_start = jvm_range_start(text_after(body_head(body), MAIN_CODE));
  reader.last_constant = UNKNOWN;
  reader.line = (uint32_t)text_count_char(body_head(body), '\n');
  enum { USUAL_BYTES_IN_REGION = 200, USUAL_BYTES = 56 }; // of text for an instruction; a guess that spares copying
  size_t expected = rest.length / (body->listing->extent == EXTENT_REGION ? USUAL_BYTES_IN_REGION : USUAL_BYTES);
  if (body->origins) expected = body->instructions.capacity;
  if (!arena_reserve(body->arena, &body->instructions, expected)) return;
  JvmColumns columns;
  jvm_columns_begin(&columns, body);
  for (; rest.length && !body->arena->failed; reader.line++) {
    const char *end = find_any_of(rest.data, '\n', '\n');
    Text text = text_between(rest.data, MIN_OF(end, text_end(rest)));
    rest = text_from(rest, text.length + 1);
    JvmLine line;
    jvm_read_line(text, &line);
    if (reader.bare.address.data && line.address.data)
      settle_bare_address(&reader, jvm_address(&line, reader.code_start));
    if (line.kind == JVM_INSTRUCTION && text_starts(line.text, LITERAL(JVM_DATA_DIRECTIVE " "))) {
      add_data(&reader, &line);
    } else if (line.kind == JVM_INSTRUCTION) {
      if (add_instruction(&reader, &line) && line.figure_count) jvm_columns_add(&columns, text, &line);
    } else if (line.kind == JVM_COMMENT) {
      read_comment(&reader, text_trim_end(line.text));
    } else if (line.kind == JVM_BARE_ADDRESS) {
      reader.bare = line;
      reader.bare_line = reader.line;
    } else if (line.kind == JVM_CONSTANT) {
      add_constant(&reader, &line);
    } else {
      reader.may_have_unread |= !jvm_line_is_remark(&line);
      if (line.kind == JVM_OTHER) read_other_line(&reader, &line);
    }
  }
  if (reader.bare.address.data) settle_bare_address(&reader, UNKNOWN);
  jvm_columns_finish(&columns);
  if (body->takes_shortcuts && !reader.may_have_unread) body->parts |= PART_UNREAD;
  keep_annotations(body, &reader.relocations, &body->relocations);
  keep_annotations(body, &reader.maps, &body->states);
  keep_annotations(body, &reader.faults, &body->states);
  jvm_split_off_filling(body);
  native_make_blocks(body, memo);
  if (!body->arena->failed) jvm_mark_stubs(body);
}
