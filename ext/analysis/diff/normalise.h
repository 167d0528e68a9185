// An instruction or a line of data, less what a rung leaves out.
#pragma once

#include "analysis/flow/flow.h"
#include "model/method_name.h"

// Each rung leaves out all that the ones before it do. `change` goes on from the last.
typedef enum {
  RUNG_NOTHING,
  RUNG_COMMENTS,
  RUNG_ADDRESSES,
  RUNG_STACK,
  RUNG_REGISTERS,
  CHANGE_ORDER,
  CHANGE_CODE,
  CHANGE_UNKNOWN // what differs is not shown, or could not be read
} Rung;

extern const char *const rung_names[];

static inline unsigned rung_parts(Rung rung) {
  return PART_MEANING | PART_UNREAD | (rung >= RUNG_ADDRESSES ? PART_EVIDENCE : 0) |
         (rung >= RUNG_STACK ? PART_FLOW : 0);
}

typedef struct {
  uint64_t key;
  // Hashes of an annotated handle's address and comment, else 0. When both differ, it is another handle. Where only the
  // comment tells, as of a placeholder or an indirect call, both are its hash.
  uint64_t handle, annotation;
} Normal;

// The keys of recent instructions, since most come again and again. A zeroed one is empty.
typedef struct {
  struct {
    uint64_t question, key;
  } entries[4096];
} KnownNormals;

// One listing being normalised. Instructions must be taken in order.
typedef struct {
  const Body *body; // with rung_parts
  Rung rung;
  Spelling spelling; // to translate names from; SPELLING_UNKNOWN leaves them as they are
  Buffer *scratch;
  Buffer *shown;      // if not NULL, receives the normal form as text
  size_t address_end; // the instructions before this one finish building an address
  Text last_constant; // the last relocation that named one, and its hash
  uint64_t last_hash;
} Normaliser;

// False if the rung leaves out the whole instruction.
bool normalise_instruction(Normaliser *normaliser, size_t index, Normal *normal);
bool normalise_remembering(Normaliser *normaliser, KnownNormals *known, size_t index, Normal *normal);
Normal normalise_data(const Normaliser *normaliser, size_t index);
uint64_t hash_without_blanks(Text text); // all that the rung `comments` sees of operands
