// What a reader finds during the index pass, gathered on one thread for the index to take over in file order.
#pragma once

#include "base/buffer.h"
#include "base/simd.h"
#include "isa/isa.h"
#include "source/spool.h"

// A row that belongs to a file, not to a listing. Its kind is the address of a constant that its reader defines.
typedef struct {
  const void *kind;
  const void *row;
  uint32_t file;
} Record;

typedef struct {
  // Handed to the index. Until then, a listing's name is in `names`.
  VECTOR(Listing) listings;
  VECTOR(Problem) problems;
  VECTOR(Record) records;
  Arena kept; // lives as long as the index: traits, extras, messages and records
  Arena names;
  VECTOR(const Traits *) traits;

  // The text being read. A listing must be a part of it, or be added with batch_add_made_listing.
  uint32_t file;
  Text file_name;
  const char *text_start;
  uint64_t text_offset;

  const Simd *simd;
  bool takes_shortcuts;
  Spool *spool;
  Arena *scratch; // the reader's own; reset after each file
  MeaningMemo *memo;
  Error error; // sticks, and fails the whole pass
} Batch;

// A lasting copy, texts included, shared with earlier listings where it is equal. NULL when memory runs out.
const Traits *batch_traits(Batch *batch, const Traits *traits);
const Extras *batch_extras(Batch *batch, const Extras *extras);

// Adds a copy of `listing`, whose traits, line, code range and metrics are set, and hashes its text.
// Returns the copy, good until the next one is added, or NULL after an error.
Listing *batch_add_listing(Batch *batch, const Listing *listing, Text name, Text text);
// The same for text that the reader put together, which goes to the spool.
Listing *batch_add_made_listing(Batch *batch, const Listing *listing, Text name, Text text);

// For a listing whose problem has been reported. Its figures may be another method's, or cut short, and are dropped.
void mark_damaged(Listing *listing);
// For a message.
static inline Text name_to_show(Text name) {
  return name.data ? name : LITERAL("a listing without a name");
}

// `listing` is one of the batch's, or NULL.
PRINTF_LIKE(5)
void batch_add_problem(Batch *batch, const Listing *listing, int64_t line, const char *kind, const char *format, ...);
// Returns a zeroed row for the caller to fill, with texts from batch->kept; NULL when memory runs out.
void *batch_add_record(Batch *batch, const void *kind, size_t size);

bool batch_ok(Batch *batch); // turns a failed arena into an error
void batch_clear(Batch *batch);
void batch_free(Batch *batch);
