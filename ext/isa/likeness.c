#include "isa/likeness.h"

// Each row holds the names that one encoding can go by.
static const char *const x86_aliases[] = {
    "mov movb movw movl movq movabs*",
    "movsx* movsbw movsbl movsbq movswl movswq movslq cdqe cwde cltq cwtl",
    "movzx* movzb* movzw*",
    "cdq cqo cwd cltd cqto cwtd",
    "sal* shl shlb shlw shll shlq",
    "*jmp*",
    "jp jpe",
    "jnp jpo",
    "setp setpe",
    "setnp setpo",
    "cmovp cmovpe",
    "cmovnp cmovpo",
    "stos*",
    "movs movsb movsw movsd movsl movsq",
    "*movd *movq",
};

static const char *const arm64_aliases[] = {
    "mov movz movn orr add umov ins dup",
    "lsl* lsr* ubfm ubfiz ubfx uxtb uxth",
    "asr* sbfm sbfiz sbfx sxtb sxth sxtw",
    "uxtw mov",
    "bfm bfi bfc bfxil",
    "ror* extr",
    "mvn orn not",
    "neg sub",
    "negs subs cmp",
    "adds cmn",
    "add sub",
    "cmp cmn",
    "ands tst",
    "mul madd",
    "mneg msub",
    "smull smaddl",
    "umull umaddl",
    "smnegl smsubl",
    "umnegl umsubl",
    "cset cinc csinc",
    "csetm cinv csinv",
    "cneg csneg",
    "sxtl* sshll*",
    "uxtl* ushll*",
    "ldr* ldur*",
    "str* stur*",
    "ldapr* ldapur*",
    "stlr* stlur*",
    "ldadd* stadd*",
    "ld1* ld2* ld3* ld4*",
    "st1* st2* st3* st4*",
    "tbl*",
    "tbx*",
    "dc*",
    "mrs*",
    "bhs b.hs b.cs",
    "blo b.lo b.cc",
};

static bool are_aliases(const char *const *rows, size_t count, Text a, Text b) {
  for (size_t i = 0; i < count; i++) {
    if (text_is_one_of(a, rows[i]) && text_is_one_of(b, rows[i])) return true;
  }
  return false;
}

static Text last_word(Text text) {
  Text word = text_take_word(&text);
  while (text.length) word = text_take_word(&text);
  return text_ends(word, LITERAL(".s")) ? text_head(word, word.length - 2) : word;
}

// What is known of an instruction whatever the syntax.
typedef struct {
  uint64_t registers;    // a bit for each general and vector family
  uint64_t constants[4]; // a bit for the low byte of each number, which is the same for -1 and 0xffffffff
  unsigned destination;  // its family, where all operands are registers
  bool has_address;
} Fingerprint;

static void add_register(Fingerprint *print, unsigned family) {
  if (family < FIRST_MASK) print->registers |= 1ULL << family;
}

// A displacement of 0, and a scale or shift of 1, may be left out.
static void add_constant(Fingerprint *print, int64_t value) {
  uint8_t low = (uint8_t)value;
  if (low > 1) print->constants[low / 64] |= 1ULL << low % 64;
}

static Fingerprint take_fingerprint(const Body *body, size_t index) {
  enum { LARGEST_CONSTANT = 0xFFFF };
  const Decoded *decoded = body_decoded(body, index);
  Fingerprint print = {.destination = decoded->operand_count ? decoded->operands[0].reg.family : NO_FAMILY};
  for (size_t i = 0; i < decoded->operand_count; i++) {
    const Operand *operand = &decoded->operands[i];
    add_register(&print, operand->reg.family);
    add_register(&print, operand->index);
    add_constant(&print, operand->value);
    add_constant(&print, operand->scale);
    add_constant(&print, operand->shift);
  }
  for (size_t i = 0; i < decoded->field_count; i++) {
    const Field *field = &decoded->fields[i];
    bool is_large =
        (field->kind == FIELD_NUMBER || field->kind == FIELD_DISPLACEMENT) && field->value > LARGEST_CONSTANT;
    print.has_address |= field->kind >= FIELD_ADDRESS || (is_large && body->syntax == SYNTAX_RYUJIT);
  }
  const Operand *memory = find_operand(decoded, OPERAND_MEMORY);
  print.has_address |= memory && !memory->has_value;
  return print;
}

static bool includes(uint64_t whole, uint64_t part) {
  return (whole & part) == part;
}

// The vector instructions have too many aliases to list, but the two names of one start alike: vcmpps, vcmpltps.
static bool x86_names_agree(Text listed, Text disassembled, bool is_vector) {
  enum { STEM = 3 };
  if (are_aliases(x86_aliases, COUNT_OF(x86_aliases), listed, disassembled)) return true;
  if (!is_vector) return text_take(&disassembled, listed) && text_is_one_of(disassembled, "b w l q d");
  text_take(&listed, LITERAL("v"));
  text_take(&disassembled, LITERAL("v"));
  return text_starts(disassembled, text_head(listed, STEM + (text_at(listed, 0) == 'p')));
}

static bool arm64_names_agree(Text listed, Text disassembled) {
  if (are_aliases(arm64_aliases, COUNT_OF(arm64_aliases), listed, disassembled)) return true;
  return text_take(&disassembled, LITERAL("b.")) && text_take(&listed, LITERAL("b")) &&
         text_equal(listed, disassembled);
}

static bool touches_memory(const Meaning *meaning) {
  return meaning->reads_memory || meaning->writes_memory;
}

// What the same names and registers leave open: which way the data goes, and how wide it is.
static bool x86_operands_agree(Text name, const Meaning *meaning, const Meaning *other, bool has_same_destination) {
  if (touches_memory(meaning))
    return !text_is_one_of(name, "mov add sub and or xor") || meaning->writes_memory == other->writes_memory;
  if (text_is_one_of(name, "v*add* v*sub* v*mul*")) return meaning->vector_bits == other->vector_bits;
  return has_same_destination || !text_is_one_of(name, "mov add sub and or xor cmp cmov*");
}

bool is_same_instruction(const Body *listed, size_t listed_index, const Body *disassembled, size_t disassembled_index) {
  const Meaning *meaning = &listed->meanings[listed_index];
  const Meaning *other_meaning = &disassembled->meanings[disassembled_index];
  if (meaning->category == CATEGORY_TRAP) return other_meaning->category == CATEGORY_TRAP;
  Text name = last_word(listed->instructions.items[listed_index].mnemonic);
  Text other_name = last_word(disassembled->instructions.items[disassembled_index].mnemonic);
  Fingerprint print = take_fingerprint(listed, listed_index);
  Fingerprint other = take_fingerprint(disassembled, disassembled_index);
  // Either side may spell out an operand that the other implies.
  if (!includes(print.registers, other.registers) && !includes(other.registers, print.registers)) return false;
  bool has_same_name = text_equal(name, other_name);
  bool constants_agree = is_transfer(meaning->category) || print.has_address || other.has_address ||
                         memcmp(print.constants, other.constants, sizeof print.constants) == 0;
  if (listed->arch == ARCH_ARM64) {
    // Addresses are built from small parts, and aliases rearrange the constants.
    return has_same_name ? constants_agree || !text_is_one_of(name, "ldr* ldp str* stp cmp")
                         : arm64_names_agree(name, other_name);
  }
  bool is_vector = print.registers >> FIRST_VECTOR || text_is_one_of(name, "k* v*");
  return (has_same_name || x86_names_agree(name, other_name, is_vector)) && (is_vector || constants_agree) &&
         x86_operands_agree(name, meaning, other_meaning, print.destination == other.destination);
}

bool is_empty_padding(const Instruction *padding) {
  return text_starts(padding->operands, LITERAL("[0 bytes"));
}
