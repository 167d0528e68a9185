#include "isa/convention.h"

#define BIT(n) (UINT64_C(1) << (n))
#define RANGE(first, last) ((BIT(last) - BIT(first)) | BIT(last))
#define VECTORS(first, last) RANGE(FIRST_VECTOR + (first), FIRST_VECTOR + (last))
#define MASKS_AND_FLAGS RANGE(0, FAMILY_FLAGS - FIRST_MASK)

enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI };

static const Convention system_v = {
    .arguments = {{BIT(RAX) | BIT(RDI) | BIT(RSI) | BIT(RDX) | BIT(RCX) | RANGE(8, 11) | VECTORS(0, 7)}},
    .results = {{BIT(RAX) | BIT(RDX) | VECTORS(0, 1)}},
    .clobbered = {{RANGE(RAX, RDX) | RANGE(RSI, 11) | RANGE(16, 31) | VECTORS(0, 31), MASKS_AND_FLAGS}},
    .preserved = {{RANGE(RBX, RBP) | RANGE(12, 15)}}};

static const Convention windows_x64 = {
    .arguments = {{RANGE(RAX, RDX) | RANGE(8, 11) | VECTORS(0, 3)}},
    .results = {{BIT(RAX) | VECTORS(0, 0)}},
    .clobbered = {{RANGE(RAX, RDX) | RANGE(8, 11) | RANGE(16, 31) | VECTORS(0, 5) | VECTORS(16, 31), MASKS_AND_FLAGS}},
    .preserved = {{RANGE(RBX, RDI) | RANGE(12, 15) | VECTORS(6, 15)}}};

static const Convention arm64 = {
    .arguments = {{RANGE(0, 8) | RANGE(11, 15) | VECTORS(0, 7)}},
    .results = {{RANGE(0, 1) | VECTORS(0, 3)}},
    .clobbered = {{RANGE(0, 17) | BIT(30) | VECTORS(0, 7) | VECTORS(16, 31), MASKS_AND_FLAGS}},
    .preserved = {{RANGE(18, 29) | BIT(31) | VECTORS(8, 15)}}};

Convention convention_of(const Body *body) {
  if (body->arch == ARCH_ARM64) return arm64;
  return text_is_one_of(listing_tag(body->listing, TAG_OS), "Windows windows") ? windows_x64 : system_v;
}

Convention convention_of_call(const Body *body, const Convention *usual, size_t index) {
  return *usual;
}
