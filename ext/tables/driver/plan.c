#include "tables/driver/plan.h"

#include "tables/driver/statement.h"

enum { PLAN_LACKS_ARGUMENT = 1 << 30, PLAN_GIVES_IDS = 1 << 29, LAST_USED_BIT = 63 };

// The planner sees no dump, so it is told of a typical one.
#define TYPICAL_LISTINGS 100000.0

typedef struct {
  const Table *table;
  sqlite3_index_info *info;
  char letters[MOST_ARGUMENTS + KEY_COUNT + 1];
  int count;
  bool has_key[KEY_COUNT];
  bool has_argument[MOST_ARGUMENTS];
  Text known[SIDES];                   // the first arguments, if they are literals
  bool could_have_id, could_have_pair; // in another order of the join
} Plan;

size_t table_width(const Table *table) {
  size_t arguments = 0;
  while (arguments < MOST_ARGUMENTS && table->arguments[arguments].name) arguments++;
  return table->column_count + arguments;
}

const Column *table_column(const Table *table, int number, size_t *argument) {
  size_t at = (size_t)number;
  if (at < table->column_count && !table->columns[at].is_hidden) return &table->columns[at];
  size_t visible = table->column_count;
  while (table->columns[visible - 1].is_hidden) visible--;
  size_t arguments = table_width(table) - table->column_count;
  *argument = at - visible;
  return *argument < arguments ? NULL : &table->columns[at - arguments];
}

static bool is_used(const sqlite3_index_info *info, size_t column) {
  return info->colUsed >> MIN_OF(column, LAST_USED_BIT) & 1;
}

static void use(Plan *plan, int constraint, char letter, bool is_exact) {
  plan->letters[plan->count] = letter;
  plan->info->aConstraintUsage[constraint].argvIndex = ++plan->count;
  plan->info->aConstraintUsage[constraint].omit = is_exact;
}

// False if an argument is given that this order of the join cannot supply.
static bool use_arguments(Plan *plan) {
  bool is_offered[MOST_ARGUMENTS] = {false};
  for (int i = 0; i < plan->info->nConstraint; i++) {
    const struct sqlite3_index_constraint *constraint = &plan->info->aConstraint[i];
    size_t argument;
    if (constraint->iColumn < 0 || constraint->op != SQLITE_INDEX_CONSTRAINT_EQ) continue;
    if (table_column(plan->table, constraint->iColumn, &argument)) continue;
    is_offered[argument] = true;
    if (!constraint->usable || plan->has_argument[argument]) continue;
    plan->has_argument[argument] = true;
    use(plan, i, (char)('A' + argument), true);
    sqlite3_value *literal;
    if (argument < SIDES && sqlite3_vtab_rhs_value(plan->info, i, &literal) == SQLITE_OK)
      plan->known[argument] = value_text(literal);
  }
  return memcmp(is_offered, plan->has_argument, sizeof is_offered) == 0;
}

static Key key_of(const Plan *plan, int index) {
  const struct sqlite3_index_constraint *constraint = &plan->info->aConstraint[index];
  size_t argument;
  const Column *column = constraint->iColumn < 0 ? NULL : table_column(plan->table, constraint->iColumn, &argument);
  Key key = column ? column->key : KEY_NONE;
  switch (constraint->op) {
  case SQLITE_INDEX_CONSTRAINT_EQ:
    return key < KEY_NAME || sqlite3_stricmp(sqlite3_vtab_collation(plan->info, index), "BINARY") == 0 ? key : KEY_NONE;
  case SQLITE_INDEX_CONSTRAINT_GT:
  case SQLITE_INDEX_CONSTRAINT_GE: return key == KEY_SEQ ? KEY_SEQ_FROM : KEY_NONE;
  case SQLITE_INDEX_CONSTRAINT_LT:
  case SQLITE_INDEX_CONSTRAINT_LE: return key == KEY_SEQ ? KEY_SEQ_TO : KEY_NONE;
  default: return KEY_NONE;
  }
}

static bool has_id(const Plan *plan) {
  return plan->has_key[KEY_ID] || plan->has_key[KEY_BASE_ID] || plan->has_key[KEY_DIFF_ID];
}

static void use_keys(Plan *plan) {
  for (Key wanted = KEY_ID; wanted < KEY_COUNT; wanted++) {
    for (int i = 0; i < plan->info->nConstraint && !plan->has_key[wanted]; i++) {
      if (key_of(plan, i) != wanted) continue;
      plan->could_have_id |= wanted == KEY_ID;
      plan->could_have_pair |= wanted == KEY_BASE_ID || wanted == KEY_DIFF_ID;
      // SQLite runs a scan for each value of an IN, and such a scan would parse everything again.
      bool is_within_body = (wanted >= KEY_BLOCK && wanted < KEY_NAME) || wanted >= KEY_MNEMONIC;
      if (!plan->info->aConstraint[i].usable || (is_within_body && !has_id(plan) && sqlite3_vtab_in(plan->info, i, -1)))
        continue;
      plan->has_key[wanted] = true;
      use(plan, i, (char)('a' + wanted), wanted == KEY_STATUS);
    }
  }
}

static void estimate(const Plan *plan, const Catalog *catalog, bool covers_named_dumps) {
  static const double shares[KEY_COUNT] = {
      [KEY_BLOCK] = 0.15, [KEY_SEQ] = 0.02,     [KEY_SEQ_FROM] = 0.3, [KEY_SEQ_TO] = 0.3,
      [KEY_STATUS] = 0.2, [KEY_FOUND_BY] = 0.5, [KEY_MNEMONIC] = 0.1, [KEY_CATEGORY] = 0.2};
  double listings = TYPICAL_LISTINGS;
  if (plan->has_key[KEY_DUMP]) listings /= 2;
  if (plan->has_key[KEY_FILE]) listings /= 50;
  // Beside an open comparison, one with paths should come first in a join, so that the other table can follow it.
  if (!covers_named_dumps && plan->could_have_pair && catalog_find_named(catalog, LITERAL("diff"))) listings /= 100;
  if (plan->has_key[KEY_NAME]) listings = 4;
  if (has_id(plan)) listings = 1;
  double read = plan->table->rows_per_listing > 0 ? listings * plan->table->rows_per_listing : MIN_OF(listings, 100);
  double rows = read;
  for (Key key = KEY_ID; key < KEY_COUNT; key++) rows *= plan->has_key[key] && shares[key] > 0 ? shares[key] : 1;
  double cost = 1 + rows + read / 4;
  // A lookup by id finds the listings of any dump, and a scan only those of named ones: in a join with a table that
  // has a path, the scan would lose rows. So it must lose to any plan that has the id.
  if (covers_named_dumps && plan->could_have_id && !has_id(plan)) cost = MAX_OF(cost, 1e4) * 1e4;
  plan->info->estimatedCost = cost;
  plan->info->estimatedRows = (sqlite3_int64)ceil(rows);
}

int plan_choose(Connection *connection, const Table *table, const Text *declared, sqlite3_index_info *info) {
  Plan plan = {.table = table, .info = info, .known = {declared[0], declared[1]}};
  if (!use_arguments(&plan)) return SQLITE_CONSTRAINT;
  use_keys(&plan);
  bool is_bare = !plan.has_argument[0] && !declared[0].data;
  estimate(&plan, &connection->catalog, is_bare);
  unsigned number = table->needs;
  for (size_t i = 0; i < table_width(table); i++) {
    size_t argument;
    const Column *column = table_column(table, (int)i, &argument);
    if (column && is_used(info, i))
      number |= column->needs | (text_ends(text_of(column->name), LITERAL("_id")) ? PLAN_GIVES_IDS : 0);
    // An argument that is mentioned but not supplied would silently give the default. The error waits for xFilter,
    // because SQLite 3.40 plans the branches of an OR without the arguments.
    bool is_needed = !column && (table->arguments[argument].is_required || is_used(info, i));
    if (is_needed && !plan.has_argument[argument] && !declared[argument].data) number |= PLAN_LACKS_ARGUMENT;
  }
  if (number & PLAN_LACKS_ARGUMENT) info->estimatedCost = 1e50;
  info->idxNum = (int)number;
  StatementId statement = statement_being_planned(connection);
  if (!plan.could_have_id && !plan.could_have_pair && !plan.has_key[KEY_NAME] && !table->arguments[0].is_required)
    connection->planned_needs |= number & ~(unsigned)(PLAN_LACKS_ARGUMENT | PLAN_GIVES_IDS);
  if ((number & PLAN_GIVES_IDS) && !is_bare && !table->arguments[0].is_required)
    statement_note_arguments(connection, table, plan.known);
  info->idxStr = sqlite3_mprintf("%s%llu %llu", plan.letters, (unsigned long long)statement.number,
                                 (unsigned long long)statement.address);
  info->needToFreeIdxStr = 1;
  return info->idxStr ? SQLITE_OK : SQLITE_NOMEM;
}

static bool set_text_key(Cursor *cursor, Key key, sqlite3_value *value) {
  if (sqlite3_value_type(value) != SQLITE_TEXT) return key != KEY_STATUS;
  sqlite3_value *copy = cursor->key_values[key] = sqlite3_value_dup(value);
  if (copy) cursor->keys[key] = text_value(value_text(copy));
  return cursor->keys[key].type != TYPE_NULL || fail_memory(&cursor->error);
}

// Values arrive without the column's affinity. One that is hard to convert is ignored, and SQLite's own check decides.
static bool set_key(Cursor *cursor, Key key, sqlite3_value *value) {
  int type = sqlite3_value_type(value);
  if (type == SQLITE_NULL) return false;
  if (key >= KEY_NAME) return set_text_key(cursor, key, value);
  // Never on a copy: that has no connection, and recent versions of SQLite lock the value's connection here.
  if (type == SQLITE_TEXT) type = sqlite3_value_numeric_type(value);
  bool is_whole = type == SQLITE_INTEGER ||
                  (type == SQLITE_FLOAT && (double)sqlite3_value_int64(value) == sqlite3_value_double(value));
  if (is_whole) cursor->keys[key] = signed_value(sqlite3_value_int64(value));
  return is_whole || key == KEY_SEQ_FROM || key == KEY_SEQ_TO;
}

static bool fail_lacking_argument(Cursor *cursor) {
  const Table *table = cursor->table;
  buffer_clear(&cursor->text);
  for (size_t i = 0; i < MOST_ARGUMENTS && table->arguments[i].name; i++) {
    buffer_format(&cursor->text, table->arguments[i].is_required ? "%s%s" : "[%s%s]", i ? ", " : "",
                  table->arguments[i].name);
  }
  return fail(&cursor->error, "%s lacks an argument: call it as %s(%.*s), after any table that its arguments come from",
              table->name, table->name, TEXT_ARGS(buffer_text(&cursor->text)));
}

bool plan_apply(Cursor *cursor, int number, const char *letters, sqlite3_value **values) {
  if (number & PLAN_LACKS_ARGUMENT) return fail_lacking_argument(cursor);
  cursor->needs = (unsigned)number & ~(unsigned)PLAN_GIVES_IDS;
  cursor->gives_ids = number & PLAN_GIVES_IDS;
  bool has_rows = true;
  size_t i = 0;
  for (; !is_digit(letters[i]); i++) {
    if (is_lower(letters[i])) {
      has_rows &= set_key(cursor, (Key)(letters[i] - 'a'), values[i]);
    } else if ((cursor->arguments[letters[i] - 'A'] = sqlite3_value_dup(values[i])) == NULL) {
      return fail_memory(&cursor->error);
    }
  }
  cursor->statement = letters + i;
  return has_rows;
}

void plan_clear(Cursor *cursor) {
  for (size_t i = 0; i < MOST_ARGUMENTS; i++) {
    if (cursor->arguments[i]) sqlite3_value_free(cursor->arguments[i]);
    cursor->arguments[i] = NULL;
  }
  for (size_t i = KEY_NAME; i < KEY_COUNT; i++) {
    if (cursor->key_values[i]) sqlite3_value_free(cursor->key_values[i]);
    cursor->key_values[i] = NULL;
  }
  for (size_t i = 0; i < KEY_COUNT; i++) cursor->keys[i].type = TYPE_NULL;
}
