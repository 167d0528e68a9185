// From a pattern's text to its steps.
//
//   pattern  = clause {";" clause}
//   clause   = "..." | "dead" atom {"," atom} | [prefix] mnemonic [operand {"," operand}]
//   operand  = ([size "ptr"] "[" address "]" | atom) [":" bits]
//   address  = part {("+" | "-" | ",") part}
//   part     = atom ["*" atom]
#include "isa/pattern.h"
#include "isa/syntax/parser.h"

typedef struct {
  Text all, rest;
  Arena *arena;
  Pattern *pattern;
  Error *error;
  uint32_t memories; // the variables that came first as `[$m]`
  Text prefix;       // of the next step
  bool is_in_gap;    // no step has come since the start, or since `...`
} Reader;

static bool is_continuation(char c) {
  return ((uint8_t)c & 0xC0) == 0x80;
}

static bool is_space(char c) {
  return is_blank(c) || c == '\n';
}

static char peek(Reader *reader) {
  while (is_space(text_at(reader->rest, 0))) reader->rest = text_from(reader->rest, 1);
  return text_at(reader->rest, 0);
}

static bool take(Reader *reader, const char *mark) {
  peek(reader);
  return text_take(&reader->rest, text_of(mark));
}

static bool ends_clause(Reader *reader) {
  return peek(reader) == ';' || !reader->rest.length;
}

static bool expected_at(Reader *reader, const char *place, const char *what) {
  enum { QUOTED = 30 };
  size_t column = 1;
  for (const char *at = reader->all.data; at < place; at++) column += !is_continuation(*at);
  Text rest = text_between(place, text_end(reader->all));
  if (!rest.length) return fail(reader->error, "bad pattern at column %zu, its end: expected %s", column, what);
  size_t length = 0;
  while (length < rest.length && rest.data[length] != '\n' &&
         (length < QUOTED || (length < QUOTED + 3 && is_continuation(rest.data[length]))))
    length++;
  return fail(reader->error, "bad pattern at column %zu, near '%.*s': expected %s", column, (int)length, place, what);
}

static bool expected(Reader *reader, const char *what) {
  peek(reader);
  return expected_at(reader, reader->rest.data, what);
}

// Letters, digits, and any of `others`.
static Text take_run(Reader *reader, const char *others) {
  size_t length = 0;
  for (char c; (c = text_at(reader->rest, length)) != 0 && (is_word(c) || strchr(others, c));) length++;
  Text run = text_head(reader->rest, length);
  reader->rest = text_from(reader->rest, length);
  return run;
}

static Text in_lower_case(Reader *reader, Text word) {
  char *lower = arena_array(reader->arena, char, word.length + 1);
  for (size_t i = 0; lower && i < word.length; i++)
    lower[i] = (char)(is_upper(word.data[i]) ? word.data[i] | 0x20 : word.data[i]);
  return lower ? (Text){lower, word.length} : word;
}

static bool is_register_name(Text word) {
  static const Isa *const isas[] = {&isa_x86, &isa_arm64, &isa_arm, &isa_loongarch64, &isa_riscv64};
  for (size_t i = 0; word.length && i < COUNT_OF(isas); i++) {
    if (isas[i]->find_register(word).of) return true;
  }
  return text_is_one_of(word, "flags ffr");
}

// A name that is unknown makes a new variable.
static bool use_variable(Reader *reader, Text name, const char *place, Atom *atom) {
  Pattern *pattern = reader->pattern;
  unsigned number = name.data ? 0 : pattern->variable_count;
  while (number < pattern->variable_count && !text_equal(pattern->variables[number], name)) number++;
  if (number == MOST_VARIABLES) return expected_at(reader, place, "no more than 32 variables and addresses");
  if (number == pattern->variable_count) pattern->variables[pattern->variable_count++] = name;
  *atom = (Atom){ATOM_VARIABLE, .variable = number};
  return true;
}

static bool read_variable(Reader *reader, Atom *atom) {
  const char *place = reader->rest.data - 1;
  Text name = take_run(reader, "");
  if (!name.length || is_digit(name.data[0]))
    return expected_at(reader, place, "a variable's name after '$', such as $a; a number has no '$'");
  return use_variable(reader, name, place, atom);
}

static bool read_number(Reader *reader, Atom *atom) {
  const char *place = reader->rest.data;
  take(reader, "#");
  bool is_negative = take(reader, "-");
  peek(reader);
  uint64_t value;
  if (!token_number(in_lower_case(reader, take_run(reader, "")), &value))
    return expected_at(reader, place, "a number of at most 64 bits, such as 16, -0x10 or 10H");
  *atom = (Atom){ATOM_NUMBER, .number = (int64_t)(is_negative ? 0 - value : value)};
  return true;
}

// In an address, where a name can only be a register's; and after `dead`.
static bool read_plain_atom(Reader *reader, Atom *atom, const char *what) {
  char first = peek(reader);
  if (take(reader, "$")) return read_variable(reader, atom);
  if (is_digit(first) || first == '-' || first == '#') return read_number(reader, atom);
  const char *place = reader->rest.data;
  Text word = in_lower_case(reader, take_run(reader, ""));
  *atom = (Atom){text_equal(word, LITERAL("_")) ? ATOM_ANY : ATOM_NAME, .name = word};
  return atom->kind == ATOM_ANY || is_register_name(word) || expected_at(reader, place, what);
}

// A callee's name may hold commas and blanks inside its brackets.
static bool read_name(Reader *reader, Atom *atom) {
  size_t length = 0;
  size_t depth = 0;
  for (char c; (c = text_at(reader->rest, length)) != 0 && c != ';'; length++) {
    if (!depth && (c == ',' || c == ']' || is_space(c))) break;
    depth += c == '(' || c == '[';
    depth -= depth && (c == ')' || c == ']');
  }
  *atom = (Atom){ATOM_NAME, .name = text_head(reader->rest, length)};
  reader->rest = text_from(reader->rest, length);
  return !depth || atom->name.data[length - 1] == '*' || expected(reader, "a closing bracket in the name");
}

static bool read_atom(Reader *reader, Atom *atom) {
  char first = peek(reader);
  if (take(reader, "\"")) {
    bool is_closed = text_find_char(reader->rest, '"');
    *atom = (Atom){ATOM_NAME, .name = text_take_until(&reader->rest, '"')};
    return is_closed || expected(reader, "a closing '\"'");
  }
  Reader ahead = *reader;
  Text word = take_run(&ahead, "");
  char next = text_at(ahead.rest, 0);
  bool is_whole = !next || is_space(next) || strchr(",;", next) || (next == ':' && is_digit(text_at(ahead.rest, 1)));
  bool is_plain = is_whole && (text_equal(word, LITERAL("_")) || is_register_name(in_lower_case(reader, word)));
  if (is_plain || is_digit(first) || (first && strchr("$#-", first))) return read_plain_atom(reader, atom, "");
  if (first == '%') return expected(reader, "a register without '%', and the destination first");
  if (word.length || first == '*' || first == '<' || (uint8_t)first >= 0x80) return read_name(reader, atom);
  return expected(reader, "an operand: $a, _, [$m], a register, a number or a name");
}

static bool read_address_part(Reader *reader, OperandPattern *operand) {
  static const char what[] = "a part of an address: $a, _, a register or a number";
  peek(reader);
  const char *place = reader->rest.data;
  Atom atom = {0};
  Atom factor = {ATOM_NUMBER, .number = 1};
  if (!read_plain_atom(reader, &atom, what)) return false;
  bool is_scaled = take(reader, "*");
  if (is_scaled && !read_plain_atom(reader, &factor, what)) return false;
  bool is_scale_first = is_scaled && atom.kind == ATOM_NUMBER;
  bool is_first = !operand->base.kind && !operand->index.kind && !operand->offset.kind;
  Atom *part = !is_scaled && is_first && atom.kind != ATOM_NUMBER ? &operand->base
               : is_scaled || atom.kind == ATOM_NAME              ? &operand->index
                                                                  : &operand->offset;
  if (part->kind) return expected_at(reader, place, "at most a base, an index and an offset, as in [$b+$i*_+$o]");
  *part = is_scale_first ? factor : atom;
  if (part == &operand->index) operand->scale = is_scale_first ? atom : factor;
  return (operand->index.kind != ATOM_NUMBER && operand->scale.kind != ATOM_NAME) ||
         expected_at(reader, place, "an index and its scale, as in $i*4");
}

static bool read_memory(Reader *reader, OperandPattern *operand) {
  const char *place = reader->rest.data - 1;
  operand->is_memory = true;
  Reader ahead = *reader;
  char first = peek(&ahead);
  if (first == '*' || (is_upper(first) && !is_register_name(in_lower_case(reader, take_run(&ahead, ""))))) {
    peek(reader);
    return read_name(reader, &operand->whole) && (take(reader, "]") || expected(reader, "']'"));
  }
  unsigned known = reader->pattern->variable_count;
  do {
    if (!read_address_part(reader, operand)) return false;
  } while (take(reader, "+") || take(reader, ",") || peek(reader) == '-');
  if (!take(reader, "]")) return expected(reader, "'+' or ']'");
  Atom base = operand->base;
  bool is_alone = !operand->index.kind && !operand->offset.kind;
  // `[$a]` is where $a points, if that has already stood for something else than memory.
  if (is_alone && base.kind == ATOM_VARIABLE && base.variable >= known) reader->memories |= 1U << base.variable;
  bool is_whole = base.kind == ATOM_ANY || (base.kind == ATOM_VARIABLE && (reader->memories >> base.variable & 1));
  operand->has_parts = !is_alone || !is_whole;
  operand->whole = base;
  return !operand->has_parts || use_variable(reader, NO_TEXT, place, &operand->whole);
}

static int take_size(Reader *reader) {
  static const char *const sizes[] = {"byte", "word", "dword", "qword gword bword", "xmmword", "ymmword", "zmmword"};
  Reader ahead = *reader;
  peek(&ahead);
  Text size = in_lower_case(reader, take_run(&ahead, ""));
  if (!take(&ahead, "ptr") && !take(&ahead, "PTR")) return 0;
  for (size_t i = 0; i < COUNT_OF(sizes); i++) {
    if (!text_is_one_of(size, sizes[i])) continue;
    reader->rest = ahead.rest;
    return 8 << i;
  }
  return 0;
}

static bool read_operand(Reader *reader, OperandPattern *operand) {
  enum { WIDEST = 4096 };
  operand->bits = take_size(reader);
  if (operand->bits && peek(reader) != '[') return expected(reader, "'['");
  if (!(take(reader, "[") ? read_memory(reader, operand) : read_atom(reader, &operand->whole))) return false;
  if (!take(reader, ":")) return true;
  const char *place = reader->rest.data;
  operand->bits = text_take_int32(&reader->rest);
  return (operand->bits > 0 && operand->bits <= WIDEST && operand->bits % 8 == 0) ||
         expected_at(reader, place, "a width in bits, such as 32");
}

static uint32_t variables_of(const OperandPattern *operand) {
  const Atom *atoms[] = {&operand->whole, &operand->base, &operand->index, &operand->scale, &operand->offset};
  uint32_t variables = 0;
  for (size_t i = 0; i < COUNT_OF(atoms); i++)
    variables |= atoms[i]->kind == ATOM_VARIABLE ? 1U << atoms[i]->variable : 0;
  return variables;
}

static bool read_step(Reader *reader, Text mnemonic, const char *place) {
  Pattern *pattern = reader->pattern;
  if (pattern->step_count == MOST_STEPS) return expected_at(reader, place, "no more than 32 instructions");
  if (reader->is_in_gap) pattern->runs[pattern->run_count++].first = pattern->step_count;
  StepRun *run = &pattern->runs[pattern->run_count - 1];
  Step *step = &pattern->steps[pattern->step_count++];
  run->end = pattern->step_count;
  *step = (Step){reader->prefix, mnemonic, arena_zeros(reader->arena, OperandPattern, MOST_OPERANDS), 0};
  reader->prefix = NO_TEXT;
  reader->is_in_gap = false;
  if (!step->operands) return fail_memory(reader->error);
  if (ends_clause(reader)) return true;
  do {
    if (step->operand_count == MOST_OPERANDS) return expected(reader, "no more than 8 operands");
    OperandPattern *operand = &step->operands[step->operand_count++];
    if (!read_operand(reader, operand)) return false;
    run->variables |= variables_of(operand);
  } while (take(reader, ","));
  return true;
}

static bool read_dead(Reader *reader) {
  static const char what[] = "what is dead: flags, a register, or a variable that an instruction has bound to one";
  do {
    peek(reader);
    const char *place = reader->rest.data;
    unsigned known = reader->pattern->variable_count;
    Atom atom = {0};
    if (!read_plain_atom(reader, &atom, what)) return false;
    bool is_bound = atom.kind == ATOM_VARIABLE && atom.variable < known && !(reader->memories >> atom.variable & 1);
    if (!is_bound && atom.kind != ATOM_NAME) return expected_at(reader, place, what);
    if (reader->pattern->dead.count == MOST_VARIABLES)
      return expected_at(reader, place, "no more than 32 that are dead");
    arena_push(reader->arena, &reader->pattern->dead, atom);
  } while (take(reader, ","));
  return true;
}

static Text take_mnemonic(Reader *reader) {
  char first = peek(reader);
  bool starts = is_lower(first) || is_upper(first) || first == '*' || first == '{';
  return starts ? in_lower_case(reader, take_run(reader, first == '{' ? "{}" : "*.")) : NO_TEXT;
}

// RyuJIT prints `lock` on a line of its own, so `lock; xadd` is `lock xadd`. Alone, a prefix takes any instruction.
static Text take_prefixed_mnemonic(Reader *reader) {
  Reader ahead = *reader;
  take(&ahead, ";");
  Text mnemonic = take_mnemonic(&ahead);
  if (!mnemonic.length || text_equal(mnemonic, LITERAL("dead"))) return LITERAL("*");
  reader->rest = ahead.rest;
  return mnemonic;
}

static bool read_clause(Reader *reader) {
  const Pattern *pattern = reader->pattern;
  peek(reader);
  const char *place = reader->rest.data;
  Text word = take_mnemonic(reader);
  bool is_dead = text_equal(word, LITERAL("dead"));
  if (pattern->dead.count && !is_dead) return expected_at(reader, place, "the end or 'dead', which comes last");
  if (reader->is_in_gap && (is_dead || !word.length))
    return expected_at(reader, place, pattern->step_count ? "an instruction after '...'" : "an instruction's mnemonic");
  if (is_dead) return read_dead(reader);
  if (!word.length) {
    reader->is_in_gap = take(reader, "...");
    if (!reader->is_in_gap) return expected(reader, "a mnemonic, '...' or 'dead'");
    return pattern->run_count < MOST_RUNS || expected_at(reader, place, "no more than seven of '...'");
  }
  if (x86_is_prefix(word)) {
    reader->prefix = word;
    word = take_prefixed_mnemonic(reader);
  }
  return read_step(reader, word, place);
}

static bool read_clauses(Reader *reader) {
  do {
    if (!read_clause(reader)) return false;
    if (!ends_clause(reader)) return expected(reader, reader->is_in_gap ? "';'" : "',' or ';'");
    take(reader, ";");
    peek(reader);
  } while (reader->rest.length || reader->is_in_gap);
  return true;
}

bool pattern_parse(Text text, Arena *arena, Pattern *pattern, Error *error) {
  *pattern = (Pattern){0};
  Error cause = {0};
  bool is_read = read_clauses(&(Reader){text, text, arena, pattern, &cause, .is_in_gap = true});
  return arena->failed ? fail_memory(error) : is_read || fail_as(error, &cause);
}
