// The listings that a cursor covers, found by id, name or file where it has such a key. In a scan, threads read and
// parse bodies ahead of the cursor, and do only what the query's columns need.
#pragma once

#include "base/pipeline.h"
#include "tables/driver/dump_walk.h"

// A table's own work on each listing, in the place of reading its body.
typedef struct {
  size_t scratch_size; // each thread's; it starts zeroed
  // Returns what it found, in the arena; NULL after an error. It must not change the context.
  const void *(*run)(const void *context, void *scratch, Loader *loader, const Index *index, const Listing *listing,
                     Arena *arena, Error *error);
} ListingJob;

typedef struct {
  DumpWalk dumps;
  Dump *dump;
  unsigned needs;
  const HelperRules *helper_rules; // if it needs sites
  uint32_t next, end;              // positions in the index
  bool is_by_name;
  bool (*wants)(const Listing *listing); // optional: false for a listing that need not be read
  const ListingJob *job;                 // optional
  const void *job_context;
  const void *job_result; // for the cursor's listing; NULL unless a thread has it ready

  Stage stage;
  Pipeline *pipeline;
  VECTOR(uint32_t) task_starts;
  const struct Prefetched *ready;
} ListingWalk;

// `needs` is what every row needs, whatever the columns.
bool listing_walk_start(ListingWalk *walk, Cursor *cursor, unsigned needs);
bool listing_walk_next(ListingWalk *walk, Cursor *cursor); // sets the cursor's listing
void listing_walk_stop(ListingWalk *walk, Cursor *cursor);

// For tables with rows in each body: `kind` is a BodyRows, and the state a BodyRowWalk.
typedef struct {
  size_t first, end;
} RowRange;

typedef struct {
  unsigned parts;
  RowRange (*range)(const Cursor *cursor, const Body *body);
  const void *(*row)(const Cursor *cursor, size_t index); // NULL to skip it
} BodyRows;

typedef struct {
  ListingWalk listings;
  RowRange left;
} BodyRowWalk;

// Narrows a range to the rows whose ordinal meets the key.
RowRange narrow_range(RowRange range, Value from, Value to);
static inline int64_t body_rowid(const Cursor *cursor) {
  return (int64_t)((uint64_t)dump_id_of(cursor->dump, cursor->listing) << 28 | cursor->index);
}

bool body_rows_start(Cursor *cursor);
bool body_rows_next(Cursor *cursor);
void body_rows_stop(Cursor *cursor);

#define BODY_ROWS(rows)                                                                                                \
  .arguments = {DUMP_ARGUMENT}, .state_size = sizeof(BodyRowWalk), .start = body_rows_start, .next = body_rows_next,   \
  .stop = body_rows_stop, .kind = (rows)
