// Whether two listings do the same with their values. proof.c has the idea.
#pragma once

#include "analysis/diff/couple.h"

typedef enum { PROOF_PENDING, PROOF_EQUIVALENT, PROOF_DIVERGES, PROOF_NONE } ProofKind;

extern const char *const proof_names[];

// A ProofKind in the low two bits. Above them, with PROOF_DIVERGES, is the diff's instruction.
typedef uint32_t Proof;

static inline ProofKind proof_kind(Proof proof) {
  return (ProofKind)(proof & 3);
}
static inline uint32_t proof_instruction(Proof proof) {
  return proof >> 2;
}

// For the bench's couple, which has changed as `change` says.
bool prove(Workbench *bench, Rung change, Proof *proof, Error *error);
