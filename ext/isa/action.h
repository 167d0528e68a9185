// What an instruction does with values, byte by byte: as much as the proof needs to follow them, and no more.
#pragma once

#include "isa/isa.h"

typedef enum {
  ACTION_UNKNOWN,
  ACTION_NOTHING,
  ACTION_COPY,         // each input goes to the output of its number
  ACTION_CONSTANT,     // the output gets the immediate
  ACTION_COMPUTE,      // the outputs and flags follow from the inputs
  ACTION_CLEAR_UPPERS, // of the first 16 vector registers, above 16 bytes
} ActionKind;

typedef enum { SPOT_REGISTER, SPOT_MEMORY, SPOT_ZERO } SpotKind;

enum { WORD_BYTES = 8, SHORT_VECTOR_BYTES = 16, MOST_BYTES = 64, MOST_INPUTS = 8, MOST_OUTPUTS = 5 };

// Some bytes of a register, or of the instruction's memory.
typedef struct {
  uint8_t kind; // a SpotKind
  uint8_t family;
  uint8_t start, size; // the size of memory is 0 if it is not known
  uint8_t end;         // a write to a register changes it up to this byte, with zeros after the value
} Spot;

enum { FLAG_CARRY = 1, FLAG_ZERO = 2, FLAG_OTHERS = 4, ALL_FLAGS = 7, FLAG_GROUPS = 3 };

typedef struct {
  // What it computes, where that is the same with a register as with memory, or in two spellings. Else 0.
  uint64_t operation;
  const Operand *immediate; // or NULL
  // The address of its memory, or with `sums` the value of its output, is base + displacement + what else it names.
  int32_t displacement;
  int32_t step; // is added to the base afterwards
  uint8_t base, index;
  uint8_t base_size, index_size; // the bytes of them that count
  uint8_t kind;                  // an ActionKind
  uint8_t input_count, output_count;
  Spot inputs[MOST_INPUTS], outputs[MOST_OUTPUTS];
  uint8_t flags_read, flags_written;
  uint8_t flags_kept;   // of those written, the ones that may also stay as they were
  uint8_t rest_from[2]; // with `fills_rest`
  uint8_t memory_size;  // of all its spots; 0 if not known
  bool sums : 1;        // its one output is exactly base + displacement
  bool loads : 1;
  bool stores : 1;
  bool has_address : 1;       // else it names no memory, or only by its inputs
  bool is_plain : 1;          // the base and displacement are all of the address
  bool address_commutes : 1;  // its base and index may change places
  bool is_observable : 1;     // it may fault, or has an effect, whatever memory it uses
  bool commutes : 1;          // in its first two inputs
  bool nearly_commutes : 1;   // but for the payload of a NaN
  bool may_commute : 1;       // in any of its inputs, for all that we know
  bool zero_commutes : 1;     // only the zero flag does
  bool is_taken_if_equal : 1; // of a branch that reads only the zero flag
  bool fills_rest : 1;        // a scalar: above its value, the output has the bytes of another vector
  bool leaves : 1;            // it also sets the stack pointer to the end of its memory
  bool needs_alignment : 1;   // it faults unless its memory is as aligned as the stack is at a call
  bool pads_frame : 1;        // in a prolog, it only makes room
} Action;

void action_of(const Body *body, size_t index, Action *action);
uint8_t stack_pointer_of(const Body *body);
uint8_t frame_pointer_of(const Body *body);
bool have_same_target(const Body *a, const Body *b);
// A linker's addresses last, so in native code the symbol that a comment gives one tells it from others. Else 0.
uint64_t hash_linked_symbol(const Body *body, size_t index);
bool continues_frame(const Body *body);     // it runs in the frame of the code that it replaces
uint8_t link_register_of(const Body *body); // NO_FAMILY where a call leaves its return address on the stack

// For the architectures, which refine what the roles of the operands give.

static inline Spot register_spot(unsigned family, unsigned size, unsigned end) {
  return (Spot){SPOT_REGISTER, (uint8_t)family, 0, (uint8_t)size, (uint8_t)end};
}
static inline bool is_vector_family(unsigned family) {
  return family >= FIRST_VECTOR && family < FIRST_MASK;
}
void action_add_input(Action *action, Spot spot);
void action_add_output(Action *action, Spot spot);
void action_set_address(Action *action, const Operand *memory);
// `spot_of` tells which bytes a register operand stands for.
void action_add_operands(Action *action, const Instruction *instruction, const Decoded *decoded,
                         Spot (*spot_of)(const Instruction *, const Operand *));
// The registers that no operand names. With a size, that much is read and all is written; with 0, any part may be.
void action_add_implied(Action *action, Families reads, Families writes, unsigned size);
void action_make_sum(Action *action, unsigned base, int64_t displacement);
void action_make_zero(Action *action);
void x86_refine_action(const Body *body, size_t index, Action *action);
void arm64_refine_action(const Body *body, size_t index, Action *action);
