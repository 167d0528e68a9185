// A pattern of instructions, as docs/search.md describes it, and what it takes to lay one step over one instruction.
#pragma once

#include "base/buffer.h"
#include "isa/isa.h"

enum { MOST_STEPS = 32, MOST_RUNS = 8, MOST_VARIABLES = 32 };

typedef enum { ATOM_ABSENT, ATOM_ANY, ATOM_VARIABLE, ATOM_NUMBER, ATOM_NAME } AtomKind;

// An operand, or a part of an address.
typedef struct {
  AtomKind kind;
  unsigned variable;
  int64_t number;
  Text name; // of a register, or with `*` of a callee, label or condition
} Atom;

typedef struct {
  Atom whole;
  bool is_memory;                  // it is in brackets
  bool has_parts;                  // and spells out its address
  Atom base, index, scale, offset; // with has_parts
  int bits;                        // 0 for any
} OperandPattern;

typedef struct {
  Text prefix, mnemonic; // the first may be unknown
  OperandPattern *operands;
  size_t operand_count; // 0 for any
} Step;

// The steps between two `...`.
typedef struct {
  unsigned first, end;
  uint32_t variables; // a bit for each that it names
} StepRun;

typedef struct {
  Step steps[MOST_STEPS];
  StepRun runs[MOST_RUNS];
  Text variables[MOST_VARIABLES]; // without `$`; unknown for one that only stands for a spelt-out address
  unsigned step_count, run_count, variable_count;
  VECTOR(Atom) dead;
} Pattern;

// What a variable stands for.
typedef struct {
  OperandKind kind;
  uint64_t identity;      // equal for the same register family, address, number or name
  const Operand *operand; // NULL for a part of an address
  int64_t number;         // of an immediate
  bool has_number;
  uint8_t family; // of a register
} Binding;

// pattern/parse.c

// The pattern refers to the text. An error's message shows the place.
bool pattern_parse(Text text, Arena *arena, Pattern *pattern, Error *error);

// pattern/mnemonics.c

typedef struct {
  uint32_t steps;     // a bit for each that an instruction with this mnemonic may fit
  bool may_be_filler; // padding, or a prefix with a row of its own
} MnemonicFit;

// By whose table a listing's mnemonics are read. Without the parsed body, NULL if the listing names no target.
const Isa *pattern_isa(const Listing *listing, const Body *body);
MnemonicFit pattern_fit_mnemonic(const Pattern *pattern, const Isa *isa, Text printed);
// For an instruction that may fit the step: whether its prefixes and its kind do too.
bool step_names(const Step *step, const Body *body, size_t index);

// pattern/operands.c

typedef struct {
  uint32_t bound; // a bit for each variable
  uint32_t stale; // those of memory whose base or index has been written since, which therefore fit nothing more
  Binding values[MOST_VARIABLES];
} Bindings;

// Binds the variables that are not yet bound, even if it then fails.
bool step_fits_operands(const Step *step, const Body *body, size_t index, Bindings *bindings);
// Equal for addresses that differ in nothing but their displacements; 0 if the displacement does not tell the place.
uint64_t address_form(const Operand *memory);
unsigned family_named(const Body *body, Text name); // or NO_FAMILY
void bindings_append_json(Buffer *into, const Pattern *pattern, const Body *body, const Bindings *bindings);
