// Logs put a prefix before each line: `app-1  | `, `#8 0.523 `, `[pod/web-1/app] `, a job and a step, a host and a
// time.
//
// No list of them is kept. Each format has lines that start in a known way, its landmarks. What stands before a
// landmark, and in the same form before the lines that follow, is a prefix. A format's own columns never do.
#pragma once

#include "formats/batch.h"

// For each line of the text, its number in the file. Empty if no line has moved.
typedef struct {
  const uint32_t *numbers;
  size_t count;
} LineOrder;

bool has_log_prefix(Text text);

// Returns whether there were any. Where the lines of several services or steps are mixed, those of each are brought
// together, and `order` records that in batch->scratch.
bool remove_log_prefixes(Buffer *text, LineOrder *order, Batch *batch);

// Gives the listings and problems that were found in `text` the line numbers of the file.
void restore_line_numbers(LineOrder order, Text text, Batch *batch, size_t first_listing, size_t first_problem);
