// An instruction's operands, typed. They are the same whichever syntax printed them.
#pragma once

#include "model/body.h"

// A family is a register at all of its widths. Each architecture numbers its own within these ranges.
enum {
  FIRST_GENERAL = 0,
  FIRST_VECTOR = 32,
  FIRST_MASK = 64, // also SVE's predicates
  FAMILY_FLAGS = 80,
  FIRST_SPECIAL = 81,
  FAMILY_PROGRAM_COUNTER = 127, // can be a base, but is in no set
  FAMILY_COUNT = 128,
  NO_FAMILY = 255,
};

typedef struct Families {
  uint64_t bits[FAMILY_COUNT / 64];
} Families;

static inline void families_add(Families *set, unsigned family) {
  if (family < FAMILY_PROGRAM_COUNTER) set->bits[family / 64] |= 1ULL << family % 64;
}
static inline bool families_have(const Families *set, unsigned family) {
  return family < FAMILY_COUNT && (set->bits[family / 64] >> family % 64 & 1);
}

static inline Families families_union(Families a, Families b) {
  return (Families){{a.bits[0] | b.bits[0], a.bits[1] | b.bits[1]}};
}
static inline Families families_without(Families a, Families b) {
  return (Families){{a.bits[0] & ~b.bits[0], a.bits[1] & ~b.bits[1]}};
}
static inline Families families_common(Families a, Families b) {
  return (Families){{a.bits[0] & b.bits[0], a.bits[1] & b.bits[1]}};
}
static inline bool families_are_empty(Families set) {
  return !(set.bits[0] | set.bits[1]);
}
static inline bool families_meet(Families a, Families b) {
  return !families_are_empty(families_common(a, b));
}

typedef enum {
  ROLE_GENERAL,
  ROLE_VECTOR,
  ROLE_MASK,
  ROLE_STACK_POINTER,
  ROLE_FRAME_POINTER,
  ROLE_SPECIAL, // no allocator hands it out: a zero, a segment, the program counter
} RegisterRole;

// The registers of one use and width.
typedef struct {
  Text name; // such as r32 or ymm
  RegisterRole role;
  int16_t bits; // or UNKNOWN
} RegisterClass;

typedef struct {
  const RegisterClass *of; // NULL if there is no register
  uint8_t family;          // NO_FAMILY for one that holds nothing, and on targets without a table
} Register;

#define NO_REGISTER ((Register){NULL, NO_FAMILY})

static inline bool has_role(Register reg, RegisterRole role) {
  return reg.of && reg.of->role == role;
}
static inline bool is_frame_base(const Body *body, Register base) {
  return has_role(base, ROLE_STACK_POINTER) || (has_role(base, ROLE_FRAME_POINTER) && body->has_frame_pointer);
}

typedef enum {
  OPERAND_UNKNOWN,
  OPERAND_REGISTER,
  OPERAND_MEMORY,
  OPERAND_IMMEDIATE,
  OPERAND_LABEL,  // a place in code, by a label or by its address
  OPERAND_SYMBOL, // a name: of a method, a condition, a barrier
} OperandKind;

typedef enum { ACCESS_UNKNOWN, ACCESS_READ, ACCESS_WRITE, ACCESS_MODIFY, ACCESS_ADDRESS } Access;

extern const char *const operand_kind_names[], *const access_names[];

typedef struct {
  Text text;
  Text register_name; // of a register operand, as printed but without `%` or an arrangement
  Register reg;       // the register, or the base of an address
  int64_t value;      // the immediate, displacement or address
  OperandKind kind;
  Access access;
  int16_t bits;         // or UNKNOWN
  uint8_t index, mask;  // families: the index of an address, and x86's `{k1}`
  uint8_t scale;        // of the index; 0 without one
  uint8_t shift;        // what arm shifts an immediate or a register by
  uint8_t list_length;  // of the list in braces that the register is in; else 0
  bool has_value : 1;   // a displacement that is left out is 0, but one that has a name is unknown
  bool is_element : 1;  // one lane of a vector, or `{1to8}` of memory
  bool is_zeroing : 1;  // `{z}`, or a predicate with `/z`
  bool is_merging : 1;  // a predicate with `/m`
  bool writes_back : 1; // the base is updated
} Operand;

// A part of the operands' text that a comparison may leave out, or see through.
typedef enum {
  FIELD_REGISTER,
  FIELD_NUMBER,       // an immediate
  FIELD_DISPLACEMENT, // from a register
  FIELD_SLOT,         // from the stack or frame pointer, with what joins it to that
  FIELD_SLOT_NUMBER,  // the same as an immediate: `add x0, fp, #48`
  FIELD_STACK_STEP,   // what is added to the stack pointer
  FIELD_ADDRESS,      // the syntax shows that it is one
  FIELD_LABEL,        // of a group or of data
  FIELD_SYMBOL,
  FIELD_PLACEMENT, // follows from where the code lies, as `SHORT` does
} FieldKind;

typedef struct {
  Text spelling;
  Text name;      // a register's class, or what a symbol names
  uint64_t value; // however it is spelt
  FieldKind kind;
} Field;

enum { MOST_OPERANDS = 8 };

typedef struct Decoded {
  Operand *operands; // the destination first
  Field *fields;     // as printed
  uint8_t operand_count, field_count;
  bool is_read;     // the syntax knew the form of every operand
  bool has_effects; // the table knew what it does with them, so the accesses and the two sets hold
  Category category;
  unsigned traits;     // bits of Trait
  int16_t vector_bits; // of the widest vector; 0 for none
  Families reads, writes;
  Text symbol; // the part of the operands that is a name, not registers and numbers
} Decoded;

static inline const Field *find_field(const Decoded *decoded, FieldKind kind) {
  for (size_t i = 0; i < decoded->field_count; i++) {
    if (decoded->fields[i].kind == kind) return &decoded->fields[i];
  }
  return NULL;
}
static inline Operand *find_operand(const Decoded *decoded, OperandKind kind) {
  for (size_t i = 0; i < decoded->operand_count; i++) {
    if (decoded->operands[i].kind == kind) return &decoded->operands[i];
  }
  return NULL;
}
