// Which registers may carry the arguments of one call, or a method's result, as far as a name's signature tells.
#pragma once

#include "isa/convention.h"

typedef struct {
  Families possible;                 // the callee may read them
  Families certain;                  // of those, the ones that it is known to
  Families if_unread;                // it reads them at most if the caller set them for no use of its own
  uint64_t hidden;                   // of those, the ones that stubs take
  const uint8_t *order;              // if not NULL, the general registers as arguments fill them, up to NO_FAMILY
  uint8_t general_size, vector_size; // the bytes of a register that count
  uint8_t shadow_size;               // the bytes above the stack pointer that the callee may overwrite
  bool may_use_stack;
  bool has_signature;
  bool may_be_stub, may_return_argument;
} Passing;

Passing passing_to_callee(const Body *body, const Convention *usual, const Convention *call, size_t index);
Passing passing_to_caller(const Body *body, const Convention *usual, bool is_funclet);
uint8_t own_shadow_size(const Body *body, const Convention *usual); // the bytes that its caller leaves for it to use
int32_t red_zone_size(const Body *body, const Convention *usual);   // the bytes below the stack pointer that last
Families funclet_arguments(const Body *body);
uint8_t preserved_vector_size(const Body *body);
