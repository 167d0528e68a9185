#include "tables/driver/plan.h"

#include "tables/driver/statement.h"

enum {
  PLAN_LACKS_ARGUMENT = 1 << 30,
  PLAN_GIVES_IDS = 1 << 29,
  PLAN_HAS_INDEX = 1 << 28,
  PLAN_BITS = PLAN_LACKS_ARGUMENT | PLAN_GIVES_IDS | PLAN_HAS_INDEX
};

// The planner sees no dump, so it is told of a typical one.
#define TYPICAL_LISTINGS 100000.0
// A lookup in an automatic index must pay for the copy. So it loses to lookups by id, name and file, and beats any
// scan.
#define INDEXED_COST 3e4
#define INDEXED_ROWS 50.0
#define HANDICAP 1e4

typedef struct {
  bool is_text;
  bool is_exact;       // the table gives no other rows, so that SQLite need not check them
  bool is_within_body; // it picks among the rows of a listing, which is read all the same
  bool is_bound;       // of a range
  double share;        // of the rows that are read, if it leaves out some
} KeyFacts;

static const KeyFacts key_facts[KEY_COUNT] = {
    [KEY_BLOCK] = {.is_within_body = true, .share = 0.15},
    [KEY_SEQ] = {.is_within_body = true, .share = 0.02},
    [KEY_SEQ_FROM] = {.is_within_body = true, .is_bound = true, .share = 0.3},
    [KEY_SEQ_TO] = {.is_within_body = true, .is_bound = true, .share = 0.3},
    [KEY_DEF_SEQ] = {.is_within_body = true, .share = 0.02},
    [KEY_NAME] = {.is_text = true},
    [KEY_FILE] = {.is_text = true},
    [KEY_DUMP] = {.is_text = true},
    [KEY_STATUS] = {.is_text = true, .is_exact = true, .share = 0.2},
    [KEY_FOUND_BY] = {.is_text = true, .share = 0.5},
    [KEY_MNEMONIC] = {.is_text = true, .is_within_body = true, .share = 0.1},
    [KEY_CATEGORY] = {.is_text = true, .is_within_body = true, .share = 0.2},
};

typedef struct {
  const Table *table;
  sqlite3_index_info *info;
  char letters[MOST_ARGUMENTS + KEY_COUNT + 1];
  int count; // of the values that xFilter gets
  bool has_key[KEY_COUNT];
  bool has_argument[MOST_ARGUMENTS];
  Text known[SIDES];                   // the first arguments, if they are literals
  bool could_have_id, could_have_pair; // in another order of the join
  IndexPlan index;
  bool has_joining_term; // one whose value is no literal, and so may come from another table
  bool has_list_term;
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

// NULL for the rowid and for an argument.
static const Column *column_of(const Plan *plan, int constraint) {
  int number = plan->info->aConstraint[constraint].iColumn;
  size_t argument;
  return number < 0 ? NULL : table_column(plan->table, number, &argument);
}

static bool has_collation(const Plan *plan, int constraint, const char *name) {
  return sqlite3_stricmp(sqlite3_vtab_collation(plan->info, constraint), name) == 0;
}

static bool is_literal(const Plan *plan, int constraint) {
  sqlite3_value *value;
  return sqlite3_vtab_rhs_value(plan->info, constraint, &value) == SQLITE_OK;
}

static Key key_of(const Plan *plan, int index) {
  const struct sqlite3_index_constraint *constraint = &plan->info->aConstraint[index];
  const Column *column = column_of(plan, index);
  Key key = column ? column->key : KEY_NONE;
  switch (constraint->op) {
  case SQLITE_INDEX_CONSTRAINT_EQ:
    return !key_facts[key].is_text || has_collation(plan, index, "BINARY") ? key : KEY_NONE;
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

static void add_term(Plan *plan, int constraint, Test test) {
  plan->index.terms[plan->index.term_count++] =
      (Term){(size_t)(column_of(plan, constraint) - plan->table->columns),
             (size_t)plan->info->aConstraintUsage[constraint].argvIndex - 1, test};
}

static void use_key(Plan *plan, int constraint, Key key) {
  const KeyFacts *facts = &key_facts[key];
  bool reads_all = facts->is_within_body && !has_id(plan);
  // SQLite runs a scan for each value of an IN, and such a scan would parse everything again.
  if (reads_all && sqlite3_vtab_in(plan->info, constraint, -1)) return;
  plan->has_key[key] = true;
  use(plan, constraint, (char)('a' + key), facts->is_exact);
  // For the same reason, one copy must serve all of its values.
  if (!(reads_all || facts->is_bound) || is_literal(plan, constraint)) return;
  plan->index.loose_keys |= 1U << key;
  if (!facts->is_bound) add_term(plan, constraint, TEST_EQUAL);
}

static void use_keys(Plan *plan) {
  for (Key wanted = KEY_ID; wanted < KEY_COUNT; wanted++) {
    for (int i = 0; i < plan->info->nConstraint && !plan->has_key[wanted]; i++) {
      if (key_of(plan, i) != wanted) continue;
      plan->could_have_id |= wanted == KEY_ID;
      plan->could_have_pair |= wanted == KEY_BASE_ID || wanted == KEY_DIFF_ID;
      if (plan->info->aConstraint[i].usable) use_key(plan, i, wanted);
    }
  }
}

static bool may_be_term(const Plan *plan, int index) {
  const struct sqlite3_index_constraint *constraint = &plan->info->aConstraint[index];
  bool is_equality = constraint->op == SQLITE_INDEX_CONSTRAINT_EQ || constraint->op == SQLITE_INDEX_CONSTRAINT_IS;
  return is_equality && constraint->usable && !plan->info->aConstraintUsage[index].argvIndex &&
         column_of(plan, index) &&
         (has_collation(plan, index, "BINARY") || has_collation(plan, index, "NOCASE") ||
          has_collation(plan, index, "RTRIM"));
}

// A list is taken whole, so that a scan that is not repeated stays one scan.
static void use_terms(Plan *plan) {
  for (int i = 0; i < plan->info->nConstraint && plan->index.term_count < MOST_TERMS; i++) {
    if (!may_be_term(plan, i)) continue;
    plan->info->aConstraintUsage[i].argvIndex = ++plan->count;
    bool is_list = sqlite3_vtab_in(plan->info, i, 1);
    add_term(plan, i,
             is_list                                                       ? TEST_IN
             : plan->info->aConstraint[i].op == SQLITE_INDEX_CONSTRAINT_IS ? TEST_IS
                                                                           : TEST_EQUAL);
    plan->has_list_term |= is_list;
    plan->has_joining_term |= !is_list && !is_literal(plan, i);
  }
}

// False if repeating the scan is the best that can be done.
static bool use_index(Plan *plan) {
  IndexPlan *index = &plan->index;
  index->used_columns = plan->info->colUsed;
  index->has_small_scopes = has_id(plan) || plan->has_key[KEY_NAME];
  unsigned window = 1U << KEY_SEQ_FROM | 1U << KEY_SEQ_TO;
  bool is_narrow = has_id(plan) && (plan->table->rows_per_listing == 1 || (index->loose_keys & window) == window);
  // A function does something each time that it is called.
  if (plan->table->is_function || is_narrow) return false;
  use_terms(plan);
  return index->term_count || !index->has_small_scopes;
}

static void estimate(const Plan *plan, const Catalog *catalog, bool covers_named_dumps) {
  double listings = TYPICAL_LISTINGS;
  if (plan->has_key[KEY_DUMP]) listings /= 2;
  if (plan->has_key[KEY_FILE]) listings /= 50;
  // Beside an open comparison, one with paths should come first in a join, so that the other table can follow it.
  if (!covers_named_dumps && plan->could_have_pair && catalog_find_named(catalog, LITERAL("diff"))) listings /= 100;
  if (plan->has_key[KEY_NAME]) listings = 4;
  if (has_id(plan)) listings = 1;
  double read = plan->table->rows_per_listing > 0 ? listings * plan->table->rows_per_listing : MIN_OF(listings, 100);
  double rows = read;
  for (Key key = KEY_ID; key < KEY_COUNT; key++) {
    if (plan->has_key[key] && key_facts[key].share > 0) rows *= key_facts[key].share;
  }
  double cost = 1 + rows + read / 4;
  if (plan->has_joining_term && !plan->index.has_small_scopes) {
    cost = MIN_OF(cost / 4, INDEXED_COST);
    rows = MIN_OF(rows / 4, INDEXED_ROWS);
  } else if (plan->has_joining_term || plan->has_list_term) {
    // Just enough for SQLite to keep this plan beside the one without the term. Most lists are constants.
    cost *= 0.8;
  }
  // A lookup by id finds the listings of any dump, and a scan only those of named ones: in a join with a table that
  // has a path, the scan would lose rows. So it must lose to any plan that has the id.
  if (covers_named_dumps && plan->could_have_id && !has_id(plan)) {
    cost = MAX_OF(cost, HANDICAP) * HANDICAP;
    // Else the product of two such scans would seem cheaper than one of them and a lookup in an automatic index.
    if (!plan->has_joining_term && !plan->has_key[KEY_NAME] && !plan->has_key[KEY_FILE]) rows *= HANDICAP;
  }
  plan->info->estimatedCost = cost;
  plan->info->estimatedRows = (sqlite3_int64)ceil(rows);
}

static char *write_plan(const Plan *plan, bool has_index, StatementId statement) {
  const IndexPlan *index = &plan->index;
  sqlite3_str *text = sqlite3_str_new(NULL);
  sqlite3_str_appendall(text, plan->letters);
  if (has_index) {
    sqlite3_str_appendf(text, ",%llu,%u,%d", (unsigned long long)index->used_columns, index->loose_keys,
                        index->has_small_scopes);
    for (const Term *term = index->terms; term < index->terms + index->term_count; term++)
      sqlite3_str_appendf(text, ",%d,%d,%d", (int)term->column, (int)term->value, (int)term->test);
  }
  sqlite3_str_appendf(text, " %llu %llu", (unsigned long long)statement.number, (unsigned long long)statement.address);
  return sqlite3_str_finish(text);
}

static uint64_t take_number(const char **text) {
  char *end;
  uint64_t number = strtoull(*text + 1, &end, 10);
  *text = end;
  return number;
}

IndexPlan plan_read_index(const char *letters) {
  const char *text = strchr(letters, ',');
  IndexPlan index = {.used_columns = take_number(&text)};
  index.loose_keys = (unsigned)take_number(&text);
  index.has_small_scopes = take_number(&text);
  while (*text == ',') {
    Term *term = &index.terms[index.term_count++];
    term->column = (size_t)take_number(&text);
    term->value = (size_t)take_number(&text);
    term->test = (Test)take_number(&text);
  }
  return index;
}

bool plan_has_index(int number) {
  return number & PLAN_HAS_INDEX;
}

int plan_choose(Connection *connection, const Table *table, const Text *declared, sqlite3_index_info *info) {
  Plan plan = {.table = table, .info = info, .known = {declared[0], declared[1]}};
  if (!use_arguments(&plan)) return SQLITE_CONSTRAINT;
  use_keys(&plan);
  bool has_index = use_index(&plan);
  bool is_bare = !plan.has_argument[0] && !declared[0].data;
  estimate(&plan, &connection->catalog, is_bare);
  unsigned number = table->needs | (has_index ? PLAN_HAS_INDEX : 0);
  for (size_t i = 0; i < table_width(table); i++) {
    size_t argument;
    const Column *column = table_column(table, (int)i, &argument);
    if (column && is_column_used(info->colUsed, i))
      number |= column->needs | (text_ends(text_of(column->name), LITERAL("_id")) ? PLAN_GIVES_IDS : 0);
    // An argument that is mentioned but not supplied would silently give the default. The error waits for xFilter,
    // because SQLite 3.40 plans the branches of an OR without the arguments.
    bool is_needed = !column && (table->arguments[argument].is_required || is_column_used(info->colUsed, i));
    if (is_needed && !plan.has_argument[argument] && !declared[argument].data) number |= PLAN_LACKS_ARGUMENT;
  }
  if (number & PLAN_LACKS_ARGUMENT) info->estimatedCost = 1e50;
  info->idxNum = (int)number;
  StatementId statement = statement_being_planned(connection);
  if (!plan.could_have_id && !plan.could_have_pair && !plan.has_key[KEY_NAME] && !table_needs_arguments(table))
    connection->planned_needs |= number & ~(unsigned)PLAN_BITS;
  if ((number & PLAN_GIVES_IDS) && !is_bare && !table_needs_arguments(table))
    statement_note_arguments(connection, table, plan.known);
  info->idxStr = write_plan(&plan, has_index, statement);
  info->needToFreeIdxStr = 1;
  return info->idxStr ? SQLITE_OK : SQLITE_NOMEM;
}

static bool set_text_key(Cursor *cursor, Key key, sqlite3_value *value) {
  if (sqlite3_value_type(value) != SQLITE_TEXT) return !key_facts[key].is_exact;
  sqlite3_value *copy = cursor->key_values[key] = sqlite3_value_dup(value);
  if (copy) cursor->keys[key] = text_value(value_text(copy));
  return cursor->keys[key].type != TYPE_NULL || fail_memory(&cursor->error);
}

// Values arrive without the column's affinity. One that is hard to convert is ignored, and SQLite's own check decides.
static bool set_key(Cursor *cursor, Key key, sqlite3_value *value) {
  int type = sqlite3_value_type(value);
  if (type == SQLITE_NULL) return false;
  if (key_facts[key].is_text) return set_text_key(cursor, key, value);
  // Never on a copy: that has no connection, and recent versions of SQLite lock the value's connection here.
  if (type == SQLITE_TEXT) type = sqlite3_value_numeric_type(value);
  bool is_whole = type == SQLITE_INTEGER ||
                  (type == SQLITE_FLOAT && (double)sqlite3_value_int64(value) == sqlite3_value_double(value));
  if (is_whole) cursor->keys[key] = signed_value(sqlite3_value_int64(value));
  return is_whole || key_facts[key].is_bound;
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
  cursor->statement = strchr(letters, ' ') + 1;
  if (number & PLAN_LACKS_ARGUMENT) return fail_lacking_argument(cursor);
  cursor->needs = (unsigned)number & ~(unsigned)PLAN_BITS;
  cursor->gives_ids = number & PLAN_GIVES_IDS;
  bool has_rows = true;
  for (size_t i = 0; is_lower(letters[i]) || is_upper(letters[i]); i++) {
    if (is_lower(letters[i])) {
      has_rows &= set_key(cursor, (Key)(letters[i] - 'a'), values[i]);
    } else if ((cursor->arguments[letters[i] - 'A'] = sqlite3_value_dup(values[i])) == NULL) {
      return fail_memory(&cursor->error);
    }
  }
  return has_rows;
}

void plan_clear(Cursor *cursor) {
  for (size_t i = 0; i < MOST_ARGUMENTS; i++) {
    if (cursor->arguments[i]) sqlite3_value_free(cursor->arguments[i]);
    cursor->arguments[i] = NULL;
  }
  for (size_t i = 0; i < KEY_COUNT; i++) {
    if (cursor->key_values[i]) sqlite3_value_free(cursor->key_values[i]);
    cursor->key_values[i] = NULL;
    cursor->keys[i].type = TYPE_NULL;
  }
}
