// What an instruction means, from its mnemonic and operands.
#pragma once

#include "model/body.h"

// What an instruction does with a memory operand.
typedef enum {
  ACCESS_NONE, // only names the address
  ACCESS_READ,
  ACCESS_WRITE,
  ACCESS_ASSIGN,   // writes it as the destination, reads it as a source
  ACCESS_MODIFY,   // reads it, and as the destination writes it too
  ACCESS_EXCHANGE, // reads and writes it
  ACCESS_UNKNOWN,
} Access;

enum {
  IMPLIED_MEMORY = 1, // the access happens without a memory operand
  IMPLIED_STACK = 2,
  SCALAR = 4, // uses one element of its vector registers
};

// A row of an architecture's table. The first row that matches wins, and the last matches everything.
typedef struct {
  const char *patterns; // for text_is_one_of
  Category category;
  Access access;
  unsigned flags;
} MnemonicRule;

typedef enum { ROLE_GENERAL, ROLE_STACK_POINTER, ROLE_FRAME_POINTER } RegisterRole;

typedef struct {
  Text kind; // its class and width, such as r32 or ymm
  RegisterRole role;
  int16_t vector_bits; // 0 if it is no vector register
} Register;

typedef struct {
  const MnemonicRule *rules;
  const Register *(*find_register)(Text word); // NULL if the word names none
  // Completes a meaning that holds the rule's category.
  void (*describe)(const Body *body, const Instruction *instruction, const MnemonicRule *rule, Meaning *meaning);
  Text (*plain_mnemonic)(Text mnemonic); // optional: as the rules spell it
} Isa;

extern const Isa isa_x86, isa_arm64, isa_arm, isa_loongarch64, isa_riscv64;

typedef struct {
  uint64_t text_key;
  int16_t vector_bits;
  uint8_t category;
  int8_t reads_memory, writes_memory, uses_stack;
} KnownMeaning;

// Remembers which rule each mnemonic matched, and what recent instructions meant, since most come again and again.
// A zeroed one is empty; each thread needs its own.
typedef struct {
  KnownMeaning known[4096];
  struct {
    uint64_t key;
    const MnemonicRule *rule;
  } rules[1024];
} MeaningMemo;

const Isa *isa_of(const Body *body);
Arch isa_guess_arch(const Body *body); // for a listing that names no target
bool x86_is_prefix(Text word);
const MnemonicRule *isa_rule(MeaningMemo *memo, const Isa *isa, Text mnemonic);
// Fills body->meanings, but for the targets, which only the format can tell.
void isa_describe(MeaningMemo *memo, Body *body);

static inline bool is_frame_base(const Body *body, const Register *base) {
  return base && (base->role == ROLE_STACK_POINTER || (base->role == ROLE_FRAME_POINTER && body->has_frame_pointer));
}
static inline bool is_transfer(Category category) {
  return category == CATEGORY_CALL || category == CATEGORY_JUMP || category == CATEGORY_BRANCH;
}
