// What a table declares. One driver serves them all, and a column's one line also gives its help text.
#pragma once

#include "tables/driver/connection.h"

// A NUMERIC column holds values of the types INTEGER and REAL.
typedef enum { TYPE_NULL, TYPE_INTEGER, TYPE_REAL, TYPE_TEXT, TYPE_NUMERIC } Type;

extern const char *const type_names[];

typedef struct {
  Type type;
  union {
    int64_t integer;
    double real;
    Text text; // good until the next column is read
  };
} Value;

#define NULL_VALUE ((Value){.type = TYPE_NULL})

static inline Value signed_value(int64_t integer) {
  return (Value){TYPE_INTEGER, .integer = integer};
}
// For sizes and counts, where a negative number is unknown.
static inline Value count_value(int64_t count) {
  return count < 0 ? NULL_VALUE : signed_value(count);
}
// From an index counted from 0, or UNKNOWN.
static inline Value ordinal_value(int64_t index) {
  return index < 0 ? NULL_VALUE : signed_value(index + 1);
}
static inline Value real_value(double real) {
  return isnan(real) ? NULL_VALUE : (Value){TYPE_REAL, .real = real};
}
static inline Value text_value(Text text) {
  return text.data ? (Value){TYPE_TEXT, .text = text} : NULL_VALUE;
}
static inline Value string_value(const char *string) {
  return text_value(text_of(string));
}
// Without the noise that subtracting binary fractions leaves.
static inline Value real_delta_value(double base, double diff) {
  return real_value(round((diff - base) * 1e6) / 1e6);
}

// A constraint that a table can use. It must then return at least the rows that meet it, and SQLite checks them again;
// but one that plan.c calls exact, as it does KEY_STATUS, must be met exactly. Other columns need no Key to be joined
// on: see auto_index.h.
typedef enum {
  KEY_NONE,
  KEY_ID,
  KEY_BASE_ID,
  KEY_DIFF_ID,
  KEY_BLOCK,
  KEY_SEQ,
  KEY_SEQ_FROM,
  KEY_SEQ_TO,
  KEY_DEF_SEQ,
  KEY_NAME,
  KEY_FILE,
  KEY_DUMP,
  KEY_STATUS,
  KEY_FOUND_BY,
  KEY_MNEMONIC,
  KEY_CATEGORY,
  KEY_COUNT
} Key;

typedef struct Cursor Cursor;
typedef struct Column Column;

struct Column {
  const char *name;
  Type type;
  Value (*get)(Cursor *cursor, const Column *column); // reports failure in cursor->error
  size_t field;                                       // for `get`: an offset, or whatever tells its columns apart
  const char *doc;
  // Bits of Part and Need. The driver prepares the Parts of cursor->listing before `get`. With PART_TEXT alone, `get`
  // may read nothing but cursor->body, and must write its value in cursor->text.
  unsigned needs;
  Key key;
  bool is_hidden; // from SELECT *; such columns come last
};

enum { MOST_ARGUMENTS = 6 };

typedef struct {
  const char *name; // its hidden column is arg_NAME
  const char *doc;
  bool is_required;
} Argument;

typedef struct Table {
  const char *name;
  const char *doc;
  const Column *columns;
  size_t column_count;
  Argument arguments[MOST_ARGUMENTS];
  bool is_function;        // its name starts with jit_, and it has no second one
  bool asks_of_one_dump;   // its first argument is a dump, and the others, which are required, say what is asked of it
  double rows_per_listing; // for the planner; 0 for a table of few rows
  unsigned needs;          // of every row, whatever the columns
  size_t state_size;       // cursor->state starts zeroed
  // `start` takes the arguments and keys; false after an error, or if there are no rows. `next` moves to a row, the
  // first too; false at the end or after an error.
  bool (*start)(Cursor *cursor);
  bool (*next)(Cursor *cursor);
  void (*stop)(Cursor *cursor); // after any `start`, even one that failed; optional
  const void *kind;             // for a `start` and `next` that serve several tables
  const char *primary_key;      // in an export, as in "method_id, seq"; without one, its ids get plain indexes
  bool is_kept_by_key;          // there, WITHOUT ROWID
  bool is_exported_with_code;   // and so not at the detail `methods`
} Table;

// Such a table has no rows of its own, so only the extension can answer for it: an export lacks it.
static inline bool table_needs_arguments(const Table *table) {
  return table->arguments[0].is_required;
}

#define COLUMNS(array) .columns = (array), .column_count = COUNT_OF(array)

typedef enum { SCANNED_NOTHING, SCANNED_NAMED_DUMPS, SCANNED_COMPARISON } Scanned;

// Where a cursor's ids have come from, in all of its life: see statement.h. It holds references.
typedef struct {
  Scanned scanned;
  Dump *outsider;         // a dump that such a scan may not cover
  Comparison *comparison; // the latest that its arguments named
  bool has_compared_others;
} Reach;

struct Cursor {
  sqlite3_vtab_cursor base;
  const Table *table;
  Connection *connection;
  void *state;
  bool is_started, is_at_end;
  Cursor *newer, *older;
  Reach reach;
  struct AutoIndex *auto_indexes, *auto_index; // all of them, and the one that gives the rows, if any does

  // The plan.
  sqlite3_value *arguments[MOST_ARGUMENTS]; // NULL where none is given
  const Text *declared;                     // the arguments of CREATE VIRTUAL TABLE, for those that are not
  Value keys[KEY_COUNT];                    // TYPE_NULL where there is none
  unsigned needs;                           // of the columns that the query mentions
  bool gives_ids;                           // one of those is an id
  const char *statement;                    // its StatementId, as the plan spells it; NULL until it has a plan

  // The row. A rowid must tell rows apart under every plan and argument, since OR merges scans by it.
  int64_t rowid;
  Dump *dump;
  const Listing *listing;
  Body *body; // of the listing, once something needs it
  bool body_is_cached;
  const void *item;
  size_t index;

  Buffer text;     // for `get` to write a value in
  Buffer repaired; // the driver's
  sqlite3_value *key_values[KEY_COUNT];
  Error error;
};

// Unknown if the argument is absent or NULL.
Text cursor_argument(const Cursor *cursor, size_t number);
static inline bool cursor_has_argument(const Cursor *cursor, size_t number) {
  return cursor->arguments[number] || cursor->declared[number].data;
}
// Moves to another listing, or to none. `body` may be NULL, or be one that outlives the row.
void cursor_set_listing(Cursor *cursor, Dump *dump, const Listing *listing, Body *body);
// The listing's body with those parts, or NULL after an error.
Body *cursor_body(Cursor *cursor, unsigned parts);

static inline bool key_allows(const Cursor *cursor, Key key, Text text) {
  Text wanted = cursor->keys[key].text;
  return cursor->keys[key].type == TYPE_NULL || (text_at(wanted, 0) == text_at(text, 0) && text_equal(wanted, text));
}

// Columns that are a member of the struct at cursor->item: {"size", FIELD(Block, size), .doc = "Bytes of code."}
Value get_text(Cursor *cursor, const Column *column);
Value get_real(Cursor *cursor, const Column *column);
Value get_int64(Cursor *cursor, const Column *column); // negative is NULL, in these four
Value get_int32(Cursor *cursor, const Column *column);
Value get_int16(Cursor *cursor, const Column *column);
Value get_int8(Cursor *cursor, const Column *column);
Value get_bool(Cursor *cursor, const Column *column);
Value get_ordinal(Cursor *cursor, const Column *column); // of a 32-bit index
Value get_index(Cursor *cursor, const Column *column);   // cursor->index, as an ordinal
Value get_dump_name(Cursor *cursor, const Column *column);
Value get_method_id(Cursor *cursor, const Column *column);

// clang-format off
#define MEMBER(Struct, member) (((const Struct *)0)->member)
#define FIELD_TYPE(Struct, member) _Generic(MEMBER(Struct, member), Text: TYPE_TEXT, double: TYPE_REAL, default: TYPE_INTEGER)
#define FIELD(Struct, member) FIELD_TYPE(Struct, member), \
  _Generic(MEMBER(Struct, member), Text: get_text, double: get_real, int64_t: get_int64, int32_t: get_int32, \
           int16_t: get_int16, int8_t: get_int8, bool: get_bool), \
  offsetof(Struct, member)
#define ORDINAL(Struct, member) TYPE_INTEGER, get_ordinal, offsetof(Struct, member)
#define DUMP_COLUMN {"dump", TYPE_TEXT, get_dump_name, 0, .doc = "The dump's name, or its path if it has none.", .key = KEY_DUMP}
#define METHOD_ID_COLUMN {"method_id", TYPE_INTEGER, get_method_id, 0, .doc = "The listing's number in this connection.", .key = KEY_ID}
#define DUMP_ARGUMENT {"dump", "A path, a glob or the name of an open dump. Without it, all dumps that are open by name.", false}
// clang-format on

// All tables and table-valued functions, ending in NULL.
extern const Table *const tables[];

// Registers the table under its name, and as jit_NAME, which a real table of that name does not hide.
int table_register(sqlite3 *db, Connection *connection, const Table *table);
void table_unregister(sqlite3 *db, const Table *table);
