// The form of the x86 table. A row names its mnemonics with a shell's braces: `add{ps,pd}`, `ret{,n}`.
#pragma once

#include "isa/x86/x86.h"

// The width of a row's memory operand is a number of bits, or one of these rules.
enum {
  PRINTED = 0, // only the operand can tell
  // These may have one of AT&T's suffixes, and what the operand says comes first.
  SIZED = 1000, // as a general register among the operands, or the suffix b, w, l or q
  SUFFIXED,     // by that suffix alone
  POINTER,      // by that suffix, or else as an address
  X87_REAL,     // by the suffix s, l or t
  X87_INTEGER,  // by the suffix s, l or q
  HALVES,       // a vector of 16-bit elements that the destination does not measure: by the suffix x, y or z
  SINGLES,      // the same of 32 bits
  DOUBLES,      // and of 64
  // These overrule the operand, for RyuJIT often prints the size of the register instead.
  FLOAT,       // by the last letter: h, s or d
  INTEGER,     // by the last letter: b, w, d or q
  FULL,        // as the widest vector register
  HALF,        // of that
  QUARTER,     // of that
  EIGHTH,      // of that
  LOW_UNPACK,  // full, but half of an MMX register
  DUPLICATE,   // full, but half of an xmm register
  SHIFT_COUNT, // full, but a count has at most 128 bits
  MOVD,        // 32 bits, but RyuJIT has also used the name for 64
};

// What the roles of a row depend on, beyond the number of operands.
typedef enum {
  PLAIN,
  STRING,        // `rep` counts in rcx
  KEEPS_REST,    // with two registers, the legacy form keeps most of the first, and RyuJIT's short VEX form does not
  WIDENING,      // with one operand it works on rax, and on rdx too unless that is a byte
  DIVIDING,      // the same, and it reads rdx
  SHIFT,         // a second operand that is no count is APX's source
  MOVES_HALF,    // keeps the other half of a register, but only writes memory
  EXCHANGE,      // atomic with memory, and padding as `xchg ax, ax`
  UNREVERSED,    // AT&T has its operands in Intel's order
  SELECTS,       // its mask chooses between the sources, and keeps nothing of the destination
  CONSUMES_MASK, // a gather or scatter clears its mask as it goes
  WRITES_PAIR,   // of an even and an odd mask register
} Quirk;

enum { TRAIT_MAY_BE_STRING = FIRST_OWN_TRAIT }; // `movsd` and `cmpsd` are, if they name no register

// Implied registers. A general register's bit is its number.
enum {
  AX = 1 << RAX,
  CX = 1 << RCX,
  DX = 1 << RDX,
  BX = 1 << RBX,
  SP = 1 << RSP,
  BP = 1 << RBP,
  SI = 1 << RSI,
  DI = 1 << RDI,
  R11 = 1 << 11,
  GENERAL_REGISTERS = 0xFFFF,
  FLAGS = 1 << 16,
  X87 = 1 << 17,
  XMM0 = 1 << 18,
  VEX_REGISTERS = 1 << 19, // all that VEX can name
};

typedef struct {
  Mnemonic common; // first, so that a pointer to it is one to the row
  int16_t width;
  Quirk quirk;
  bool is_vector; // a last operand that is an immediate is read, and has no letter in the roles
} Row;

// After the width may come any of the macros below, and `.quirk`.
#define ROW(names_, category_, roles_, ...)                                                                            \
  { .common.names = (names_), .common.category = CATEGORY_##category_, .common.roles = (roles_), .width = __VA_ARGS__ }
#define VECTOR_ROW(...) ROW(__VA_ARGS__, .is_vector = true)
#define END_OF_ROWS ROW(NULL, OTHER, NULL, PRINTED)
#define READS(registers) .common.reads = (registers)
#define WRITES(registers) .common.writes = (registers)
#define MODIFIES(registers) READS(registers), WRITES(registers)
#define TRAITS(traits_) .common.traits = (traits_)
#define SCALAR TRAITS(TRAIT_SCALAR)

// The roles of most vector instructions. The destination is also the first source in the legacy form, and where RyuJIT
// leaves that source out of the VEX form.
#define BINARY "mr wrr"
#define UNARY "wr"
#define ACCUMULATES "mrr"

#define SSE_PREDICATES "eq,lt,le,unord,neq,nlt,nle,ord"
#define AVX_PREDICATES                                                                                                 \
  "eq_uq,nge,ngt,false,neq_oq,ge,gt,true,eq_os,lt_oq,le_oq,unord_s,neq_us,nlt_uq,nle_uq,ord_s,eq_us,nge_uq,ngt_uq,"    \
  "false_os,neq_os,ge_oq,gt_oq,true_us"

extern const Row x86_general_rows[], x86_x87_rows[];
extern const Row x86_sse_rows[];    // each also stands for its form with a `v`
extern const Row x86_legacy_rows[]; // vector instructions that have no such form
extern const Row x86_avx_rows[], x86_mask_rows[];

// mnemonics.c
Text x86_bare_mnemonic(Text printed);            // without prefixes and a disassembler's marks
char x86_size_suffix(const Row *row, Text bare); // 0 if the row names it as it is

// widths.c
int16_t x86_memory_bits(const Body *body, Text printed, const Row *row, const Decoded *decoded, const Operand *memory);
