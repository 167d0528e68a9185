#pragma once

#include "catalog/index.h"

// A JVM prints the name of a method that is called, but not its class. This sets `name` to both where the log gives
// good evidence, and else leaves it. That depends on what else was compiled, so nothing that compares may use it.
// Needs PART_MEANING and PART_SOURCE. False without memory.
bool add_callee_class(Index *index, const Body *body, size_t call, Text *name);
// After this, any thread may call that. False without memory.
bool prepare_callee_classes(Index *index);
