// The lines from the first label to the footer: labels, instructions, data, and whatever else got between them.
#include "base/hash.h"
#include "base/hash_map.h"
#include "formats/ryujit/lines.h"

enum { MOST_REPORTED_IN_A_RUN = 10 };

typedef struct {
  Body *body;
  uint32_t line;
  bool is_jitdump, is_flush_left;
  bool has_trailers;
  bool merges_groups; // Compiler Explorer drops the labels that nothing names
  bool is_after_gap;  // between two hunks of a posted diff, or after a `...`
  bool is_unordered;  // recent JITs number the groups that they insert late
  int32_t highest_group;
  size_t indent;            // of the first instruction
  bool follows_instruction; // with nothing but other text since
  size_t foreign_lines;     // in the current run of other text
  size_t foreign_indent;    // of its first line
} Reader;

int32_t ryujit_take_label(Text *text) {
  Text rest = *text;
  if (!text_take(&rest, LITERAL("G_M")) || text_take_integer(&rest) == UNKNOWN || !text_take(&rest, LITERAL("_IG"))) {
    return UNKNOWN;
  }
  int32_t number = text_take_int32(&rest);
  if (number != UNKNOWN) *text = rest;
  return number;
}

static void garble(Reader *reader, const char *kind, const char *why, Text line) {
  if (!reader->body->garbled) {
    reader->body->problems.count = 0;
    body_add_problem(reader->body, reader->line, kind, "%s: %.*s", why, TEXT_ARGS(text_trim(line)));
  }
  reader->body->garbled = true;
}

static void read_foreign_line(Reader *reader, Text line) {
  if (reader->is_jitdump || reader->body->garbled) return;
  bool is_next_line = reader->follows_instruction && !reader->foreign_lines && reader->body->instructions.count;
  Text previous = is_next_line ? vector_last(&reader->body->instructions)->text : NO_TEXT;
  if (is_ellipsis(line) || text_equal(text_trim(line), LITERAL("--"))) {
    garble(reader, PROBLEM_CUT_OFF, "lines were cut out", line);
  } else if (ryujit_is_split(previous, line, reader->follows_instruction)) {
    garble(reader, PROBLEM_INTERLEAVED, "other output splits a line of the listing", line);
  } else if (reader->foreign_lines < MOST_REPORTED_IN_A_RUN) {
    body_add_problem(reader->body, reader->line, PROBLEM_FOREIGN_TEXT,
                     "other output inside the listing was skipped: %.*s", TEXT_ARGS(text_trim(line)));
  }
  if (!reader->foreign_lines++) reader->foreign_indent = line.length - text_trim_start(line).length;
  // Indented output may have swallowed the start of an instruction.
  reader->follows_instruction |= is_blank(line.data[0]) && is_lower(text_at(text_trim_start(line), 0));
}

static int32_t merged_size(const Reader *reader, const Block *block, int32_t size) {
  if (!reader->merges_groups || block->size == UNKNOWN || size == UNKNOWN) return size;
  return size <= INT32_MAX - block->size ? block->size + size : UNKNOWN;
}

static void read_trailer(Reader *reader, Text comment) {
  if (!reader->body->blocks.count || reader->is_after_gap) return;
  Block *block = vector_last(&reader->body->blocks);
  for (Text word; (word = text_take_word(&comment)).length;) {
    if (text_take(&word, LITERAL("size="))) {
      int32_t size = text_take_int32(&word);
      if (!word.length) block->size = merged_size(reader, block, size); // a JitDump's label has an estimate, in hex
    } else if (text_take(&word, LITERAL("bbWeight="))) {
      block->weight = text_take_real(&word);
    } else if (text_equal(word, LITERAL("PerfScore"))) {
      word = text_take_word(&comment);
      double earlier = reader->merges_groups && !isnan(block->perf_score) ? block->perf_score : 0;
      block->perf_score = earlier + text_take_real(&word);
      reader->has_trailers = true;
    } else if (text_take(&word, LITERAL("offset="))) {
      int64_t offset = text_take_hex(&word);
      block->offset = offset <= INT32_MAX ? (int32_t)offset : UNKNOWN;
    } else if (text_starts(word, LITERAL("funclet"))) {
      block->kind = BLOCK_FUNCLET;
    } else if (text_starts(word, LITERAL("epilog")) && block->kind == BLOCK_BODY) {
      block->kind = BLOCK_EPILOG;
    }
  }
}

static bool read_label(Reader *reader, Text line) {
  Text rest = line;
  int32_t number = ryujit_take_label(&rest);
  if (number == UNKNOWN || !text_take(&rest, LITERAL(":"))) return false;
  Body *body = reader->body;
  reader->is_unordered |= number <= reader->highest_group;
  reader->highest_group = MAX_OF(reader->highest_group, number);
  Block *block = body_add_block(body, text_between(line.data, rest.data - 1), (int32_t)reader->line);
  if (!block) return true;
  block->number = number;
  block->after_gap = reader->is_after_gap;
  reader->is_after_gap = false;
  rest = text_trim(rest);
  if (rest.length && rest.data[0] != ';' && !text_starts(rest, LITERAL("//"))) {
    garble(reader, PROBLEM_INTERLEAVED, "other output splits a line of the listing", line);
  }
  read_trailer(reader, rest);
  return true;
}

static bool read_data(Reader *reader, Text line) {
  Data data = {.target = NO_TARGET, .line = reader->line};
  Text rest = line;
  if (text_take(&rest, LITERAL("RWD")) && text_take_integer(&rest) != UNKNOWN) {
    data.label = text_between(line.data, rest.data);
    line = text_trim_start(rest);
  }
  if (!data.label.data && !starts_directive(line.data)) return false;
  data.value = text_trim_end(text_take_until(&line, ';'));
  data.comment = text_trim(line);
  arena_push(reader->body->arena, &reader->body->data, data);
  return true;
}

static void add_unlabelled_block(Reader *reader) {
  Block *block = body_add_block(reader->body, NO_TEXT, UNKNOWN);
  reader->is_after_gap = false;
  if (block) block->after_gap = true;
}

// A method's name may hold `;` or `//`. The JIT sets a comment off with blanks, and never starts one inside brackets.
static bool starts_comment(const char *operands, const char *at) {
  if (*at == '/' && at[1] != '/') return false;
  if (is_blank(at[-1]) && is_blank(at[-2])) return true;
  Text before = text_between(operands, at);
  if (!text_find_char(before, ':')) return true;
  return is_blank(at[-1]) && text_count_char(before, '[') <= text_count_char(before, ']');
}

static const char *find_comment(const char *operands, const char *candidate, const char *end) {
  enum { MOST_CANDIDATES = 64 };
  for (int i = 0; candidate < end && i < MOST_CANDIDATES; i++, candidate = find_any_of(candidate + 1, ';', '/')) {
    if (starts_comment(operands, candidate)) return candidate;
  }
  return end;
}

static inline const char *skip_blanks(const char *at) {
  for (at = skip_range(at, ' ', ' '); is_blank(*at);) at++;
  return at;
}

static inline const char *skip_word(const char *at) {
  for (at = skip_range(at, 'a', 'z'); is_mnemonic_char(*at);) at++;
  return at;
}

// `rep stosd` is one mnemonic.
static inline const char *end_of_mnemonic(const char *start, const char *word_end) {
  return memcmp(start, "rep", 3) == 0 && *word_end == ' ' && is_lower(word_end[1]) ? skip_word(word_end + 1) : word_end;
}

// Where the mnemonic that starts the line ends, or NULL if the line is no instruction. `*comment` is the first
// character in it that may start a comment, and becomes the one that does. `is_in_place` says that the line is indented
// as an instruction is.
static inline __attribute__((always_inline)) const char *find_operands(Text line, const char **comment,
                                                                       bool is_in_place) {
  const char *end = text_end(line);
  const char *at = skip_word(line.data);
  if (at < end && !is_blank(*at)) return NULL;
  if (*comment < end) *comment = find_comment(at, *comment, end);
  // The JIT pads a mnemonic to a column, which a program's output is not.
  if (at < end && !(is_in_place && is_blank(at[1])) &&
      !reads_as_instruction(text_between(line.data, at), text_between(at, MIN_OF(*comment, end)))) {
    return NULL;
  }
  return end_of_mnemonic(line.data, at);
}

bool ryujit_is_instruction(Text line) {
  const char *comment = find_any_of(line.data, ';', '/');
  return find_operands(line, &comment, true) != NULL;
}

static Instruction *read_instruction(Reader *reader, Text line, const char *comment, bool is_in_place) {
  const char *end = text_end(line);
  const char *at = find_operands(line, &comment, is_in_place);
  if (!at) return NULL;
  if (reader->is_after_gap) add_unlabelled_block(reader);
  Instruction *instruction = body_add_instruction(reader->body, reader->line);
  if (!instruction) return NULL;
  instruction->text = text_trim_end(line);
  instruction->mnemonic = text_between(line.data, at);
  const char *operands_end = MIN_OF(comment, end);
  while (operands_end > at && is_blank(operands_end[-1])) operands_end--;
  at = skip_blanks(at);
  instruction->operands = text_between(MIN_OF(at, operands_end), operands_end);
  if (comment < end) {
    Text remark = text_between(comment, end);
    if (text_take(&remark, LITERAL(";;"))) {
      read_trailer(reader, remark);
      instruction->text = text_trim_end(text_between(line.data, comment));
    } else {
      instruction->comment = text_trim(text_from(remark, *comment == ';' ? 1 : 2));
    }
  }
  return instruction;
}

// A prefix such as `{nf}` becomes part of the mnemonic.
static Instruction *read_prefixed_instruction(Reader *reader, Text line, const char *comment) {
  Text rest = line;
  Text prefix = {line.data, 0};
  for (Text next; (next = take_braced_prefix(&rest)).length;) prefix = text_between(line.data, text_end(next));
  Instruction *instruction =
      prefix.length && is_lower(rest.data[0]) ? read_instruction(reader, rest, comment, true) : NULL;
  if (!instruction) return NULL;
  Text mnemonic = arena_format(reader->body->arena, "%.*s %.*s", TEXT_ARGS(prefix), TEXT_ARGS(instruction->mnemonic));
  if (mnemonic.data) instruction->mnemonic = mnemonic;
  instruction->text = text_between(line.data, text_end(instruction->text));
  return instruction;
}

// Long padding runs on over several lines.
static bool read_more_padding(Reader *reader, int32_t size) {
  if (size <= 0 || !reader->follows_instruction || !reader->body->instructions.count) return false;
  Instruction *last = vector_last(&reader->body->instructions);
  if (last->size <= 0 || last->size > INT32_MAX - size || !text_equal(last->mnemonic, LITERAL("align"))) return false;
  last->size += size;
  return true;
}

static bool read_instruction_with_columns(Reader *reader, Text line, const char *comment) {
  const Body *body = reader->body;
  Text rest = line;
  Columns columns =
      take_columns(&rest, body->instructions.count && vector_last(&body->instructions)->address != UNKNOWN);
  bool has_columns = columns.address != UNKNOWN || columns.offset != UNKNOWN || columns.size != UNKNOWN;
  if (!rest.length) return read_more_padding(reader, columns.size);
  if (!has_columns && (reader->is_jitdump || (!reader->is_flush_left && rest.length == line.length))) return false;
  if (columns.size == 2 && text_equal(columns.encoding, LITERAL("FADD"))) return false; // a mnemonic in upper case
  Instruction *instruction = is_lower(rest.data[0]) ? read_instruction(reader, rest, comment, true)
                                                    : read_prefixed_instruction(reader, rest, comment);
  if (!instruction) return false;
  instruction->address = columns.address;
  instruction->offset = columns.offset;
  instruction->size = columns.size;
  instruction->encoding = columns.encoding;
  return true;
}

// A program may indent its output too, but not as far as the instructions, and it does not pad its first word.
static bool is_indented_output(const Reader *reader, Text line, size_t indent) {
  if (text_find_char(text_head(line, indent), '\t')) return false;
  if (!reader->indent) {
    return indent < X86_INDENT && text_contains(text_head(body_code(reader->body), 4096), LITERAL("\n       "));
  }
  Text words = text_trim(line);
  bool is_prose = text_find_char(words, ' ') && !text_contains(words, LITERAL("  ")) && !text_find_char(words, ',');
  return indent < MIN_OF(reader->indent, X86_INDENT) || (indent < reader->indent && is_prose);
}

static bool starts_with_address(Text line) {
  return !is_blank(text_at(line, 1)) && take_columns(&line, true).address != UNKNOWN;
}

// A line that says something of the code around it.
static bool read_mark(Reader *reader, Text content) {
  if (text_starts(content, LITERAL("//")) || text_starts(content, RYUJIT_COLD_CODE)) return true;
  bool is_gap = text_starts(content, LITERAL("@@")) || is_ellipsis(content);
  if (!is_gap || reader->body->listing->extent != EXTENT_EXCERPT) return false;
  return reader->is_after_gap = true;
}

static bool read_line(Reader *reader, Text line, const char *comment) {
  const char *first = skip_blanks(line.data);
  if (first >= text_end(line)) return true;
  Text content = text_between(first, text_end(line));
  if (*first == ';') {
    if (first[1] == ';') read_trailer(reader, text_from(content, 2));
    return true;
  }
  bool may_be_data = *first == 'R' || (*first == 'd' && (first != line.data || reader->is_flush_left));
  if (may_be_data && read_data(reader, content)) return true;
  if (*first == 'G') return read_label(reader, content);
  size_t indent = (size_t)(first - line.data);
  if (!is_lower(*first) || !indent || reader->is_jitdump) {
    return (!is_word(*first) && read_mark(reader, content)) || read_instruction_with_columns(reader, line, comment);
  }
  if (indent == reader->indent) return read_instruction(reader, content, comment, true) != NULL;
  if (starts_with_address(line)) return read_instruction_with_columns(reader, line, comment);
  // Output that lands inside an instruction's indentation takes the first part of it.
  bool is_displaced = reader->foreign_lines && reader->foreign_indent + indent == reader->indent;
  if (!is_displaced && is_indented_output(reader, line, indent)) return false;
  bool is_first = !reader->indent;
  if (!read_instruction(reader, content, comment, is_first)) return false;
  if (is_first) reader->indent = indent;
  return true;
}

static uint32_t *group_slot(const HashMap *groups, int32_t number) {
  return hash_map_slot(groups, hash_mix(0, (uint32_t)number));
}

static void notice_lost_target(Reader *reader, const HashMap *groups) {
  const Body *body = reader->body;
  for (size_t i = 0; i < body->instructions.count && !body->garbled; i++) {
    const Instruction *instruction = &body->instructions.items[i];
    const char *label = text_find(instruction->operands, LITERAL("G_M"));
    int32_t number =
        label ? ryujit_take_label(&(Text){label, (size_t)(text_end(instruction->operands) - label)}) : UNKNOWN;
    if (number == UNKNOWN || *group_slot(groups, number)) continue;
    reader->line = instruction->line;
    garble(reader, PROBLEM_CUT_OFF, "groups are missing, and this names one of them", instruction->text);
  }
}

// Lines that are lost across a footer and a header leave one listing, in which numbers repeat or are skipped.
static void check_groups(Reader *reader) {
  Body *body = reader->body;
  bool skips_numbers = body->listing->extent == EXTENT_WHOLE && !reader->merges_groups && !reader->is_jitdump &&
                       reader->highest_group > (int64_t)body->blocks.count;
  HashMap groups;
  if ((!reader->is_unordered && !skips_numbers) || !hash_map_init(&groups, body->arena, body->blocks.count)) return;
  for (size_t i = 0; i < body->blocks.count; i++) {
    const Block *block = &body->blocks.items[i];
    if (block->number == UNKNOWN || !(*group_slot(&groups, block->number))++) continue;
    reader->line = (uint32_t)block->line;
    garble(reader, PROBLEM_INTERLEAVED, "a group's number occurs twice", block->label);
  }
  if (skips_numbers) notice_lost_target(reader, &groups);
}

static size_t expected_instructions(const Body *body) {
  int32_t counted = atomic_load_explicit(&body->listing->instruction_count, memory_order_relaxed);
  return body->listing->is_sound && counted > 0 ? (size_t)counted : text_count_char(body_code(body), '\n') + 1;
}

void ryujit_read_code(Body *body, MeaningMemo *memo) {
  Text code = body_code(body);
  Reader reader = {.body = body, .highest_group = UNKNOWN, .line = (uint32_t)text_count_char(body_head(body), '\n')};
  reader.is_jitdump = body->listing->traits->dialect == DIALECT_JITDUMP;
  reader.merges_groups = body->listing->code_start && body->text.data[0] != ';' && !reader.is_jitdump &&
                         ryujit_is_bare_header(text_take_line(&(Text){body->text.data, body->listing->code_start}));
  reader.is_flush_left = !text_contains(code, LITERAL("\n  ")) && !text_contains(code, LITERAL("\n\t"));
  if (!arena_reserve(body->arena, &body->instructions, expected_instructions(body))) return;
  for (const char *at = code.data, *end = text_end(code); at < end; reader.line++) {
    const char *comment = find_any_of(at, ';', '/');
    const char *line_end = *comment == '\n' ? comment : find_any_of(comment, '\n', '\n');
    Text line = text_between(at, MIN_OF(line_end, end));
    size_t instructions = body->instructions.count;
    if (read_line(&reader, line, comment)) {
      reader.foreign_lines = 0;
      reader.follows_instruction = instructions != body->instructions.count;
    } else if (!body->arena->failed) {
      read_foreign_line(&reader, line);
    }
    at = line_end + 1;
  }
  check_groups(&reader);
  // The grammar of late 2019 has a PerfScore for the method only, and leaves out a weight of 1.
  bool omits_unit_weight =
      !reader.has_trailers && !isnan(body->listing->perf_score) && body->listing->extent == EXTENT_WHOLE;
  for (size_t i = 0; omits_unit_weight && i < body->blocks.count; i++) {
    if (isnan(body->blocks.items[i].weight)) body->blocks.items[i].weight = 1;
  }
  body->has_prolog_group = body->blocks.count && body->blocks.items[0].number == 1;
}

// The survey has seen that each line that starts in lower case is an instruction or data. The first line is a label.
void ryujit_list_mnemonics(Text code, Arena *arena, Mnemonics *mnemonics) {
  for (size_t at = 0; at < code.length; at += 64) {
    for (uint64_t feeds = line_feeds_in_64(code.data + at); feeds; feeds &= feeds - 1) {
      const char *line = code.data + at + __builtin_ctzll(feeds) + 1;
      if (line >= text_end(code)) return;
      const char *first = skip_blanks(line);
      if (!is_lower(*first) || starts_directive(first)) continue;
      arena_push(arena, mnemonics, text_between(first, end_of_mnemonic(first, skip_word(first))));
    }
  }
}
