// A listing as the proof sees it: a step for each instruction, and the layout of its frame.
#pragma once

#include "analysis/diff/outline.h"
#include "isa/action.h"
#include "isa/convention.h"

#define NO_OFFSET INT32_MIN
#define NO_STEP UINT32_MAX
// Offsets count from the stack pointer on entry. A funclet's own frame is put far below the method's.
enum { FUNCLET_FRAME = -(1 << 26), MARKED_SLOTS = 64 };

typedef enum {
  MEMORY_NONE,
  MEMORY_PRIVATE,  // a slot that only this method's instructions reach, and by its offset
  MEMORY_EXPOSED,  // a slot that a pointer may reach too
  MEMORY_CONSTANT, // of the listing's own data
  MEMORY_ANY,
} MemoryKind;

// What the world can see of a step. The two listings must come to such steps together.
typedef enum { STOP_NONE, STOP_EFFECT, STOP_CALL, STOP_BRANCH, STOP_SWITCH, STOP_TAIL_CALL, STOP_RETURN } Stop;

// A bit for each general and vector register, and one for each of the lowest slots that are stored to.
typedef struct {
  uint64_t registers, slots;
} Marks;

typedef struct {
  int32_t stack, frame; // the two pointers, or NO_OFFSET
} Pointers;

typedef struct {
  Action action;
  uint64_t form; // equal for steps that do the same with their inputs
  Marks reads, writes;
  Marks live; // what an instruction reads later, not counting a callee
  Pointers before, after;
  int32_t offset;        // of its address or sum, if that is in the frame; else NO_OFFSET
  uint32_t next, target; // steps, or NO_STEP
  uint32_t group;        // in a method with handlers, it counts the groups that can throw
  uint32_t ordinal;      // tells a masked constant from the others, or is 0
  uint8_t memory;        // a MemoryKind
  uint8_t stop;          // a Stop
  bool is_masked : 1;    // its constant stands for any address
  bool is_reached : 1;
  bool is_join : 1;
  bool saves : 1; // it stores registers that still hold the caller's values
} Step;

typedef struct {
  int32_t offset, size;
  bool continues; // no access tells it from the one before, but a register would
  int32_t mark;   // its bit in Marks.slots, or UNKNOWN
} Slot;

// A place where the runtime enters the method, other than its start.
typedef struct {
  uint32_t step;
  bool is_funclet; // else the method resumes there, after a fault or a call
} Entry;

typedef struct {
  const Body *body;
  Convention convention;
  uint8_t stack_pointer, frame_pointer;
  Step *steps;
  uint32_t count;
  VECTOR(Entry) entries;
  Families named; // the registers that any step uses

  VECTOR(Slot) slots;    // the private bytes that are used, in order, cut wherever an access starts or ends
  uint64_t passed_slots; // the marks of those that are stored to by the stack pointer, as arguments are
  bool has_unmarked_slots;
  Pointers in_body; // between prolog and epilog
  bool is_exposed;  // a pointer into the frame gets out, or a funclet shares the frame
  bool is_fixed;    // what reaches into the frame counts from its top
  int32_t anchor;   // else from here: the lowest address that gets out
  int32_t room;     // from there to the saved registers
  uint32_t misaligned_accesses;
  bool stores_exposed_arguments;
  bool copies_below_stack; // and so overwrites what it might have kept there
  bool funclets_save;      // they hand back the registers that a callee must
  uint64_t written_by_funclets;
  uint64_t layout; // a hash of the uses of exposed slots, in order
} Program;

// These return false for what the proof does not model, and without memory.

// program.c
bool programs_build(Program programs[SIDES], Workbench *bench);
bool programs_correspond(
    const Program programs[SIDES]); // they have the same instructions and exposed slots, but for copies

// frame.c
bool follow_pointers(Program *program);
bool lay_out_frames(Program programs[SIDES]);
size_t first_slot_after(const Program *program, int32_t offset); // the first that ends above it

// marks.c
bool find_marks(Program *program);

static inline bool is_sure_to_stop(const Meaning *meaning) {
  bool may_fault =
      (meaning->reads_memory || meaning->writes_memory) && !meaning->uses_stack && meaning->target.data == UNKNOWN;
  return may_fault || meaning->category == CATEGORY_CALL || meaning->category == CATEGORY_BRANCH;
}
static inline int32_t offset_in(const Program *program, Pointers pointers, unsigned family) {
  return family == program->stack_pointer   ? pointers.stack
         : family == program->frame_pointer ? pointers.frame
                                            : NO_OFFSET;
}
static inline bool is_in_funclet(const Program *program, uint32_t step) {
  return program->body->blocks.items[program->body->instructions.items[step].block].kind == BLOCK_FUNCLET;
}
