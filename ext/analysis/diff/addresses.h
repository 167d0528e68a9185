// Which of an instruction's numbers are addresses, where its syntax does not say.
#pragma once

#include "isa/isa.h"

bool looks_like_address(uint64_t value);
bool may_be_handle(uint64_t value); // given a comment that names one
// If the instruction starts to build an address from parts, returns where that ends and sets its value; else 0.
size_t find_built_address(const Body *body, size_t index, uint64_t *value);
