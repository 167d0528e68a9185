// Which instructions change what a pattern has bound. In doubt, an instruction does.
#pragma once

#include "analysis/search/filed.h"
#include "isa/convention.h"
#include "isa/pattern.h"

typedef struct {
  const Body *body;
  Convention convention;
  // The rest is filled by changes_index.
  uint32_t *next_write[FAMILY_COUNT]; // from each instruction on; made when first asked for
  Families *writes;                   // of each instruction
  FiledList stores;                   // in order, each with its address_form as the key; `last` ends those of that form
  uint32_t *next_store;               // in `stores`, from each instruction on
  FiledList stored_ranges;            // by displacement and size
} Changes;

// The registers that it may change: with a call all that the callee may, and all of them if it is not understood.
Families changed_registers(const Changes *changes, size_t index);
void changes_index(Changes *changes);
// The first instruction from `from` on that may change any of them; UINT32_MAX for none. Needs changes_index.
uint32_t first_change(Changes *changes, const Bindings *bindings, uint32_t from);
