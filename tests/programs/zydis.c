// What Zydis makes of x86 instructions, in the words of jitsql's columns, for tests/x86_zydis.test.
//
//   zydis forms 32|64      the bytes of one instruction of each form, in hex, one a line
//   zydis describe 32|64   for each such line of the input, a Tcl list:
//                          mnemonic, text, reads, writes, reads_memory, writes_memory, operands
#include <Zydis/Zydis.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  ZydisDecodedInstruction head;
  ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
} Instruction;

typedef struct {
  uint8_t bytes[32];
  size_t length;
} Code;

static ZydisDecoder decoder;

static bool decode(const Code *code, Instruction *instruction) {
  return ZYAN_SUCCESS(
      ZydisDecoderDecodeFull(&decoder, code->bytes, sizeof code->bytes, &instruction->head, instruction->operands));
}

// Describing

// NULL for a register that is in no set.
static const char *family_of(ZydisRegister reg) {
  switch (ZydisRegisterGetClass(reg)) {
  case ZYDIS_REGCLASS_GPR8:
  case ZYDIS_REGCLASS_GPR16:
  case ZYDIS_REGCLASS_GPR32:
  case ZYDIS_REGCLASS_GPR64:
  case ZYDIS_REGCLASS_XMM:
  case ZYDIS_REGCLASS_YMM:
  case ZYDIS_REGCLASS_ZMM:
    return ZydisRegisterGetString(ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, reg));
  case ZYDIS_REGCLASS_X87: return "st";
  case ZYDIS_REGCLASS_MMX:
  case ZYDIS_REGCLASS_MASK:
  case ZYDIS_REGCLASS_CONTROL:
  case ZYDIS_REGCLASS_DEBUG: return ZydisRegisterGetString(reg);
  default: return NULL;
  }
}

static bool is_written(const ZydisDecodedOperand *operand) {
  return operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE;
}

// A register that is written only sometimes keeps its value otherwise.
static bool is_read(const ZydisDecodedOperand *operand) {
  bool may_keep = operand->type == ZYDIS_OPERAND_TYPE_REGISTER && (operand->actions & ZYDIS_OPERAND_ACTION_CONDWRITE);
  return may_keep || (operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ);
}

static bool is_write_mask(const ZydisDecodedOperand *operand) {
  return operand->encoding == ZYDIS_OPERAND_ENCODING_MASK;
}

static void print_family(ZydisRegister reg) {
  if (family_of(reg)) printf("%s ", family_of(reg));
}

static void print_set(const Instruction *instruction, bool of_writes) {
  enum {
    FLAGS = ZYDIS_CPUFLAG_CF | ZYDIS_CPUFLAG_PF | ZYDIS_CPUFLAG_AF | ZYDIS_CPUFLAG_ZF | ZYDIS_CPUFLAG_SF |
            ZYDIS_CPUFLAG_OF | ZYDIS_CPUFLAG_DF
  };
  printf(" {");
  for (size_t i = 0; i < instruction->head.operand_count; i++) {
    const ZydisDecodedOperand *operand = &instruction->operands[i];
    if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY && !of_writes) {
      print_family(operand->mem.base);
      print_family(operand->mem.index);
    }
    if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER) continue;
    if (is_write_mask(operand) && operand->reg.value == ZYDIS_REGISTER_K0) continue; // stands for no mask
    if (of_writes ? is_written(operand) : is_read(operand)) print_family(operand->reg.value);
  }
  const ZydisAccessedFlags *flags = instruction->head.cpu_flags;
  ZydisAccessedFlagsMask written = flags->modified | flags->set_0 | flags->set_1 | flags->undefined;
  printf("%s}", (of_writes ? written : flags->tested) & FLAGS ? "flags" : "");
}

static bool accesses_memory(const Instruction *instruction, bool (*accesses)(const ZydisDecodedOperand *)) {
  for (size_t i = 0; i < instruction->head.operand_count; i++) {
    if (instruction->operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY && accesses(&instruction->operands[i])) return true;
  }
  return false;
}

static const char *name_or_null(ZydisRegister reg) {
  if (ZydisRegisterGetClass(reg) == ZYDIS_REGCLASS_IP) return "rip";
  return family_of(reg) ? family_of(reg) : "NULL";
}

// kind, access, bits, family or base, index_family, scale, value, mask
static void print_operand(const Instruction *instruction, const ZydisDecodedOperand *operand) {
  const char *access = is_written(operand) ? (is_read(operand) ? "modify" : "write") : "read";
  ZydisRegister mask_register = instruction->head.avx.mask.reg;
  bool has_mask = operand == instruction->operands && mask_register != ZYDIS_REGISTER_K0;
  const char *mask = name_or_null(has_mask ? mask_register : ZYDIS_REGISTER_NONE);
  if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER) {
    printf("{register %s %d %s NULL NULL NULL %s}", access,
           ZydisRegisterGetWidth(instruction->head.machine_mode, operand->reg.value), name_or_null(operand->reg.value),
           mask);
  } else if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY) {
    printf(operand->mem.type == ZYDIS_MEMOP_TYPE_AGEN ? "{memory address NULL" : "{memory %s %d", access,
           operand->size);
    printf(" %s %s", name_or_null(operand->mem.base), name_or_null(operand->mem.index));
    printf(operand->mem.index ? " %d" : " NULL", operand->mem.scale);
    printf(" %lld %s}", (long long)operand->mem.disp.value, mask);
  } else if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE && !operand->imm.is_relative) {
    printf("{immediate read NULL NULL NULL NULL %lld NULL}", (long long)operand->imm.value.s);
  } else {
    printf("{label read NULL NULL NULL NULL NULL NULL}");
  }
}

static void describe(const Code *code) {
  Instruction instruction;
  if (!decode(code, &instruction) || instruction.head.length != code->length) {
    puts("");
    return;
  }
  ZydisFormatter formatter;
  char text[256];
  ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_INTEL);
  ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_FORCE_RELATIVE_RIPREL, ZYAN_TRUE);
  ZydisFormatterFormatInstruction(&formatter, &instruction.head, instruction.operands,
                                  instruction.head.operand_count_visible, text, sizeof text, 0x1000, NULL);
  printf("%s {%s}", ZydisMnemonicGetString(instruction.head.mnemonic), text);
  print_set(&instruction, false);
  print_set(&instruction, true);
  printf(" %d %d {", accesses_memory(&instruction, is_read), accesses_memory(&instruction, is_written));
  for (size_t i = 0; i < instruction.head.operand_count_visible; i++) {
    if (is_write_mask(&instruction.operands[i])) continue;
    if (i) printf(" ");
    print_operand(&instruction, &instruction.operands[i]);
  }
  puts("}");
}

static void describe_input(void) {
  for (char line[256]; fgets(line, sizeof line, stdin);) {
    Code code = {0};
    for (const char *at = line; at[0] > ' ' && code.length < sizeof code.bytes; at += at[1] ? 2 : 1)
      code.bytes[code.length++] = (uint8_t)strtoul((char[]){at[0], at[1], 0}, NULL, 16);
    describe(&code);
  }
}

// Enumerating

static uint64_t mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15;
  return hash ^ hash >> 29;
}

// Equal for instructions that differ only in their choice of registers and numbers.
static uint64_t form_of(const Instruction *instruction) {
  const ZydisDecodedInstruction *head = &instruction->head;
  uint64_t hash = mix(head->mnemonic, head->attributes & (ZYDIS_ATTRIB_HAS_LOCK | ZYDIS_ATTRIB_HAS_REP |
                                                          ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE));
  hash = mix(mix(mix(hash, head->avx.mask.mode), head->avx.broadcast.mode), head->avx.rounding.mode);
  for (size_t i = 0; i < head->operand_count; i++) {
    const ZydisDecodedOperand *operand = &instruction->operands[i];
    hash = mix(mix(mix(mix(hash, operand->type), operand->size), operand->actions), operand->visibility);
    if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER) hash = mix(hash, ZydisRegisterGetClass(operand->reg.value));
  }
  return hash | 1;
}

static bool is_new(uint64_t form) {
  enum { SLOTS = 1 << 18 };
  static uint64_t seen[SLOTS];
  size_t at = form % SLOTS;
  while (seen[at] && seen[at] != form) at = (at + 1) % SLOTS;
  bool was_empty = !seen[at];
  seen[at] = form;
  return was_empty;
}

static void print_code(const Code *code, size_t length) {
  for (size_t i = 0; i < length; i++) printf("%02x", code->bytes[i]);
  puts("");
}

static Code with_byte(Code code, unsigned byte) {
  code.bytes[code.length++] = (uint8_t)byte;
  return code;
}

// Disassemblers have a name for each comparison that an immediate can choose.
static void print_predicates(Code code, const Instruction *instruction) {
  const char *name = ZydisMnemonicGetString(instruction->head.mnemonic);
  bool is_plain = instruction->head.raw.modrm.mod == 3 && instruction->head.avx.vector_length <= 128 &&
                  instruction->head.avx.mask.mode <= ZYDIS_MASK_MODE_DISABLED;
  if (!is_plain || !instruction->head.raw.imm[0].size || !strcmp(name, "cmp")) return;
  for (uint8_t predicate = 0; predicate < 32 && (strstr(name, "cmp") || strstr(name, "clmul")); predicate++) {
    code.bytes[instruction->head.length - 1] = predicate;
    print_code(&code, instruction->head.length);
  }
}

static void try_form(Code code) {
  Instruction instruction;
  memset(code.bytes + code.length, 0x21, sizeof code.bytes - code.length);
  if (!decode(&code, &instruction) || !is_new(form_of(&instruction))) return;
  print_code(&code, instruction.head.length);
  print_predicates(code, &instruction);
}

// The first registers to be tried are ones that few instructions imply.
static void try_opcodes(Code prefix, bool has_many_groups) {
  enum { REGISTERS = 0xC0, INDEXED_MEMORY = 0x44, SIB = 0xAB };
  for (unsigned opcode = 0; opcode < 256; opcode++) {
    // In VEX and EVEX, only these opcodes go on in the field of a register.
    bool is_group = has_many_groups || (opcode && strchr("\x71\x72\x73\xAE\xC6\xC7\xF3", (int)opcode));
    for (unsigned i = 0; i < (is_group ? 8 : 1); i++) {
      unsigned reg = (6 + i) % 8 << 3;
      Code code = with_byte(prefix, opcode);
      try_form(with_byte(with_byte(code, INDEXED_MEMORY | reg), SIB));
      for (unsigned j = 0; j < (has_many_groups ? 8 : 1); j++) try_form(with_byte(code, REGISTERS | reg | (7 - j)));
    }
  }
}

static void try_legacy(bool is_64) {
  static const uint8_t prefixes[] = {0, 0x66, 0xF3, 0xF2, 0xF0};
  static const uint8_t rex[] = {0x47, 0x4F, 0};
  for (size_t p = 0; p < sizeof prefixes; p++) {
    for (size_t r = is_64 ? 0 : 2; r < sizeof rex; r++) {
      Code code = prefixes[p] ? with_byte((Code){0}, prefixes[p]) : (Code){0};
      if (rex[r]) code = with_byte(code, rex[r]);
      try_opcodes(code, true);
      try_opcodes(with_byte(code, 0x0F), true);
      try_opcodes(with_byte(with_byte(code, 0x0F), 0x38), false);
      try_opcodes(with_byte(with_byte(code, 0x0F), 0x3A), false);
    }
  }
}

// Each loop counts through the fields of the prefix. The destination is extended at first, which mask registers refuse.
static void try_vex(void) {
  for (unsigned i = 0; i < 2 * 3 * 2 * 2 * 8; i++) {
    unsigned length_and_prefix = i % 8, wide = i / 8 % 2, source = i / 16 % 2, map = 1 + i / 32 % 3, plain = i / 96;
    Code code = with_byte(with_byte((Code){0}, 0xC4), (plain ? 0xE0 : 0x60) | map);
    try_opcodes(with_byte(code, wide << 7 | (source ? 0x70 : 0x78) | length_and_prefix), false);
  }
}

static void try_evex(void) {
  static const uint8_t masks[] = {0, 0x02, 0x82};
  for (unsigned i = 0; i < 2 * 6 * 2 * 2 * 4; i++) {
    unsigned prefix = i % 4, wide = i / 4 % 2, source = i / 8 % 2, map = 1 + i / 16 % 6, plain = i / 96;
    Code code = with_byte(with_byte((Code){0}, 0x62), (plain ? 0xF0 : 0x60) | map);
    code = with_byte(code, wide << 7 | (source ? 0x74 : 0x7C) | prefix);
    for (unsigned length_and_broadcast = 0; length_and_broadcast < 6; length_and_broadcast++) {
      for (size_t m = 0; m < sizeof masks; m++)
        try_opcodes(with_byte(code, masks[m] | length_and_broadcast << 4 | 0x08), false);
    }
  }
}

// Every way to spell an address, with a negative displacement, and from a segment.
static void print_addresses(void) {
  for (unsigned i = 0; i < 3 * 8 * 256; i++) {
    unsigned sib = i % 256, base = i / 256 % 8, mode = i / 2048;
    if (base != 4 && sib > 1) continue;
    Code code = with_byte(with_byte(sib == 1 ? with_byte((Code){0}, 0x64) : (Code){0}, 0x8B), mode << 6 | base);
    if (base == 4) code = with_byte(code, sib);
    memset(code.bytes + code.length, mode ? 0xF0 : 0x21, 4);
    Instruction instruction;
    if (decode(&code, &instruction)) print_code(&code, instruction.head.length);
  }
}

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  bool is_64 = !strcmp(argv[2], "64");
  ZydisDecoderInit(&decoder, is_64 ? ZYDIS_MACHINE_MODE_LONG_64 : ZYDIS_MACHINE_MODE_LEGACY_32,
                   is_64 ? ZYDIS_STACK_WIDTH_64 : ZYDIS_STACK_WIDTH_32);
  if (!strcmp(argv[1], "describe")) {
    describe_input();
    return 0;
  }
  if (is_64) try_vex();
  if (is_64) try_evex();
  try_legacy(is_64);
  print_addresses();
  return 0;
}
