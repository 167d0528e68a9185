// What Capstone says of arm64 instructions, for arm64_capstone.test.
//
//   capstone < WORDS     decodes words that are given in hex
//   capstone version     prints the library's major version
//   capstone COUNT       decodes that many words of a seeded random sample, and prints a few of each form
//
// Each instruction is a line of JSON. Its operands are as Capstone's structures have them, not as its text does.
#include <capstone/capstone.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CODE_ADDRESS = 0x40000000, FORMS = 1 << 20, EXAMPLES_OF_A_FORM = 2 };

static void print_registers(csh handle, const char *key, const uint16_t *registers, size_t count) {
  printf(", \"%s\": [", key);
  for (size_t i = 0; i < count; i++) printf("%s\"%s\"", i ? ", " : "", cs_reg_name(handle, registers[i]));
  printf("]");
}

static void print_register(csh handle, const char *key, unsigned reg) {
  if (reg != ARM64_REG_INVALID) printf(", \"%s\": \"%s\"", key, cs_reg_name(handle, reg));
}

static void print_operand(csh handle, const cs_arm64_op *operand) {
  printf("{\"access\": %d, \"shift\": %u", operand->access, operand->shift.value);
  if (operand->type == ARM64_OP_REG) {
    printf(", \"kind\": \"register\"");
    print_register(handle, "register", operand->reg);
  } else if (operand->type == ARM64_OP_MEM) {
    printf(", \"kind\": \"memory\", \"value\": %d", operand->mem.disp);
    print_register(handle, "base", operand->mem.base);
    print_register(handle, "index", operand->mem.index);
  } else if (operand->type == ARM64_OP_IMM) {
    printf(", \"kind\": \"immediate\", \"value\": %" PRId64, operand->imm);
  }
  printf("}");
}

static void print_instruction(csh handle, uint32_t word, const cs_insn *instruction) {
  printf("{\"word\": \"%08" PRIX32 "\", \"mnemonic\": \"%s\", \"text\": \"%s %s\"", word, instruction->mnemonic,
         instruction->mnemonic, instruction->op_str);
  cs_regs reads;
  cs_regs writes;
  uint8_t read_count = 0;
  uint8_t write_count = 0;
  cs_regs_access(handle, instruction, reads, &read_count, writes, &write_count);
  print_registers(handle, "reads", reads, read_count);
  print_registers(handle, "writes", writes, write_count);
  const cs_arm64 *detail = &instruction->detail->arm64;
  printf(", \"operands\": [");
  for (size_t i = 0; i < detail->op_count; i++) {
    if (i) printf(", ");
    print_operand(handle, &detail->operands[i]);
  }
  printf("]}\n");
}

static bool decode(csh handle, uint32_t word, cs_insn *instruction) {
  const uint8_t bytes[] = {(uint8_t)word, (uint8_t)(word >> 8), (uint8_t)(word >> 16), (uint8_t)(word >> 24)};
  return cs_disasm_iter(handle, &(const uint8_t *){bytes}, &(size_t){sizeof bytes}, &(uint64_t){CODE_ADDRESS},
                        instruction);
}

// A form is the mnemonic and the operands without their numbers.
static size_t form_of(const cs_insn *instruction) {
  size_t hash = 0;
  for (const char *at = instruction->mnemonic; *at; at++) hash = hash * 31 + (size_t)*at;
  bool in_number = false;
  for (const char *at = instruction->op_str; *at; at++) {
    in_number = (*at >= '0' && *at <= '9') || (in_number && (*at == 'x' || (*at >= 'a' && *at <= 'f')));
    if (!in_number) hash = hash * 31 + (size_t)*at;
  }
  return hash % FORMS;
}

static uint32_t next_random(uint64_t *state) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(*state >> 32);
}

// Aliases need a register field of all ones or zeros, and system instructions fix their upper bits.
static uint32_t next_word(uint64_t *state) {
  uint32_t word = next_random(state);
  uint32_t choice = next_random(state);
  for (int field = 0; field < 4; field++, choice >>= 3) {
    uint32_t bits = 31U << (field * 5 + (field == 3));
    if (choice % 8 == 0) word |= bits;
    if (choice % 8 == 1) word &= ~bits;
  }
  return choice % 16 ? word : 0xD4000000 | word >> 6;
}

static void print_sample(csh handle, cs_insn *instruction, long count) {
  static uint8_t printed[FORMS];
  uint64_t state = 1;
  while (count-- > 0) {
    uint32_t word = next_word(&state);
    if (!decode(handle, word, instruction) || printed[form_of(instruction)] == EXAMPLES_OF_A_FORM) continue;
    printed[form_of(instruction)]++;
    print_instruction(handle, word, instruction);
  }
}

int main(int argc, char **argv) {
  if (argc > 1 && strcmp(argv[1], "version") == 0) return printf("%d\n", CS_API_MAJOR) < 0;
  csh handle;
  if (cs_open(CS_ARCH_ARM64, CS_MODE_LITTLE_ENDIAN, &handle) || cs_option(handle, CS_OPT_DETAIL, CS_OPT_ON)) return 1;
  cs_insn *instruction = cs_malloc(handle);
  if (argc > 1) print_sample(handle, instruction, strtol(argv[1], NULL, 10));
  for (char line[32]; argc == 1 && fgets(line, sizeof line, stdin);) {
    uint32_t word = (uint32_t)strtoul(line, NULL, 16);
    if (decode(handle, word, instruction)) print_instruction(handle, word, instruction);
  }
  cs_free(instruction, 1);
  cs_close(&handle);
  return 0;
}
