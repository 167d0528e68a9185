// What an instruction means. A syntax reads its operands, and an architecture's table says what it does with them.
#pragma once

#include "isa/helpers.h"
#include "isa/operand.h"

// What a mnemonic's row says of it, or what its operands show.
typedef enum {
  TRAIT_LOADS = 1 << 0, // without a memory operand, as are the next two
  TRAIT_STORES = 1 << 1,
  TRAIT_USES_STACK = 1 << 2,
  TRAIT_SCALAR = 1 << 3,            // uses one element of its vector registers
  TRAIT_PREFIX = 1 << 4,            // RyuJIT's row for the `lock` of the next instruction
  TRAIT_NO_OPERANDS = 1 << 5,       // what follows the mnemonic is a remark
  TRAIT_NAMES_PLACE = 1 << 6,       // its last operand is a place, though it does not go there
  TRAIT_INDIRECT = 1 << 7,          // goes to where a register or memory says
  TRAIT_ADDS = 1 << 8,              // or subtracts
  TRAIT_STARTS_CONSTANT = 1 << 9,   // sets a register to an immediate, which the next may add to
  TRAIT_EXTENDS_CONSTANT = 1 << 10, // sets some more of its bits
  TRAIT_ENDS_FRAME = 1 << 11,       // belongs in an epilog, though it leaves the stack alone
  TRAIT_MOVES_STACK_POINTER = 1 << 12,
  TRAIT_NAMES_SLOT = 1 << 13,  // its memory operand is in the frame
  TRAIT_CALLS_JAVA = 1 << 14,  // HotSpot's comments tell these two
  TRAIT_SHOWS_STATE = 1 << 15, // a safepoint or an implicit exception
  FIRST_OWN_TRAIT = 1 << 16,   // from here on they are an architecture's own
} Trait;

// A row of an architecture's table.
typedef struct Mnemonic {
  const char *names; // for names_include; in a row without roles, for text_is_one_of
  Category category;
  // A word for each number of operands, with a letter for each: read, write, modify or address. `-` stands for no
  // operands. NULL in a row that only guesses the category of what is not in the table.
  const char *roles;
  unsigned traits;
  uint32_t reads, writes; // the registers that it implies, as bits of the architecture's own
} Mnemonic;

typedef struct {
  const Mnemonic *(*find_mnemonic)(Text printed); // never NULL
  Register (*find_register)(Text word);
  // Sets the access of each operand, and adds the implied registers; may also correct the category, traits, kinds and
  // widths. False if the table does not tell.
  bool (*assign_roles)(const Body *body, const Instruction *instruction, const Mnemonic *mnemonic, Decoded *decoded);
  // NULL on a target of which we know only the registers and the flow of control.
  const char *const *family_names;
} Isa;

extern const Isa isa_x86, isa_arm64, isa_arm, isa_loongarch64, isa_riscv64;

// isa.c

const Isa *isa_of_arch(Arch arch);
const Isa *isa_of(const Body *body);
Arch isa_guess_arch(const Body *body); // for a listing that names no target
// Whether it is one that code has the choice of, or the stack or frame pointer.
bool is_register_of(const Isa *isa, Text word);
bool names_include(const char *names, Text name);                  // words with a shell's braces: `ldr{,b,h} ldp`
const Mnemonic *first_row_naming(const Mnemonic *rows, Text name); // the last row must be `*`
bool apply_roles(Decoded *decoded, const char *roles);             // false if no word has its number of operands

// Listings in which these differ have other mnemonics, or the same in another order. Needs only PART_CODE.
typedef struct {
  uint64_t in_any_order, in_order;
} MnemonicHashes;

MnemonicHashes hash_mnemonics(const Body *body);

static inline bool is_transfer(Category category) {
  return category == CATEGORY_CALL || category == CATEGORY_JUMP || category == CATEGORY_BRANCH;
}

// x86/mnemonics.c

bool x86_is_prefix(Text word);

// decode.c

// Decodes the instruction if nothing has yet. Needs its meaning's mnemonic. Without memory it has no operands.
const Decoded *body_decoded(const Body *body, size_t index);

// pieces.h has what is done with these two.

typedef struct {
  Families low;  // each family's lowest byte; of a vector its low 128 bits, and of the flags all but two
  uint64_t rest; // bits of the kinds below
} Pieces;

// Unlike `reads` and `writes`, this is what the result depends on: `xor eax, eax` needs nothing.
typedef struct {
  Pieces needs;
  Pieces changes;  // it may
  Pieces replaces; // it does
} Dependence;

// meaning.c

typedef struct {
  uint64_t text_key;
  const Mnemonic *mnemonic;
  uint16_t name_start, name_length; // of its label or callee, in the operands
  bool names_label;
  uint16_t traits;
  int16_t vector_bits;
  uint8_t category, numbers, shapes;
  int8_t reads_memory, writes_memory, uses_stack;
} KnownMeaning;

typedef struct {
  uint64_t text_key;
  Dependence dependence;
  bool is_call;
} KnownDependence;

// The text of an instruction that was decoded from its bytes.
typedef struct {
  uint64_t key[2];
  char text[46];
  uint8_t length, category;
} KnownCode;

// Remembers each mnemonic's row, and what recent instructions meant, since most come again and again.
// A zeroed one is empty; each thread needs its own.
typedef struct {
  KnownMeaning known[4096];
  KnownDependence dependences[2048]; // for analysis/values/effects.c
  struct {
    uint64_t key;
    const Mnemonic *row;
  } mnemonics[2048];
  KnownCode code[4096];      // for formats/hotspot/x86_text.c
  uint8_t code_sizes[16384]; // of the last instruction that started with the same three bytes
  HelperMemo helpers;
} MeaningMemo;

const Mnemonic *isa_mnemonic(MeaningMemo *memo, const Body *body, Text printed);
// Fills body->meanings, but for the targets, which only the format can tell.
void isa_describe(MeaningMemo *memo, Body *body);
