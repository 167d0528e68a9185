// The connection's part of storing a listing: it numbers the keys, and writes the rows of those that are new.
#pragma once

#include "base/growing_map.h"
#include "tables/export/row_writer.h"
#include "tables/export/store_keys.h"

// The ids given so far. Past a limit the keys are forgotten, and what comes again is merely stored again.
typedef struct {
  GrowingMap recent;
  uint32_t most_keys;
  int64_t forgotten;
} Numbering;

typedef struct {
  Numbering ids;
  RowWriter rows;
  VECTOR(int64_t) run_origins; // for each recent key of a listing's rows: the id before theirs
} StoreFill;

// What the views must provide for, since the stored rows have it.
typedef struct {
  int64_t longest_run;
  bool has_blank_labels;
  bool holds_labels[STORE_COUNT][MOST_STORED_COLUMNS];
  bool has_unplaced_rows[STORE_COUNT]; // with a NULL `seq`
} StoredTraits;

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

// Failure sticks in export->error.
bool store_writer_start(StoreWriter *writer, Export *export, const CodeStores *stores);
bool store_listing(StoreWriter *writer, Dump *dump, KeyedListing *listing);
// For a listing that reads exactly as one that has been stored and flushed.
bool store_twin(StoreWriter *writer, const Dump *dump, const Listing *listing, int64_t original_id);
bool store_writer_flush(StoreWriter *writer);
void store_writer_free(StoreWriter *writer);

// store_schema.c
bool export_create_stores(Export *export, const CodeStores *stores);
// store_views.c
bool export_create_store_views(Export *export, const CodeStores *stores, const StoredTraits *traits);
