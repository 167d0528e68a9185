#include "tables/driver/auto_index.h"

#include "base/hash.h"
#include "tables/driver/cursor.h"
#include "tables/driver/plan.h"
#include "tables/driver/row_copy.h"

enum {
  SCANS_BEFORE_COPY = 1,
  SCANS_BEFORE_LARGE_COPY = 6, // of the rows of every listing, which takes as long, and as much memory as the dump
  SCANS_BEFORE_BARE_COPY = 8,  // without terms, a copy saves reading the rows, but SQLite still steps through them all
  SCANS_BEFORE_SMALL_COPY = 2, // of a scope that an id or a name picks
  FEWEST_COUNTED_ROWS = 32,    // a scan of such a scope that gives fewer is as good as a lookup
  LARGE_TABLE_ROWS = 10,       // for each listing
  MOST_SMALL_COPY_BYTES = 4 << 20
};

typedef struct {
  unsigned scans;
  bool is_copied;
  RowSpan rows;
} Scope;

typedef struct AutoIndex {
  struct AutoIndex *next; // of the same cursor, which has a plan for each branch of an OR
  uint64_t source;        // what all scopes have in common
  GrowingMap scope_numbers;
  VECTOR(Scope) scopes;
  RowCopy copy;
  // Makes the copies. It stays among the cursors of the statement, to which it tells where their ids come from.
  Cursor *reader;

  // The current scan or lookup.
  uint64_t scope;
  bool is_lookup;
  size_t scanned_rows;

  IndexPlan plan;
  char plan_text[];
} AutoIndex;

static void forget_scopes(AutoIndex *index) {
  growing_map_free(&index->scope_numbers);
  vector_free(&index->scopes);
  row_copy_clear(&index->copy);
}

static AutoIndex *find_index(Cursor *cursor, const char *plan) {
  AutoIndex *index = cursor->auto_indexes;
  while (index && strcmp(index->plan_text, plan) != 0) index = index->next;
  if (index) return index;
  index = calloc(1, sizeof *index + strlen(plan) + 1);
  if (!index) return NULL;
  memcpy(index->plan_text, plan, strlen(plan) + 1);
  index->plan = plan_read_index(plan);
  index->copy.plan = &index->plan;
  index->next = cursor->auto_indexes;
  return cursor->auto_indexes = index;
}

static bool hash_source(Cursor *cursor, uint64_t *hash) {
  *hash = cursor->connection->openings;
  for (size_t i = 0; i < MOST_ARGUMENTS; i++) {
    sqlite3_value *argument = cursor->arguments[i];
    int type = argument ? sqlite3_value_type(argument) : SQLITE_NULL;
    *hash = hash_mix(*hash, (uint64_t)type);
    if (type == SQLITE_INTEGER) {
      *hash = hash_mix(*hash, (uint64_t)sqlite3_value_int64(argument));
    } else if (type != SQLITE_NULL) {
      Text text = value_text(argument);
      if (!text.data) return fail_memory(&cursor->error);
      *hash = hash_mix(*hash, hash_text(text));
    }
  }
  return true;
}

static uint64_t scope_of(const Cursor *cursor, const IndexPlan *plan) {
  uint64_t hash = 0;
  for (Key key = KEY_NONE; key < KEY_COUNT; key++) {
    Value value = cursor->keys[key];
    if (!value.type || (plan->loose_keys & 1U << key)) continue;
    hash = hash_mix(hash_mix(hash, key), value.type == TYPE_TEXT ? hash_text(value.text) : (uint64_t)value.integer);
  }
  if (cursor_has_argument(cursor, 0) || !(cursor->keys[KEY_BASE_ID].type || cursor->keys[KEY_DIFF_ID].type))
    return hash;
  // Which pair an id leads to may depend on the tables that are joined: see find_comparison.h.
  for (const Cursor *other = cursor->connection->cursors; other; other = other->older) {
    if (other->reach.comparison) hash += hash_mix(0, other->reach.comparison->serial);
  }
  return hash;
}

static Scope *find_scope(const AutoIndex *index) {
  uint32_t number = growing_map_find(&index->scope_numbers, index->scope);
  return number ? &index->scopes.items[number - 1] : NULL;
}

static Scope *add_scope(AutoIndex *index, Error *error) {
  uint32_t number = growing_map_add(&index->scope_numbers, index->scope);
  if (number && (number <= index->scopes.count || vector_push(&index->scopes, (Scope){0})))
    return &index->scopes.items[number - 1];
  fail_memory(error);
  return NULL;
}

static bool count_scan(AutoIndex *index, Error *error) {
  Scope *scope = add_scope(index, error);
  if (scope) scope->scans++;
  return scope != NULL;
}

static unsigned scans_before_copy(const Table *table, const IndexPlan *plan) {
  if (plan->has_small_scopes) return SCANS_BEFORE_SMALL_COPY;
  if (!plan->term_count) return SCANS_BEFORE_BARE_COPY;
  return table->rows_per_listing >= LARGE_TABLE_ROWS ? SCANS_BEFORE_LARGE_COPY : SCANS_BEFORE_COPY;
}

static Scope *copy_scope(Cursor *cursor, AutoIndex *index, int number, sqlite3_value **values) {
  // A query that goes from listing to listing seldom comes back, and must not keep them all.
  if (index->plan.has_small_scopes && row_copy_bytes(&index->copy) > MOST_SMALL_COPY_BYTES) forget_scopes(index);
  if (!index->reader) index->reader = cursor_create(cursor->connection, cursor->table, cursor->declared);
  if (!index->reader) fail_memory(&cursor->error);
  Cursor *reader = index->reader;
  Scope *scope = reader ? add_scope(index, &cursor->error) : NULL;
  if (!scope) return NULL;
  bool has_rows = plan_apply(reader, number, index->plan_text, values);
  for (Key key = KEY_NONE; key < KEY_COUNT; key++) {
    if (index->plan.loose_keys & 1U << key) reader->keys[key] = NULL_VALUE;
  }
  if (has_rows && cursor_start(reader)) scope->rows = row_copy_add(&index->copy, reader);
  cursor_stop(reader);
  scope->is_copied = !reader->error.kind || fail_as(&cursor->error, &reader->error);
  return scope->is_copied ? scope : NULL;
}

static bool start_scan(Cursor *cursor, AutoIndex *index) {
  index->is_lookup = false;
  index->scanned_rows = 0;
  if (index->plan.has_small_scopes) cursor->auto_index = index;
  return (index->plan.has_small_scopes || count_scan(index, &cursor->error)) && cursor_start(cursor);
}

static bool is_due(const Table *table, const AutoIndex *index) {
  const Scope *scope = find_scope(index);
  return scope && (scope->is_copied || scope->scans >= scans_before_copy(table, &index->plan));
}

bool auto_index_start(Cursor *cursor, int number, const char *plan, sqlite3_value **values) {
  if (!plan_has_index(number) || !cursor->connection->catalog.engine.takes_shortcuts) return cursor_start(cursor);
  AutoIndex *index = find_index(cursor, plan);
  uint64_t source;
  if (!index || !hash_source(cursor, &source)) return fail_memory(&cursor->error);
  if (source != index->source) {
    forget_scopes(index);
    cursor_free(index->reader);
    index->reader = NULL;
    index->source = source;
  }
  index->scope = scope_of(cursor, &index->plan);
  if (!is_due(cursor->table, index)) return start_scan(cursor, index);

  Wanted wanted;
  size_t unfit;
  if (!row_copy_hash_values(&index->copy, cursor, values, &wanted, &unfit)) {
    if (cursor->error.kind) return false;
    // SQLite alone checks that term from now on. The copies were hashed with it.
    index->plan.terms[unfit] = index->plan.terms[--index->plan.term_count];
    forget_scopes(index);
    return start_scan(cursor, index);
  }
  const Scope *scope = find_scope(index);
  if (!scope->is_copied) scope = copy_scope(cursor, index, number, values);
  if (!scope) return false;
  row_copy_find(&index->copy, scope->rows, &wanted);
  index->is_lookup = true;
  cursor->auto_index = index;
  return true;
}

bool auto_index_next(Cursor *cursor) {
  AutoIndex *index = cursor->auto_index;
  if (index->is_lookup) return row_copy_next(&index->copy, cursor);
  return cursor->table->next(cursor) &&
         (++index->scanned_rows != FEWEST_COUNTED_ROWS || count_scan(index, &cursor->error));
}

Value auto_index_read(Cursor *cursor, const Column *column) {
  const AutoIndex *index = cursor->auto_index;
  return index->is_lookup ? row_copy_read(&index->copy, cursor, column) : cursor_read(cursor, column);
}

void auto_index_close(Cursor *cursor) {
  // To run a correlated subquery again, SQLite opens a new cursor and then closes the old one.
  Cursor *heir = cursor->connection->cursors;
  if (heir != cursor && !heir->statement && heir->declared == cursor->declared && !heir->auto_indexes) {
    heir->auto_indexes = cursor->auto_indexes;
    return;
  }
  for (AutoIndex *index = cursor->auto_indexes, *next; index; index = next) {
    next = index->next;
    forget_scopes(index);
    cursor_free(index->reader);
    free(index);
  }
}
