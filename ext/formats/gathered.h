// The text of a listing that a reader gathers from lines of its file, such as those of one side of a diff.
#pragma once

#include "formats/batch.h"

// A zeroed one is empty. Its maker frees the text.
typedef struct {
  Buffer text;
  VECTOR(uint32_t) lines; // the file's number for each; in the batch's scratch
} Gathered;

// Ends the line that has been written to the text, which came from that line of the file.
void gathered_end_line(Gathered *gathered, Batch *batch, uint32_t line);
// As batch_add_made_listing, for a listing that reaches from listing->line to `last_line` of the file.
Listing *gathered_add_listing(const Gathered *gathered, Batch *batch, Listing *listing, Text name, uint32_t last_line);
