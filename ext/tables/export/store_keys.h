// The threads' part of storing a listing: they parse it, and hash all that a store may have already.
#pragma once

#include "base/hash.h"
#include "tables/driver/listing_walk.h"
#include "tables/export/stores.h"

// A listing's rows in one store. A key of 0 stands for no rows.
typedef struct {
  uint64_t key;
  int64_t count;
  uint64_t *part_keys; // for each row, one for each part
} RowKeys;

typedef struct {
  Text text;
  uint64_t key;
  bool ends_line;
} Piece;

static inline Piece piece_of(Text text, bool ends_line) {
  return (Piece){text, hash_text(text) + ends_line, ends_line};
}

typedef struct {
  Body body;
  Text label, stored_label; // see store_labels.h
  int64_t line_origin;      // the line before its first instruction, or 0
  RowKeys rows[STORE_COUNT];
  VECTOR(Piece) pieces; // of its text
} KeyedListing;

// Cursors of this kind belong to no statement, and need nothing of the connection once the body has all its parts.
typedef struct {
  Cursor rows, instruction_rows;
} RowReader;

void row_reader_enter(RowReader *reader, Connection *connection, Dump *dump, Body *body);
bool row_reader_failed(const RowReader *reader);
void row_reader_free(RowReader *reader);

// The rows of the store's table: of the listing, or of the instruction that reader->rows is at.
Cursor *row_reader_start(RowReader *reader, const CodeStore *store, RowRange *left);
static inline bool row_reader_next(Cursor *cursor, RowRange *left) {
  const BodyRows *rows = cursor->table->kind;
  while (left->first < left->end) {
    cursor->index = left->first++;
    if ((cursor->item = rows->row(cursor, cursor->index)) != NULL) return true;
  }
  return false;
}

// What the store's relative column counts from.
static inline int64_t store_origin(const CodeStore *store, const RowReader *reader, const KeyedListing *listing) {
  return (int64_t)reader->rows.index + 1 + (store->plan->kind == STORE_SHARED ? listing->line_origin : 0);
}

// For a listing whose body has only been read. False without memory.
bool find_store_keys(const CodeStores *stores, RowReader *reader, MeaningMemo *memo, KeyedListing *listing);
