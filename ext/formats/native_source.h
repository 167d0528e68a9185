// The source that objdump, and perf through it, prints between instructions.
#pragma once

#include "model/body.h"

// Fills body->source_lines. `source_in` gives the source text or location that a line holds, if any.
void native_read_source(Body *body, Text (*source_in)(const Body *body, Text line));
