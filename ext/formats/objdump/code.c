// The body of a function: its instructions, with their bytes and relocations.
#include "formats/native_code.h"
#include "formats/native_source.h"
#include "formats/objdump/plain_line.h"
#include "isa/syntax/places.h"

enum { LONGEST_INSTRUCTION = 15 };

typedef struct {
  Body *body;
  uint32_t line;
  VECTOR(Relocation) relocations;
  bool follows_skip, follows_prefix;
  bool has_gap; // and has said so
} Reader;

static int64_t start_of(const Body *body) {
  return ((const Placement *)body->listing->extras->context)->start;
}

static Instruction *last_instruction(const Body *body) {
  return body->instructions.count ? vector_last(&body->instructions) : NULL;
}

static Text join(Arena *arena, Text first, Text second) {
  char *joined = arena_array(arena, char, first.length + 1 + second.length);
  if (!joined) return first;
  memcpy(joined, first.data, first.length);
  joined[first.length] = ' ';
  memcpy(joined + first.length + 1, second.data, second.length);
  return (Text){joined, first.length + 1 + second.length};
}

static bool add_bytes(Body *body, Instruction *last, const ObjdumpLine *line) {
  if (!last || !last->encoding.data || !line->size || last->size > 2 * LONGEST_INSTRUCTION) return false;
  if ((uint64_t)line->address - (uint64_t)last->address != (uint64_t)last->size && line->address != UNKNOWN)
    return false;
  last->encoding = join(body->arena, last->encoding, line->encoding);
  last->size += line->size;
  return true;
}

static void add_relocation(Reader *reader, int64_t address, Text text) {
  uint32_t instruction = (uint32_t)reader->body->instructions.count - 1;
  bool is_second = reader->relocations.count && vector_last(&reader->relocations)->instruction == instruction;
  arena_push(reader->body->arena, &reader->relocations, (Relocation){instruction, is_second, address, text});
}

// With --wide, relocations follow the instruction on its line. Returns what comes before them.
static Text split_off_relocation(Text text, bool has_addresses, ObjdumpLine *relocation) {
  relocation->kind = OBJDUMP_OTHER;
  if (has_addresses && !text_find_char(text, ':')) return text;
  for (Text rest = text; text_take_word(&rest), (rest = text_trim_start(rest)).length;) {
    const char *type = rest.data;
    Text before = text_between(text.data, type);
    if (!objdump_is_relocation_type(rest) || (has_addresses && text_last(text_trim_end(before)) != ':')) continue;
    *relocation = (ObjdumpLine){OBJDUMP_RELOCATION, UNKNOWN, .text = text_between(type, text_end(text))};
    before = text_trim_end(before);
    if (!has_addresses) return before;
    while (before.length && !is_blank(text_last(before))) before.length--;
    relocation->address = text_take_address(&(Text){text_end(before), (size_t)(type - text_end(before))});
    return text_trim_end(before);
  }
  return text;
}

static void add_relocations(Reader *reader, ObjdumpLine relocation) {
  while (relocation.kind == OBJDUMP_RELOCATION) {
    ObjdumpLine current = relocation;
    add_relocation(reader, current.address,
                   split_off_relocation(current.text, current.address != UNKNOWN, &relocation));
  }
}

static inline bool is_in_step(const Reader *reader, const Instruction *last, int64_t address) {
  if (address == UNKNOWN) return true;
  uint64_t step = (uint64_t)address - (uint64_t)(last ? last->address : start_of(reader->body));
  if (reader->follows_skip) return step <= INT32_MAX;
  if (!last) return !step;
  if (last->size != UNKNOWN) return step == (uint64_t)last->size;
  return reader->body->arch == ARCH_ARM64 ? step == 4 : step - 1 < LONGEST_INSTRUCTION;
}

// LLVM gives `lock` and some other prefixes a line of their own.
static bool is_lone_prefix(const Body *body, const Instruction *last) {
  enum { MOST_PREFIXES = 64 }; // in characters
  if (last->operands.length || last->comment.data || last->text.length > MOST_PREFIXES) return false;
  Text word = NO_TEXT;
  for (Text rest = last->mnemonic; rest.length;) word = text_take_word(&rest);
  return (body->listing->traits->dialect & OBJDUMP_BY_LLVM) && x86_is_prefix(word);
}

// LLVM prints GNU's `fstcw` as `wait` and `fnstcw`.
static bool completes_wait(const Body *body, const Instruction *last, Text text) {
  return text_starts(text, LITERAL("fn")) && (body->listing->traits->dialect & OBJDUMP_BY_LLVM) && last &&
         text_equal(last->text, LITERAL("wait")) &&
         text_is_one_of(text_take_word(&text), "fnstcw fnstsw fnstenv fnsave fnclex fninit");
}

static void place_by_offset(const Reader *reader, const Instruction *last, Instruction *instruction) {
  if (reader->body->arch == ARCH_ARM64) instruction->size = 4;
  if (reader->follows_skip) return;
  if (!last) {
    instruction->offset = 0;
  } else if (last->offset != UNKNOWN && last->size != UNKNOWN) {
    instruction->offset = last->offset + last->size;
  }
}

static bool add_instruction(Reader *reader, const ObjdumpLine *line) {
  Body *body = reader->body;
  Instruction *last = last_instruction(body);
  bool is_after_gap = !is_in_step(reader, last, line->address);
  if (is_after_gap && !reader->has_gap) {
    reader->has_gap = true;
    body_add_problem(body, reader->line, PROBLEM_MISMATCH, "the address %llx does not follow from the lines before it",
                     (unsigned long long)line->address);
  }
  ObjdumpLine relocation;
  Text text = split_off_relocation(line->text, line->address != UNKNOWN, &relocation);
  if (!is_after_gap && reader->follows_prefix) {
    add_bytes(body, last, line);
    native_split_instruction(body, join(body->arena, last->text, text), last);
  } else if (!is_after_gap && !reader->follows_skip && completes_wait(body, last, text)) {
    add_bytes(body, last, line);
    Text joined = arena_format(body->arena, "f%.*s", (int)text.length - 2, text.data + 2);
    if (joined.data) native_split_instruction(body, joined, last);
  } else {
    if (last && (is_after_gap || reader->follows_skip)) {
      Block *block = body_add_block(body, NO_TEXT, UNKNOWN);
      if (block) block->after_gap = true;
    }
    Instruction *instruction = native_add_instruction(body, reader->line, text);
    if (!instruction) return false;
    instruction->address = line->address;
    instruction->encoding = line->encoding;
    if (line->size) instruction->size = line->size;
    if (line->address == UNKNOWN) place_by_offset(reader, last ? instruction - 1 : NULL, instruction);
  }
  reader->follows_skip = false;
  reader->follows_prefix = is_lone_prefix(body, last_instruction(body));
  add_relocations(reader, relocation);
  return true;
}

// `<L0>:`, which branches name as `<L0>`.
static bool add_label(Reader *reader, Text text) {
  ObjdumpHeader header;
  if (!objdump_read_header(text, &header) || header.has_code) return false;
  if (text_at(header.symbol, 0) == 'L') body_add_block(reader->body, header.symbol, (int32_t)reader->line);
  return true;
}

static bool is_source(const Body *body, Text text) {
  bool is_llvms = text_at(text, 0) == ';';
  return is_llvms || (objdump_has_source(body) && !objdump_hides_code(text, start_of(body)));
}

static bool read_line(Reader *reader, Text text) {
  Body *body = reader->body;
  ObjdumpLine line;
  objdump_read_line(text, body->listing->traits, &line);
  switch (line.kind) {
  case OBJDUMP_INSTRUCTION: return add_instruction(reader, &line);
  case OBJDUMP_MORE_BYTES: return add_bytes(body, last_instruction(body), &line);
  case OBJDUMP_MORE_COMMENT:
    if (body->instructions.count && bracketed_symbol(line.text).data) last_instruction(body)->comment = line.text;
    return body->instructions.count;
  case OBJDUMP_RELOCATION:
    if (body->instructions.count) add_relocations(reader, line);
    return body->instructions.count;
  case OBJDUMP_SKIP: return reader->follows_skip = true;
  case OBJDUMP_OTHER: break;
  }
  return !text_trim(text).length || add_label(reader, text) || is_source(body, text);
}

static bool may_be_prefix(const PlainLine *plain) {
  char next = text_at(plain->operands, 0);
  return (!next || is_lower(next) || next == '{') && x86_is_prefix(plain->mnemonic);
}

static inline bool add_plain_instruction(Reader *reader, PlainLine *plain) {
  Body *body = reader->body;
  const Instruction *last = last_instruction(body);
  const ObjdumpLine *line = &plain->line;
  if (!line->size && objdump_has_source(body) && objdump_looks_like_source(line->text)) return false;
  if (!plain->mnemonic.data || !last || reader->follows_prefix || reader->follows_skip ||
      !is_in_step(reader, last, line->address) || may_be_prefix(plain) || completes_wait(body, last, line->text)) {
    plain->line.text = objdump_without_file_offset(line->text);
    return add_instruction(reader, line);
  }
  Instruction *instruction = body_add_instruction(body, reader->line);
  if (!instruction) return false;
  instruction->text = line->text;
  instruction->mnemonic = plain->mnemonic;
  instruction->operands = plain->operands;
  instruction->comment = plain->comment;
  instruction->encoding = line->encoding;
  instruction->address = line->address;
  instruction->size = line->size ? line->size : UNKNOWN;
  return true;
}

static void take_plain_lines(Reader *reader, Text *code) {
  Body *body = reader->body;
  const char *at = code->data;
  for (PlainLine plain; at < text_end(*code) && read_plain_line(at, body->arch == ARCH_ARM64, &plain); reader->line++) {
    bool is_added = plain.line.kind == OBJDUMP_MORE_BYTES ? add_bytes(body, last_instruction(body), &plain.line)
                                                          : add_plain_instruction(reader, &plain);
    if (!is_added) break;
    at = plain.end + 1;
  }
  *code = text_from(*code, (size_t)(at - code->data));
}

static bool is_filling(const Body *body, const Instruction *instruction, MeaningMemo *memo) {
  Category category = isa_mnemonic(memo, body, instruction->mnemonic)->category;
  return category == CATEGORY_PADDING || text_equal(instruction->mnemonic, LITERAL("int3")) ||
         (text_equal(instruction->mnemonic, LITERAL("xchg")) && text_is_one_of(instruction->operands, "%ax,%ax ax,ax"));
}

// What aligns the next function is printed with this one.
static void mark_filling(Body *body, MeaningMemo *memo) {
  for (size_t i = body->blocks.count; i-- > 1;) {
    Block *block = &body->blocks.items[i];
    for (uint32_t at = block->first; at < block->first + block->count; at++) {
      if (!is_filling(body, &body->instructions.items[at], memo)) return;
    }
    block->kind = BLOCK_STUB;
  }
}

void objdump_read_code(Body *body, MeaningMemo *memo) {
  enum { SHORT_LINE = 40 };
  Text code = body_code(body);
  if (!arena_reserve(body->arena, &body->instructions, code.length / SHORT_LINE + 1)) return;
  Reader reader = {body, .line = body->listing->code_start > 0};
  while (code.length && !body->arena->failed) {
    if (may_have_plain_lines(body)) take_plain_lines(&reader, &code);
    Text text = text_take_line(&code);
    if (!read_line(&reader, text)) {
      body_add_problem(body, reader.line, PROBLEM_FOREIGN_TEXT, "a line that is no instruction was skipped: %.*s",
                       TEXT_ARGS(text_trim(text)));
    }
    reader.line++;
  }
  for (size_t i = 0; i < reader.relocations.count; i++) objdump_apply_relocation(body, &reader.relocations.items[i]);
  if (!reader.relocations.count) objdump_check_for_placeholders(body);
  native_make_blocks(body, memo);
  if (!body->arena->failed) mark_filling(body, memo);
}

// Bytes, comments, relocations and what follows a prefix have become part of an instruction above. Zeros that are left
// out have not.
bool objdump_is_remark(const Body *body, Text text) {
  ObjdumpLine line;
  objdump_read_line(text, body->listing->traits, &line);
  if (line.kind == OBJDUMP_OTHER) return is_source(body, text) || objdump_read_header(text, &(ObjdumpHeader){0});
  return line.kind != OBJDUMP_SKIP && body->instructions.count && text.data > body_code(body).data;
}

static Text source_in(const Body *body, Text text) {
  ObjdumpLine line;
  objdump_read_line(text, body->listing->traits, &line);
  if (line.kind != OBJDUMP_OTHER || !is_source(body, text) || text_starts(text, LITERAL("inlined by "))) return NO_TEXT;
  if (body->listing->traits->dialect & OBJDUMP_BY_LLVM) text_take(&text, LITERAL(";"));
  return text_trim(text);
}

void objdump_read_source(Body *body) {
  native_read_source(body, source_in);
}

void objdump_link(Body *body) {
  native_link(body);
  for (size_t i = 0; i < body->instructions.count; i++)
    body->meanings[i].callee = symbol_without_default_version(body->meanings[i].callee);
}
