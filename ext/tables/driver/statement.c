#include "tables/driver/statement.h"

#include "tables/driver/id_mentions.h"

typedef struct Rehearsal {
  Scanned scanned;
  Buffer outsider; // the first argument that such a scan does not cover
} Rehearsal;

// SQLite lists the newest statement first. Its address alone would not do, since a later one may get it too.
StatementId statement_being_planned(Connection *connection) {
  uintptr_t newest = (uintptr_t)sqlite3_next_stmt(connection->db, NULL);
  if (newest != connection->planned.address) {
    connection->planned = (StatementId){connection->planned.number + 1, newest};
    connection->planned_needs = 0;
  }
  return connection->planned;
}

static bool is_compared_as(Text name, int side) {
  return text_equal(name, side == BASE ? LITERAL("base") : LITERAL("diff"));
}

void statement_note_arguments(Connection *connection, const Table *table, const Text arguments[SIDES]) {
  Rehearsal *rehearsal = connection->rehearsal;
  if (!rehearsal) connection->last_with_dumps = connection->planned.number;
  int dumps = table->asks_of_one_dump || !table->arguments[DIFF].name ? 1 : SIDES;
  for (int side = BASE; rehearsal && side < dumps && !rehearsal->outsider.length; side++) {
    bool must_be_compared = rehearsal->scanned == SCANNED_COMPARISON && dumps == SIDES;
    bool is_covered = catalog_find_named(&connection->catalog, arguments[side]) &&
                      (!must_be_compared || is_compared_as(arguments[side], side));
    if (arguments[side].length && !is_covered) buffer_append(&rehearsal->outsider, arguments[side]);
  }
}

void statement_add_cursor(Cursor *cursor) {
  Connection *connection = cursor->connection;
  connection->planned.address = 0;
  cursor->older = connection->cursors;
  if (cursor->older) cursor->older->newer = cursor;
  connection->cursors = cursor;
}

void statement_remove_cursor(Cursor *cursor) {
  *(cursor->newer ? &cursor->newer->older : &cursor->connection->cursors) = cursor->older;
  if (cursor->older) cursor->older->newer = cursor->newer;
  dump_release(cursor->reach.outsider);
  comparison_release(cursor->reach.comparison);
}

const Cursor *statement_next_cursor(const Cursor *cursor, const Cursor *after) {
  const Cursor *other = after ? after->older : cursor->connection->cursors;
  while (other && (other == cursor || !other->statement || strcmp(other->statement, cursor->statement) != 0))
    other = other->older;
  return other;
}

static StatementId statement_of(const Cursor *cursor) {
  char *address;
  uint64_t number = strtoull(cursor->statement, &address, 10);
  return (StatementId){number, (uintptr_t)strtoull(address, NULL, 10)};
}

// The text of the cursor's statement, with the values of its parameters. To be freed; NULL if it cannot be had.
static char *find_sql(const Cursor *cursor) {
  sqlite3_stmt *found = NULL;
  size_t running = 0;
  for (sqlite3_stmt *statement = NULL; (statement = sqlite3_next_stmt(cursor->connection->db, statement)) != NULL;) {
    if (!sqlite3_stmt_busy(statement)) continue;
    if ((uintptr_t)statement == statement_of(cursor).address) return sqlite3_expanded_sql(statement);
    found = statement;
    running++;
  }
  return running == 1 ? sqlite3_expanded_sql(found) : NULL;
}

// A dump that the statement does not spell out is in a view, whose text we do not see.
static bool may_compare_ids(const Cursor *cursor, const char *label) {
  char *sql = find_sql(cursor);
  char *quoted = sqlite3_mprintf("%Q", label);
  bool is_clear = sql && quoted && strstr(sql, quoted) && only_shows_ids(text_of(sql));
  sqlite3_free(sql);
  sqlite3_free(quoted);
  return !is_clear;
}

static bool check_outsider(const Cursor *scan, const char *label, Error *error) {
  if (!may_compare_ids(scan, label)) return true;
  if (scan->reach.scanned == SCANNED_COMPARISON) {
    return fail(error,
                "this query has ids of '%s', but scans %s (perhaps in a view) for the dumps of jit_compare only, so a "
                "join would lose rows: give the paths to every table, or open them with jit_compare and give none",
                label, scan->table->name);
  }
  return fail(error,
              "this query has ids of '%s', but scans %s (perhaps in a view) for the dumps that are open by name only, "
              "so a join would lose rows: give the path to every table, or open it with jit_open and use its name",
              label, scan->table->name);
}

static bool check_scan(const Cursor *scan, const Cursor *other, Error *error) {
  const Dump *dump = other->reach.outsider;
  bool is_covered = !dump || (dump->spec.name.data && scan->reach.scanned == SCANNED_NAMED_DUMPS);
  return !scan->reach.scanned || is_covered || check_outsider(scan, dump_label(dump).data, error);
}

// After a scan that finds nothing, SQLite never starts the tables that are joined to it. So the statement is prepared
// once more, which shows their arguments to the planner.
static bool check_unstarted_tables(Cursor *scan) {
  Connection *connection = scan->connection;
  char *sql = connection->last_with_dumps >= statement_of(scan).number ? find_sql(scan) : NULL;
  if (!sql) return true;
  Rehearsal rehearsal = {.scanned = scan->reach.scanned};
  sqlite3_stmt *copy = NULL;
  connection->rehearsal = &rehearsal;
  int code = sqlite3_prepare_v2(connection->db, sql, -1, &copy, NULL);
  connection->rehearsal = NULL;
  connection->planned.address = 0;
  sqlite3_finalize(copy);
  sqlite3_free(sql);
  const char *label = buffer_string(&rehearsal.outsider);
  bool ok =
      label && code != SQLITE_NOMEM ? !*label || check_outsider(scan, label, &scan->error) : fail_memory(&scan->error);
  buffer_free(&rehearsal.outsider);
  return ok;
}

static bool check_statement(Cursor *cursor) {
  for (const Cursor *other = NULL; (other = statement_next_cursor(cursor, other)) != NULL;) {
    if (!check_scan(cursor, other, &cursor->error) || !check_scan(other, cursor, &cursor->error)) return false;
  }
  return true;
}

bool statement_note_scan(Cursor *cursor, Scanned scanned) {
  if (!cursor->gives_ids || cursor->reach.scanned) return true;
  cursor->reach.scanned = scanned;
  return check_statement(cursor) && check_unstarted_tables(cursor);
}

// One outsider is enough, and one without a name is outside more scans than one with.
static bool note_outsider(Cursor *cursor, Dump *dump) {
  Dump *known = cursor->reach.outsider;
  if (!cursor->gives_ids || (known && (!known->spec.name.data || dump->spec.name.data))) return true;
  cursor->reach.outsider = dump_retain(dump);
  dump_release(known);
  return check_statement(cursor);
}

bool statement_note_dump(Cursor *cursor, Dump *dump) {
  return dump->spec.name.data || note_outsider(cursor, dump);
}

bool statement_note_comparison(Cursor *cursor, Comparison *comparison) {
  Reach *reach = &cursor->reach;
  reach->has_compared_others |= reach->comparison && reach->comparison != comparison;
  comparison->references++;
  comparison_release(reach->comparison);
  reach->comparison = comparison;
  for (int side = BASE; side < SIDES; side++) {
    Dump *dump = comparison->dumps[side];
    if (!is_compared_as(dump->spec.name, side) && !note_outsider(cursor, dump)) return false;
  }
  return true;
}
