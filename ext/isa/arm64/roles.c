// What the operands of an instruction add to its mnemonic's row. Where RyuJIT and disassemblers spell an operand in
// different ways, it is given one shape here.
#include "isa/arm64/table.h"
#include "isa/syntax/parser.h"

static Form form_of(const Mnemonic *mnemonic) {
  return (Form)(mnemonic->traits / FIRST_FORM);
}

static bool has_memory_operand(Form form) {
  return (form >= MOVES_REGISTER && form <= MOVES_UNTOLD) || form == ZEROES_LINE;
}

static void add_implied(Families *set, uint32_t implied) {
  static const uint8_t families[] = {FAMILY_FLAGS, LINK_REGISTER, STACK_REGISTER, 16, 17, FIRST_FAULT_REGISTER};
  for (; implied; implied &= implied - 1) families_add(set, families[__builtin_ctz(implied)]);
}

static void add_implied_by(const Mnemonic *mnemonic, Decoded *decoded) {
  add_implied(&decoded->reads, mnemonic->reads);
  add_implied(&decoded->writes, mnemonic->writes);
}

// A bare address, as in `ldr x0, 0x1234`, is what RyuJIT prints in brackets.
static void read_as_literal(const Decoded *decoded) {
  Operand *place = &decoded->operands[1];
  if (place->kind == OPERAND_REGISTER || place->kind == OPERAND_UNKNOWN) return;
  Field *number = decoded->field_count ? &decoded->fields[decoded->field_count - 1] : NULL;
  if (place->kind == OPERAND_IMMEDIATE && number && number->kind == FIELD_NUMBER &&
      text_end(number->spelling) == text_end(place->text))
    number->kind = FIELD_ADDRESS;
  place->kind = OPERAND_MEMORY;
}

static void name_link_register(Decoded *decoded) {
  Operand *link = add_operand(&(Parser){.decoded = decoded}, OPERAND_REGISTER, NO_TEXT);
  link->reg = arm64_find_register(LITERAL("lr"));
  link->bits = link->reg.of->bits;
}

// RyuJIT spells out the flags that a conditional comparison sets when it is skipped: `nzc` for 14.
static void read_as_flags(Operand *operand) {
  Text letters = operand->text;
  int64_t value = 0;
  for (size_t i = 0; i < 4; i++) value = value << 1 | text_take(&letters, (Text){&"nzcv"[i], 1});
  if (operand->kind != OPERAND_SYMBOL || letters.length) return;
  operand->kind = OPERAND_IMMEDIATE;
  operand->value = value;
  operand->has_value = true;
}

// The register of `dczva x0` and `dc zva, x0` is the address of what they clear.
static void read_as_line(Decoded *decoded) {
  Operand line = decoded->operands[decoded->operand_count - 1];
  if (line.kind != OPERAND_REGISTER) return;
  line.kind = OPERAND_MEMORY;
  line.register_name = NO_TEXT;
  line.bits = UNKNOWN;
  line.has_value = true;
  decoded->operands[0] = line;
  decoded->operand_count = 1;
  decoded->category = CATEGORY_MOVE;
}

// A disassembler that does not know pointer authentication prints its hints by number.
static bool add_hinted(Decoded *decoded) {
  // clang-format off
  static const char *const names[] = {
    "nop",       "yield",   "wfe",       "wfi",     "sev",       "sevl",    "dgh",       "xpaclri",
    "pacia1716", NULL,      "pacib1716", NULL,      "autia1716", NULL,      "autib1716", NULL,
    "esb",       "psb",     "tsb",       "gcsb",    "csdb",      NULL,      "clrbhb",    NULL,
    "paciaz",    "paciasp", "pacibz",    "pacibsp", "autiaz",    "autiasp", "autibz",    "autibsp",
    "bti",       NULL,      "bti",       NULL,      "bti",       NULL,      "bti",
  };
  // clang-format on
  const Operand *number = decoded->operands;
  if (!number->has_value || (uint64_t)number->value >= COUNT_OF(names) || !names[number->value]) return false;
  const Mnemonic *named = arm64_find_mnemonic(text_of(names[number->value]));
  add_implied_by(named, decoded);
  decoded->traits |= named->traits & TRAIT_ENDS_FRAME;
  return true;
}

static void add_system_register(Decoded *decoded) {
  if (text_is_one_of(decoded->operands[0].text, "nzcv NZCV")) families_add(&decoded->writes, FAMILY_FLAGS);
  if (text_is_one_of(decoded->operands[1].text, "nzcv NZCV")) families_add(&decoded->reads, FAMILY_FLAGS);
}

// Returns the row that holds from here on.
static const Mnemonic *reshape_operands(const Mnemonic *mnemonic, Decoded *decoded) {
  Form form = form_of(mnemonic);
  uint8_t count = decoded->operand_count;
  if ((mnemonic->traits & MAY_BE_LITERAL) && count == 2) read_as_literal(decoded);
  if (form == RETURNS && !count) name_link_register(decoded);
  if (form == COMPARES_IF && count == 4) read_as_flags(&decoded->operands[2]);
  bool zeroes = form == CLEANS_CACHE && count == 2 && text_is_one_of(decoded->operands[0].text, "zva gzva");
  if (zeroes || (form == ZEROES_LINE && count == 1)) read_as_line(decoded);
  return zeroes ? arm64_find_mnemonic(LITERAL("dczva")) : mnemonic;
}

static size_t length_of_group(const Operand *first) {
  return MAX_OF(first->list_length, 1U);
}

static bool apply_roles_to_lists(const Decoded *decoded, const char *roles) {
  Operand groups[MOST_OPERANDS] = {0};
  Decoded grouped = {.operands = groups};
  for (size_t i = 0; i < decoded->operand_count; i += length_of_group(&decoded->operands[i])) grouped.operand_count++;
  if (!apply_roles(&grouped, roles)) return false;
  for (size_t i = 0, group = 0; i < decoded->operand_count; group++) {
    for (size_t end = i + length_of_group(&decoded->operands[i]); i < end; i++)
      decoded->operands[i].access = groups[group].access;
  }
  return true;
}

static int bits_of_letter(char letter, const char *letters) {
  const char *found = text_find_char(text_of(letters), letter);
  return found ? 8 << (found - letters) : UNKNOWN;
}

// `data` is the operand before the memory's.
static int bits_moved(Form form, Text mnemonic, const Operand *data) {
  int each = data->bits;
  int count = data->list_length;
  switch (form) {
  case MOVES_REGISTER:
  case MOVES_PAIR:
    each = bits_of_letter(text_last(mnemonic), "bhw");
    if (each == UNKNOWN) each = data->bits;
    count = form == MOVES_PAIR ? 2 : 1;
    break;
  case MOVES_LIST: break;
  case MOVES_ELEMENTS: each = bits_of_letter(text_last(data->text), "bhsd"); break;
  case MOVES_64: return 64;
  case MOVES_128: return 128;
  case MOVES_256: return 256;
  default: return UNKNOWN;
  }
  return each == UNKNOWN || !count ? UNKNOWN : each * count;
}

// Refuses operands of a kind that the row cannot mean, such as SME's `ldr zt0, [x0]`.
static bool refine_roles(Form form, Text mnemonic, Decoded *decoded) {
  bool merges = false;
  size_t memories = 0;
  for (size_t i = decoded->operand_count; i-- > 0;) {
    Operand *operand = &decoded->operands[i];
    merges |= operand->is_merging;
    if (operand->kind == OPERAND_REGISTER) {
      if (operand->access == ACCESS_ADDRESS) return false;
      if (operand->access == ACCESS_WRITE && (merges || operand->is_element)) operand->access = ACCESS_MODIFY;
    } else if (operand->kind == OPERAND_MEMORY) {
      memories++;
      if (i) operand->bits = (int16_t)bits_moved(form, mnemonic, operand - 1);
    } else if (operand->access != ACCESS_READ && form != MOVES_SYSTEM_REGISTER) {
      return false;
    }
  }
  return memories == has_memory_operand(form);
}

// Returns whether any is in a list.
static bool survey_operands(const Body *body, Decoded *decoded) {
  bool has_list = false;
  for (size_t i = 0; i < decoded->operand_count; i++) {
    const Operand *operand = &decoded->operands[i];
    has_list |= operand->list_length > 1;
    if (is_frame_base(body, operand->reg)) decoded->traits |= TRAIT_USES_STACK;
    // A load or store that also moves the stack pointer is this architecture's push or pop.
    if (operand->writes_back && has_role(operand->reg, ROLE_STACK_POINTER)) decoded->category = CATEGORY_STACK;
  }
  return has_list;
}

static bool assign_roles(const Body *body, const Instruction *instruction, const Mnemonic *mnemonic, Decoded *decoded) {
  bool has_list = survey_operands(body, decoded);
  if (mnemonic->traits >= FIRST_OWN_TRAIT) mnemonic = reshape_operands(mnemonic, decoded);
  if (!(has_list ? apply_roles_to_lists(decoded, mnemonic->roles) : apply_roles(decoded, mnemonic->roles)))
    return false;
  Form form = form_of(mnemonic);
  add_implied_by(mnemonic, decoded);
  if (form == MOVES_SYSTEM_REGISTER) add_system_register(decoded);
  return refine_roles(form, instruction->mnemonic, decoded) && (form != HINTS || add_hinted(decoded));
}

const Isa isa_arm64 = {arm64_find_mnemonic, arm64_find_register, assign_roles, arm64_family_names};
