// `diff_lines`, and the same as text: `diff_text`.
#include "tables/declarations/diff_lines.h"

#include "analysis/diff/line_diff.h"
#include "tables/driver/functions.h"
#include "tables/driver/pair_walk.h"

typedef struct {
  PairWalk pair;
  LineDiff diff;
  Rung rung;
  size_t next;
  int64_t lines_so_far[SIDES];
  int32_t *distances; // for each row; worked out on first use
} State;

bool parse_rung(Text word, Rung *rung, Error *error) {
  *rung = RUNG_ADDRESSES;
  if (!word.data) return true;
  for (*rung = RUNG_NOTHING; *rung <= RUNG_REGISTERS; ++*rung) {
    if (text_equal(word, text_of(rung_names[*rung]))) return true;
  }
  return fail(error, "cannot ignore '%.*s': the choices are nothing, comments, addresses, stack and registers",
              TEXT_ARGS(word));
}

static const Line *line_of(const Cursor *cursor, const Column *column) {
  static const Line none = {.instruction = UNKNOWN, .block = UNKNOWN};
  int32_t line = ((const LinePair *)cursor->item)->lines[column->field];
  return line == UNKNOWN ? &none : &((const State *)cursor->state)->diff.lines[column->field].items[line];
}

static Value get_op(Cursor *cursor, const Column *column) {
  return text_value((Text){&((const LinePair *)cursor->item)->op, 1});
}

static Value get_seq(Cursor *cursor, const Column *column) {
  return ordinal_value(line_of(cursor, column)->instruction);
}

static Value get_block(Cursor *cursor, const Column *column) {
  return ordinal_value(line_of(cursor, column)->block);
}

static Value get_line_text(Cursor *cursor, const Column *column) {
  return text_value(line_of(cursor, column)->text);
}

static Value get_lines_so_far(Cursor *cursor, const Column *column) {
  return signed_value(((const State *)cursor->state)->lines_so_far[column->field]);
}

static Value get_distance(Cursor *cursor, const Column *column) {
  State *state = cursor->state;
  if (!state->distances) state->distances = line_diff_find_distances(&state->diff, &state->pair.bench->arena);
  if (state->distances) return count_value(state->distances[cursor->index]);
  fail_memory(&cursor->error);
  return NULL_VALUE;
}

static Value get_kind(Cursor *cursor, const Column *column) {
  const State *state = cursor->state;
  int32_t run = ((const LinePair *)cursor->item)->run;
  if (run == UNKNOWN || state->rung == RUNG_NOTHING) return NULL_VALUE;
  return string_value(hunk_kind_names[state->diff.hunks.runs.items[run - 1].kind]);
}

// clang-format off
static const Column columns[] = {
  {"op", TYPE_TEXT, get_op, .doc = "`=`, `-`, `+`, or `~` for a line that differs, or has no partner, only in what is ignored."},
  {"hunk", FIELD(LinePair, hunk), .doc = "Numbers the runs of `-` and `+` rows of one `kind`, from 1; those of the frame share a number. NULL on other rows."},
  {"base_seq", TYPE_INTEGER, get_seq, BASE, .doc = "The instruction on the base side; NULL on a line that is none."},
  {"diff_seq", TYPE_INTEGER, get_seq, DIFF, .doc = "The instruction on the diff side."},
  {"base_block", TYPE_INTEGER, get_block, BASE, .doc = "The block of the base side's label or instruction."},
  {"diff_block", TYPE_INTEGER, get_block, DIFF, .doc = "The block of the diff side's."},
  {"base_text", TYPE_TEXT, get_line_text, BASE, .doc = "The base side's line, as printed."},
  {"diff_text", TYPE_TEXT, get_line_text, DIFF, .doc = "The diff side's line, as printed."},
  {"position", TYPE_INTEGER, get_index, .doc = "The row's place, from 1, to sort by after a join."},
  {"base_position", TYPE_INTEGER, get_lines_so_far, BASE, .is_hidden = true, .doc = "The base side's lines up to this row. Like all that follow, not in `SELECT *`."},
  {"diff_position", TYPE_INTEGER, get_lines_so_far, DIFF, .is_hidden = true, .doc = "The diff side's."},
  {"distance", TYPE_INTEGER, get_distance, .is_hidden = true, .doc = "Rows to the nearest one that is not `=`, from the first label on; NULL before it."},
  {"kind", TYPE_TEXT, get_kind, .is_hidden = true, .doc = "The hunk's `kind` in `edits`, or `renaming` for one that is no edit. NULL at `nothing`."},
  {"run", FIELD(LinePair, run), .is_hidden = true, .doc = "As `hunk`, but each run of the frame has its own number."},
};
// clang-format on

static bool start(Cursor *cursor) {
  State *state = cursor->state;
  return parse_rung(cursor_argument(cursor, 2), &state->rung, &cursor->error) && pair_walk_load_two(cursor) &&
         line_diff_build(state->pair.bench, state->rung, &state->diff, &cursor->error);
}

static bool next(Cursor *cursor) {
  State *state = cursor->state;
  if (state->next == state->diff.rows.count) return false;
  cursor->index = state->next++;
  cursor->item = &state->diff.rows.items[cursor->index];
  for (int side = BASE; side < SIDES; side++)
    state->lines_so_far[side] += state->diff.rows.items[cursor->index].lines[side] != UNKNOWN;
  cursor->rowid = (int64_t)(state->pair.comparison->serial + ((uint64_t)state->rung << 32) + cursor->index);
  return true;
}

const Table diff_lines_table = {"diff_lines",
                                "Any two listings aligned, with a row for each line.",
                                COLUMNS(columns),
                                .arguments = {TWO_LISTING_ARGUMENTS, {"ignore", IGNORE_DOC, false}},
                                .state_size = sizeof(State),
                                .start = start,
                                .next = next,
                                .stop = pair_walk_stop};

// False, but no error, for a NULL id.
static bool write_diff_text(Connection *connection, int count, sqlite3_value **values, Buffer *text, Error *error) {
  Rung rung;
  if (!parse_rung(count > 2 ? value_text(values[2]) : NO_TEXT, &rung, error)) return false;
  bool has_context = count > 3 && sqlite3_value_type(values[3]) != SQLITE_NULL;
  if (has_context && (sqlite3_value_numeric_type(values[3]) != SQLITE_INTEGER || sqlite3_value_int64(values[3]) < 0)) {
    return fail(error, "diff_text: the context must be a number of lines");
  }
  size_t context = has_context ? (size_t)MIN_OF(sqlite3_value_int64(values[3]), INT32_MAX) : 3;
  Comparison *comparison = connection_compare_two(connection, values, error);
  if (!comparison) return false;
  Couple couple = comparison_couple(comparison, comparison->pairs.items);
  LineDiff diff;
  workbench_begin(&connection->bench, &couple);
  bool ok = line_diff_build(&connection->bench, rung, &diff, error);
  if (ok) line_diff_write_unified(&diff, context, text);
  comparison_release(comparison);
  return ok;
}

const Function diff_text_function = {"diff_text", "A unified diff of any two listings; empty if they do not differ.",
                                     write_diff_text,
                                     .arguments = {TWO_LISTING_ARGUMENTS,
                                                   {"ignore", IGNORE_DOC, false},
                                                   {"context", "Lines around each edit; 3 by default.", false}}};
