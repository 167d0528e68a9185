// How an export keeps the code. Most of it comes again and again, so each distinct thing is stored once, in a *store*:
// a table whose name starts with `_`. Views under the live names put the rows together again.
//
//   _listings --> _instructions --> _instruction_texts, and _operands under the same id
//             |                 --> _instruction_places, _live_sets, _uses
//             --> _blocks --> _block_traits, and so on for each table of code
//             --> _texts --> _pieces
#pragma once

#include "tables/driver/table.h"

typedef enum {
  STORE_OF_LISTING,     // a listing's rows are a run of its rows. The stores up to the next such are its *parts*
  STORE_SHARED,         // an id stands for some columns of one of those rows
  STORE_OF_INSTRUCTION, // an id stands for one instruction's rows in another table
} StoreKind;

typedef struct {
  const char *name;
  const Table *table;
  StoreKind kind;
  const char *doc;
  const char *columns;  // separated by blanks; NULL for all that no other store has, so also for any new one
  const char *pieces;   // those of them that are stored as the id of one of `_pieces`
  const char *ordinal;  // the column, if any, that counts a listing's or an instruction's rows from 1
  const char *relative; // a column that is stored less the row's `seq`; if shared, less `_listings.line_origin` too
  bool has_id_of_previous;
  // Optional: equal only where the values are equal, without working them out. 0 if it cannot tell.
  uint64_t (*quick_key)(const Cursor *cursor);
} StorePlan;

enum { STORE_COUNT = 16, MOST_STORED_COLUMNS = 32 };

typedef struct {
  const StorePlan *plan;
  const Column *columns[MOST_STORED_COLUMNS];
  bool is_piece[MOST_STORED_COLUMNS];
  size_t column_count;
  const Column *relative, *seq;
  size_t part_count;
} CodeStore;

typedef struct {
  CodeStore items[STORE_COUNT];
  unsigned body_parts; // that their columns need
} CodeStores;

void stores_plan(CodeStores *stores);
bool table_is_in_stores(const Table *table);

static inline size_t store_number(const CodeStores *stores, const CodeStore *store) {
  return (size_t)(store - stores->items);
}
static inline const CodeStore *store_part(const CodeStore *store, size_t part) {
  return store + 1 + part;
}
// The store of a listing's rows that follows this one, or the first after NULL. NULL after the last.
static inline const CodeStore *next_listing_store(const CodeStores *stores, const CodeStore *store) {
  store = store ? store_part(store, store->part_count) : stores->items;
  return store < stores->items + STORE_COUNT ? store : NULL;
}
