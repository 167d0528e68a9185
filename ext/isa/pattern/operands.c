// Whether an instruction's operands are those of a step, and when two operands are the same.
#include "base/hash.h"
#include "base/json.h"
#include "isa/numbers.h"
#include "isa/pattern.h"

typedef struct {
  const Body *body;
  size_t index;
  const Decoded *decoded;
  Bindings *bindings;
} Subject;

static uint64_t identity_of(OperandKind kind, uint64_t value) {
  return hash_mix(hash_mix(0, kind), value);
}

static uint64_t like_no_other(const Operand *operand) {
  return identity_of(OPERAND_UNKNOWN, (uintptr_t)operand);
}

// By its text, unless that leaves out what would tell it from others.
static uint64_t identity_by_text(const Operand *operand, Text text) {
  bool is_vague = text_contains(text, LITERAL("(reloc)")) || text_contains(text, LITERAL("RELOC")) ||
                  text_contains(text, LITERAL("<addr>")) || text_contains(text, LITERAL("<unknown method>")) ||
                  text_contains(text, LITERAL("D1FFAB1E"));
  return is_vague ? like_no_other(operand) : identity_of(operand->kind, hash_text(text));
}

static Binding register_binding(uint8_t family) {
  return (Binding){OPERAND_REGISTER, identity_of(OPERAND_REGISTER, family), .family = family};
}

// Two masked constants need not be equal.
static Binding number_binding(int64_t number, const Operand *in) {
  bool is_masked = (uint32_t)number == PLACEHOLDER;
  return (Binding){OPERAND_IMMEDIATE, is_masked ? like_no_other(in) : identity_of(OPERAND_IMMEDIATE, (uint64_t)number),
                   .number = number, .has_number = true};
}

// What a decoded address leaves out: x86's segment, and how arm extends the index.
static uint64_t address_manner(Text text) {
  const char *colon = text_find_char(text, ':');
  if (colon && colon - text.data >= 2 && (colon[-2] == 'f' || colon[-2] == 'g')) return (uint64_t)colon[-2];
  if (!text_find_char(text, ',')) return 0;
  if (text_contains(text, LITERAL("sxtw")) || text_contains(text, LITERAL("SXTW"))) return 's';
  return text_contains(text, LITERAL("uxtw")) || text_contains(text, LITERAL("UXTW")) ? 'u' : 0;
}

uint64_t address_form(const Operand *memory) {
  bool has_strange_base = memory->reg.of && memory->reg.family >= FIRST_VECTOR;
  bool has_strange_index = memory->scale && memory->index >= FIRST_VECTOR;
  if (!memory->has_value || has_strange_base || has_strange_index || (uint32_t)memory->value == PLACEHOLDER) return 0;
  return 1 | (uint64_t)memory->reg.family << 8 | (uint64_t)memory->index << 16 | (uint64_t)memory->scale << 24 |
         address_manner(memory->text) << 32;
}

// It counts from the end of its own instruction.
static uint64_t relative_identity(const Subject *subject, const Operand *memory) {
  const Instruction *instruction = &subject->body->instructions.items[subject->index];
  if (instruction->offset == UNKNOWN || instruction->size <= 0) return like_no_other(memory);
  return identity_of(OPERAND_MEMORY,
                     (uint64_t)instruction->offset + (uint64_t)instruction->size + (uint64_t)memory->value);
}

static uint64_t memory_identity(const Subject *subject, const Operand *memory) {
  uint64_t form = address_form(memory);
  if (form) return hash_mix(identity_of(OPERAND_MEMORY, form), (uint64_t)memory->value);
  if (memory->has_value && memory->reg.family == FAMILY_PROGRAM_COUNTER) return relative_identity(subject, memory);
  Text inside = text_after(memory->text, LITERAL("["));
  return identity_by_text(memory, inside.data ? inside : memory->text);
}

static Binding binding_of(const Subject *subject, const Operand *operand) {
  Binding binding = {.kind = operand->kind};
  if (operand->kind == OPERAND_REGISTER) {
    binding = register_binding(operand->reg.family);
    if (operand->reg.family == NO_FAMILY && !text_is_one_of(operand->register_name, "xzr wzr"))
      binding.identity = identity_by_text(operand, operand->register_name);
  } else if (operand->kind == OPERAND_IMMEDIATE && operand->has_value) {
    binding = number_binding((int64_t)((uint64_t)operand->value << operand->shift), operand);
  } else {
    binding.identity =
        operand->kind == OPERAND_MEMORY ? memory_identity(subject, operand) : identity_by_text(operand, operand->text);
  }
  binding.operand = operand;
  return binding;
}

static bool bind(const Subject *subject, unsigned variable, Binding value) {
  Bindings *bindings = subject->bindings;
  uint32_t bit = 1U << variable;
  if (bindings->bound & bit) return !(bindings->stale & bit) && bindings->values[variable].identity == value.identity;
  bindings->bound |= bit;
  bindings->values[variable] = value;
  return true;
}

unsigned family_named(const Body *body, Text name) {
  return text_equal(name, LITERAL("flags")) ? FAMILY_FLAGS : isa_of(body)->find_register(name).family;
}

static bool is_high_byte(Text name) {
  return text_last(name) == 'h';
}

// The name of a family stands for all of its widths.
static bool names_register(const Body *body, Text name, const Operand *operand) {
  const Isa *isa = isa_of(body);
  Register named = isa->find_register(name);
  if (named.family == NO_FAMILY) return text_matches(operand->register_name, name);
  if (named.family != operand->reg.family) return false;
  return text_equal(name, text_of(isa->family_names[named.family])) ||
         (named.of == operand->reg.of && is_high_byte(name) == is_high_byte(operand->register_name));
}

static bool names_operand(const Subject *subject, Text name, const Operand *operand) {
  Text callee = subject->body->meanings[subject->index].callee;
  if (callee.data && text_matches(callee, name)) return true;
  if (operand->kind == OPERAND_REGISTER) return names_register(subject->body, name, operand);
  return text_matches(operand->text, name);
}

// In an operation of 32 bits, one printer has -1 where another has 0xffffffff.
static bool is_number(const Subject *subject, int64_t number, const Operand *operand) {
  if ((operand->kind != OPERAND_IMMEDIATE && operand->kind != OPERAND_LABEL) || !operand->has_value) return false;
  int64_t value = (int64_t)((uint64_t)operand->value << operand->shift);
  const Operand *first = subject->decoded->operands;
  int bits = subject->decoded->vector_bits ? 8 : first->bits;
  if (value == number || bits <= 0 || bits > 32) return value == number;
  int64_t negative = MIN_OF(value, number);
  int64_t range = INT64_C(1) << bits;
  return negative < 0 && negative >= -range / 2 && negative + range == MAX_OF(value, number);
}

static bool fits_register_part(const Subject *subject, const Atom *atom, uint8_t family) {
  if (atom->kind == ATOM_ANY) return true;
  if (family == NO_FAMILY || !atom->kind) return family == NO_FAMILY && !atom->kind;
  if (atom->kind == ATOM_NAME) return family_named(subject->body, atom->name) == family;
  return bind(subject, atom->variable, register_binding(family));
}

static bool fits_number_part(const Subject *subject, const Atom *atom, int64_t number, const Operand *memory) {
  if (atom->kind == ATOM_VARIABLE) return bind(subject, atom->variable, number_binding(number, memory));
  return atom->kind == ATOM_ANY || atom->number == number;
}

static bool fits_address(const Subject *subject, const OperandPattern *wanted, const Operand *memory) {
  if (!fits_register_part(subject, &wanted->base, memory->reg.family)) return false;
  bool takes_any_rest = wanted->offset.kind == ATOM_ANY;
  if (takes_any_rest && !wanted->index.kind) return true;
  return (wanted->index.kind != ATOM_ABSENT) == (memory->scale != 0) && (memory->has_value || takes_any_rest) &&
         fits_register_part(subject, &wanted->index, memory->index) &&
         fits_number_part(subject, &wanted->scale, memory->scale, memory) &&
         fits_number_part(subject, &wanted->offset, memory->value, memory);
}

static bool fits_operand(const Subject *subject, const OperandPattern *wanted, const Operand *operand) {
  if ((wanted->is_memory && operand->kind != OPERAND_MEMORY) || (wanted->bits && wanted->bits != operand->bits))
    return false;
  if (wanted->has_parts && !fits_address(subject, wanted, operand)) return false;
  switch (wanted->whole.kind) {
  case ATOM_VARIABLE: return bind(subject, wanted->whole.variable, binding_of(subject, operand));
  case ATOM_NUMBER: return is_number(subject, wanted->whole.number, operand);
  case ATOM_NAME: return names_operand(subject, wanted->whole.name, operand);
  default: return true;
  }
}

// Where the step has the first operand. That is 0, unless it writes a store of arm's as printed: `str $a, [$m]`.
static size_t place_of_destination(const Subject *subject, const Step *step) {
  const Operand *operands = subject->decoded->operands;
  if (operands->kind != OPERAND_MEMORY || isa_of(subject->body) != &isa_arm64 ||
      text_equal(step->mnemonic, LITERAL("*")))
    return 0;
  size_t place = 0;
  while (place + 1 < step->operand_count &&
         (!operands[place + 1].text.data || operands[place + 1].text.data < operands->text.data))
    place++;
  return step->operands[place].is_memory || step->operands->whole.kind == ATOM_NAME ? place : 0;
}

bool step_fits_operands(const Step *step, const Body *body, size_t index, Bindings *bindings) {
  if (!step->operand_count) return true;
  Subject subject = {body, index, body_decoded(body, index), bindings};
  if (subject.decoded->operand_count != step->operand_count) return false;
  size_t destination = place_of_destination(&subject, step);
  for (size_t i = 0; i < step->operand_count; i++) {
    size_t own = i < destination ? i + 1 : i == destination ? 0 : i;
    if (!fits_operand(&subject, &step->operands[i], &subject.decoded->operands[own])) return false;
  }
  return true;
}

static Text shown(const Body *body, const Binding *binding) {
  if (binding->kind != OPERAND_REGISTER) return binding->operand->text;
  return binding->family == NO_FAMILY ? binding->operand->register_name
                                      : text_of(isa_of(body)->family_names[binding->family]);
}

void bindings_append_json(Buffer *into, const Pattern *pattern, const Body *body, const Bindings *bindings) {
  buffer_append_char(into, '{');
  for (unsigned i = 0, written = 0; i < pattern->variable_count; i++) {
    if (!pattern->variables[i].data) continue;
    if (written++) buffer_append_char(into, ',');
    json_append_string(into, pattern->variables[i]);
    buffer_append_char(into, ':');
    const Binding *binding = &bindings->values[i];
    if (binding->has_number) buffer_format(into, "%lld", (long long)binding->number);
    if (!binding->has_number) json_append_string(into, shown(body, binding));
  }
  buffer_append_char(into, '}');
}
