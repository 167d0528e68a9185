#include "tables/driver/find_comparison.h"

#include "tables/driver/dump_walk.h"
#include "tables/driver/statement.h"

bool comparison_parse_options(Text words, unsigned *options, Error *error) {
  *options = 0;
  while (words.length) {
    Text group = text_take_until(&words, ',');
    for (Text word; (word = text_take_word(&group)).length;) {
      if (!text_is_one_of(word, "exact ignore-files")) {
        return fail(error, "unknown option '%.*s': the options are exact and ignore-files", TEXT_ARGS(word));
      }
      *options |= text_equal(word, LITERAL("exact")) ? PAIR_EXACT : PAIR_IGNORE_FILES;
    }
  }
  return true;
}

static Comparison *compare_arguments(Cursor *cursor) {
  bool is_report = !cursor_argument(cursor, 1).data;
  unsigned options;
  if (!comparison_parse_options(cursor_argument(cursor, 2), &options, &cursor->error)) return NULL;
  Dump *base = resolve_argument(cursor, 0);
  Dump *diff = base && !is_report ? resolve_argument(cursor, 1) : base;
  if (!diff || !(is_report ? require_report(base, &cursor->error) : require_two_inputs(base, diff, &cursor->error)))
    return NULL;
  Comparison *comparison = connection_compare(cursor->connection, base, diff, is_report, options, &cursor->error);
  return comparison && statement_note_comparison(cursor, comparison) ? comparison : NULL;
}

static bool has_sides(const Comparison *comparison, Dump *const owners[SIDES]) {
  return (!owners[BASE] || owners[BASE] == comparison->dumps[BASE]) &&
         (!owners[DIFF] || owners[DIFF] == comparison->dumps[DIFF]);
}

// Sets `joined` to the one comparison of the statement that has the ids, if any has.
static bool find_joined(Cursor *cursor, Dump *const owners[SIDES], Dump *const open[SIDES], Comparison **joined) {
  for (const Cursor *other = NULL; (other = statement_next_cursor(cursor, other)) != NULL;) {
    Comparison *found = other->reach.comparison;
    if (!found || !has_sides(found, owners)) continue;
    // Views look up one id alone, so the dump of either must lead to no other comparison.
    bool is_ambiguous = (*joined && *joined != found) || found->dumps[BASE] == open[BASE] ||
                        found->dumps[DIFF] == open[DIFF] ||
                        (other->reach.has_compared_others && other->is_at_end && !(owners[BASE] && owners[DIFF]));
    if (is_ambiguous) {
      return fail(&cursor->error, "%s cannot tell which comparison of '%s' or '%s' is meant: give it the paths too",
                  cursor->table->name, dump_label(found->dumps[BASE]).data, dump_label(found->dumps[DIFF]).data);
    }
    *joined = found;
  }
  return true;
}

static bool is_compared_in_statement(const Cursor *cursor, const Dump *dump) {
  for (const Cursor *other = NULL; (other = statement_next_cursor(cursor, other)) != NULL;) {
    const Comparison *found = other->reach.comparison;
    if (found && !other->reach.has_compared_others && (found->dumps[BASE] == dump || found->dumps[DIFF] == dump))
      return true;
  }
  return false;
}

// Leaves `joined` alone if the ids are for the open comparison to find, or to lack.
static bool follow_ids(Cursor *cursor, Dump *const open[SIDES], Comparison **joined) {
  Dump *owners[SIDES] = {NULL, NULL};
  bool is_outside = false;
  for (int side = BASE; side < SIDES; side++) {
    Value id = cursor->keys[side == BASE ? KEY_BASE_ID : KEY_DIFF_ID];
    if (!id.type) continue;
    if (!catalog_find_id(&cursor->connection->catalog, id.integer, &owners[side], &cursor->error)) return false;
    is_outside |= owners[side] && owners[side] != open[side];
  }
  if (!is_outside) return true;
  if (!find_joined(cursor, owners, open, joined)) return false;
  for (int side = BASE; side < SIDES && !*joined; side++) {
    if (!owners[side] || owners[side]->spec.name.data || is_compared_in_statement(cursor, owners[side])) continue;
    return fail(&cursor->error,
                "%s (perhaps in a view) is asked for an id of '%s', which jit_compare did not give out: give the paths "
                "to every table, or open them with jit_compare and give none",
                cursor->table->name, owners[side]->spec.path.data);
  }
  return true;
}

Comparison *find_comparison(Cursor *cursor) {
  if (cursor_has_argument(cursor, 0)) return compare_arguments(cursor);
  Connection *connection = cursor->connection;
  unsigned options = connection->compare_options;
  if (cursor_has_argument(cursor, 2) && !comparison_parse_options(cursor_argument(cursor, 2), &options, &cursor->error))
    return NULL;
  Dump *open[SIDES] = {catalog_find_named(&connection->catalog, LITERAL("base")),
                       catalog_find_named(&connection->catalog, LITERAL("diff"))};
  bool is_lookup = cursor->keys[KEY_BASE_ID].type || cursor->keys[KEY_DIFF_ID].type;
  Comparison *joined = NULL;
  if (is_lookup && !follow_ids(cursor, open, &joined)) return NULL;
  if (joined) return joined;
  if (!open[BASE] || !open[DIFF]) {
    fail(&cursor->error,
         "nothing is being compared: give two paths, as in %s('base', 'diff'), or first SELECT * FROM "
         "jit_compare(base, diff)",
         cursor->table->name);
    return NULL;
  }
  if (!is_lookup && !statement_note_scan(cursor, SCANNED_COMPARISON)) return NULL;
  return connection_compare(connection, open[BASE], open[DIFF], false, options, &cursor->error);
}
