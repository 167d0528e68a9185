// What the files behind convention.h share.
#pragma once

#include "isa/arm64/arm64.h"
#include "isa/convention.h"
#include "isa/x86/x86.h"

#define BIT(n) (UINT64_C(1) << (n))
#define RANGE(first, last) ((BIT(last) - BIT(first)) | BIT(last))
#define VECTORS(first, last) RANGE(FIRST_VECTOR + (first), FIRST_VECTOR + (last))
#define FLAGS BIT(FAMILY_FLAGS - FIRST_MASK)
#define X64_OTHERS (RANGE(0, 7) | FLAGS) // the masks
#define ARM64_OTHERS (RANGE(0, 15) | FLAGS)
#define SET(registers) ((Families){{registers}})
#define HELPER "CORINFO_HELP_"
#define FLOAT_HELPERS "*DBL* *FLT* *FLOAT* *DOUBLE*"

static inline bool is_arm64(const Body *body) {
  return body->arch == ARCH_ARM64;
}

static inline Families first_result(const Body *body) {
  return SET(is_arm64(body) ? BIT(0) : BIT(RAX));
}

// dotnet_helpers.c
void adapt_to_helper(const Body *body, Text name, Convention *call); // the name is without its prefix

// dotnet_types.c
Families results_by_type(const Body *body, Text name, Families results);
bool returns_nothing(const Body *body, Text name);
bool takes_only_integers(const Body *body, Text callee);
