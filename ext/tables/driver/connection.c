#include "tables/driver/connection.h"

#include "base/hash.h"
#include "base/utf8.h"

enum { POLL_INTERVAL_NS = 20000000, MOST_COMPARISONS = 8 };

static char *describe_progress(const Progress *progress) {
  if (!progress->total) return NULL;
  const char *slash = progress->path ? strrchr(progress->path, '/') : NULL;
  return sqlite3_mprintf("%s%s%s, %llu%%", progress->doing, slash ? " " : "", slash ? slash + 1 : "",
                         (unsigned long long)(100 * progress->done / progress->total));
}

// SQLite 3.40 has no call that tells; but a new statement fails at once while the running one is interrupted. Its row
// is for a host that traces rows, as the command does for its progress line.
static bool is_interrupted(void *context, const Progress *progress) {
  Connection *connection = context;
  int64_t now = os_now_ns();
  if (llabs(now - connection->polled_ns) < POLL_INTERVAL_NS) return false;
  connection->polled_ns = now;
  sqlite3_stmt *statement = NULL;
  int code = sqlite3_prepare_v2(connection->db, "SELECT ? AS jit_progress", -1, &statement, NULL);
  if (code == SQLITE_OK) code = sqlite3_bind_text(statement, 1, describe_progress(progress), -1, sqlite3_free);
  if (code == SQLITE_OK) code = sqlite3_step(statement);
  sqlite3_finalize(statement);
  return code == SQLITE_INTERRUPT;
}

Connection *connection_create(sqlite3 *db) {
  Connection *connection = calloc(1, sizeof *connection);
  if (!connection) return NULL;
  connection->references = 1;
  connection->db = db;
  catalog_init(&connection->catalog, (Interrupt){is_interrupted, connection});
  return connection;
}

void connection_release(void *pointer) {
  Connection *connection = pointer;
  if (--connection->references) return;
  for (size_t i = 0; i < connection->comparisons.count; i++) comparison_release(connection->comparisons.items[i]);
  vector_free(&connection->comparisons);
  workbench_free(&connection->bench);
  catalog_free(&connection->catalog);
  free(connection);
}

void connection_enter(Connection *connection) {
  if (!connection->catalog.users) connection->polled_ns = os_now_ns();
  catalog_enter(&connection->catalog);
}

void connection_leave(Connection *connection) {
  catalog_leave(&connection->catalog);
  if (connection->catalog.users) return;
  workbench_free(&connection->bench);
  arena_free(&connection->scratch);
  connection->problem_orders = NULL;
  connection->helper_rules = NULL;
  connection_drop_retired(connection);
}

static Comparison *take_comparison(Connection *connection, size_t at) {
  Comparison **items = connection->comparisons.items;
  Comparison *taken = items[at];
  memmove(&items[at], &items[at + 1], (--connection->comparisons.count - at) * sizeof(Comparison *));
  return taken;
}

void connection_drop_retired(Connection *connection) {
  for (size_t i = connection->comparisons.count; i-- > 0;) {
    Dump *const *dumps = connection->comparisons.items[i]->dumps;
    if (dumps[BASE]->is_retired || dumps[DIFF]->is_retired) comparison_release(take_comparison(connection, i));
  }
}

Comparison *connection_compare(Connection *connection, Dump *base, Dump *diff, bool is_report, unsigned options,
                               Error *error) {
  if (!vector_reserve(&connection->comparisons, connection->comparisons.count + 1)) {
    fail_memory(error);
    return NULL;
  }
  Comparison *found = NULL;
  for (size_t i = connection->comparisons.count; !found && i-- > 0;) {
    const Comparison *known = connection->comparisons.items[i];
    if (known->dumps[BASE] == base && known->dumps[DIFF] == diff && known->options == options &&
        (known->sides[BASE] == BASE_SIDE) == is_report) {
      found = take_comparison(connection, i);
    }
  }
  if (!found) {
    if (connection->comparisons.count == MOST_COMPARISONS) comparison_release(take_comparison(connection, 0));
    found = comparison_create(base, diff, is_report, options, &connection->catalog.engine, error);
    if (!found) return NULL;
    found->serial = connection->next_serial++;
  }
  return connection->comparisons.items[connection->comparisons.count++] = found;
}

static bool find_listing(Connection *connection, sqlite3_value *id, Dump **dump, const Listing **listing,
                         Error *error) {
  *listing = NULL;
  if (sqlite3_value_type(id) == SQLITE_NULL) return false;
  int64_t number = sqlite3_value_int64(id);
  if (!catalog_find_id(&connection->catalog, number, dump, error)) return false;
  if (*dump && (double)number == sqlite3_value_double(id)) *listing = dump_listing(*dump, number);
  return *listing || fail(error, "no listing has the method_id %.*s", TEXT_ARGS(value_text(id)));
}

Comparison *connection_compare_two(Connection *connection, sqlite3_value *const ids[SIDES], Error *error) {
  Dump *dumps[SIDES];
  const Listing *listings[SIDES];
  uint64_t serial = 0;
  for (int side = BASE; side < SIDES; side++) {
    if (!find_listing(connection, ids[side], &dumps[side], &listings[side], error)) return NULL;
    serial = hash_mix(serial, (uint64_t)sqlite3_value_int64(ids[side]));
  }
  Comparison *comparison = comparison_of_two(dumps, listings, error);
  if (comparison) comparison->serial = serial;
  return comparison;
}

Text value_text(sqlite3_value *value) {
  const char *text = (const char *)sqlite3_value_text(value);
  return (Text){text, text ? (size_t)sqlite3_value_bytes(value) : 0};
}

int error_code(const Error *error) {
  static const int codes[] = {[ERROR_NONE] = SQLITE_OK,
                              [ERROR_INPUT] = SQLITE_ERROR,
                              [ERROR_MEMORY] = SQLITE_NOMEM,
                              [ERROR_INTERRUPTED] = SQLITE_INTERRUPT};
  return error->kind == ERROR_INPUT && error->lacks_dump ? RESULT_NO_DUMP : codes[error->kind];
}

void result_text(sqlite3_context *context, Text text, Buffer *scratch) {
  if (!utf8_is_valid(text)) {
    buffer_clear(scratch);
    utf8_repair(text, scratch);
    text = buffer_text(scratch);
  }
  if (scratch->failed) sqlite3_result_error_nomem(context);
  if (!scratch->failed) sqlite3_result_text64(context, text.data, text.length, SQLITE_TRANSIENT, SQLITE_UTF8);
}

char *error_message(const Error *error) {
  if (error->kind != ERROR_INPUT) return NULL;
  Buffer repaired = {0};
  utf8_repair(text_of(error->message), &repaired);
  char *message = sqlite3_mprintf("%s", buffer_string(&repaired) ? repaired.data : "out of memory");
  buffer_free(&repaired);
  return message;
}

void result_error(sqlite3_context *context, const Error *error) {
  char *message = error_message(error);
  if (message) sqlite3_result_error(context, message, -1);
  sqlite3_result_error_code(context, error_code(error));
  sqlite3_free(message);
}

bool fail_sqlite(Error *error, sqlite3 *db, const char *doing) {
  if (sqlite3_errcode(db) == SQLITE_NOMEM) return fail_memory(error);
  if (sqlite3_errcode(db) == SQLITE_INTERRUPT) return fail_kind(error, ERROR_INTERRUPTED);
  return fail(error, "%s: %s", doing, sqlite3_errmsg(db));
}
