// The connection's part of storing a listing: it numbers the keys, and writes the rows of those that are new.
#pragma once

#include "tables/export/numbering.h"
#include "tables/export/row_writer.h"
#include "tables/export/store_keys.h"
#include "tables/export/store_schema.h"

typedef struct {
  Numbering ids;
  int64_t last_id; // of those that are written
  RowWriter rows;
  VECTOR(int64_t) run_origins; // for each recent key of a listing's rows: the id before theirs
} StoreFill;

// It starts zeroed. Failure sticks in export->error.
typedef struct {
  Export *export;
  const CodeStores *stores;
  StoreFill fills[STORE_COUNT], pieces;
  RowWriter texts, listings;
  sqlite3_stmt *add_twin;
  RowReader reader;
  Buffer text, piece;
  StoredTraits traits;
} StoreWriter;

bool store_writer_start(StoreWriter *writer, Export *export, const CodeStores *stores);
bool store_listing(StoreWriter *writer, Dump *dump, KeyedListing *listing); // replaces its keys by ids
// For a listing that reads exactly as one that has been stored and flushed.
bool store_twin(StoreWriter *writer, const Dump *dump, const Listing *listing, int64_t original_id);
bool store_writer_flush(StoreWriter *writer);
void store_writer_free(StoreWriter *writer);
