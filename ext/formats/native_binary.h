// What a compiler and a linker can have done to the code of a binary that objdump printed. A body needs PART_MEANING.
#pragma once

#include "isa/isa.h"

bool is_from_binary(const Body *body);
// Whether objdump printed the listing, and its code, which may be unknown, does not rule out that it refers to data.
bool may_hide_data(const Listing *listing, Text code);

// Whether a number in a binary must be the programmer's, even if it is used as an address, as a device's register is.
bool is_beyond_layout(const Body *body, uint64_t value);
// The address in `mov 0x404040,%eax` or `jmp *0x402020(,%rax,8)`, in a binary; else NULL.
const Field *find_absolute_address(const Body *body, size_t index);
// The number that a stub pushes to tell its place in the PLT; else NULL.
const Field *find_stub_number(const Body *body, size_t index);
// The name of the function that starts there in the same binary, if any. The body's listing is one of `listings`.
Text function_at(const Body *body, const Listing *listings, size_t count, uint64_t address);
// A hash of all that the instruction's text says of a place outside the function, or 0.
uint64_t hash_printed_place(const Body *body, size_t index);

// Compilers move rare code out of a function, as `NAME.cold`, and it may jump back.
bool is_cold_part(const Body *body);
bool may_leave_for_own_part(const Body *body, size_t index); // of a branch or jump to no place in the listing
