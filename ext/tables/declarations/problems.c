// First what the index pass found, then the profiles that fit no listing, then what parsing each body finds.
#include "analysis/profiles/attachment.h"
#include "tables/driver/listing_walk.h"
#include "tables/driver/problem_order.h"

typedef struct {
  DumpWalk dumps;
  size_t next;
  ChosenProblems chosen; // in a lookup
  bool is_past_dumps;
  ListingWalk listings;
} State;

static Value get_file(Cursor *cursor, const Column *column) {
  return text_value(cursor->dump->index->tree.files.items[((const Problem *)cursor->item)->file].name);
}

static Value get_kind(Cursor *cursor, const Column *column) {
  return string_value(((const Problem *)cursor->item)->kind);
}

static Value get_found_by(Cursor *cursor, const Column *column) {
  const State *state = cursor->state;
  return string_value(state->is_past_dumps || state->next > cursor->dump->index->problems.count ? "body" : "index");
}

// clang-format off
static const Column columns[] = {
  DUMP_COLUMN,
  {"file", TYPE_TEXT, get_file, .key = KEY_FILE, .doc = "The file, relative to the dump."},
  {"line", FIELD(Problem, line), .doc = "The line; NULL for the file as a whole."},
  METHOD_ID_COLUMN,
  {"kind", TYPE_TEXT, get_kind, .doc = "A word for the cause, such as `cut-off` or `interleaved`."},
  {"message", FIELD(Problem, message), .doc = "What is wrong."},
  {"found_by", TYPE_TEXT, get_found_by, .key = KEY_FOUND_BY, .doc = "`index` or `body`. Asking for `index` alone parses nothing."},
};
// clang-format on

static bool start(Cursor *cursor) {
  State *state = cursor->state;
  return dump_walk_start(&state->dumps, cursor) && listing_walk_start(&state->listings, cursor, PART_LAYOUT);
}

// The dump's problem with that number, or NULL past the last and after an error.
static const Problem *problem_of_dump(Cursor *cursor, size_t number) {
  const Index *index = cursor->dump->index;
  if (number < index->problems.count) return &index->problems.items[number];
  if (!key_allows(cursor, KEY_FOUND_BY, LITERAL("body"))) return NULL;
  const Attachments *attachments = dump_attachments(&cursor->connection->catalog, cursor->dump, &cursor->error);
  number -= index->problems.count;
  return attachments && number < attachments->problems.count ? &attachments->problems.items[number] : NULL;
}

static bool is_lookup(const Cursor *cursor) {
  return (cursor->keys[KEY_ID].type || cursor->keys[KEY_FILE].type) &&
         cursor->connection->catalog.engine.takes_shortcuts;
}

static size_t take_number(const Cursor *cursor, State *state) {
  size_t indexed = cursor->dump->index->problems.count;
  if (is_lookup(cursor) && state->next < indexed)
    state->next = state->chosen.next != state->chosen.end ? (uint32_t)*state->chosen.next++ : indexed;
  return state->next++;
}

static bool next_from_dumps(Cursor *cursor, State *state) {
  while (!cursor->error.kind) {
    const Problem *problem = cursor->item = cursor->dump ? problem_of_dump(cursor, take_number(cursor, state)) : NULL;
    if (!problem) {
      state->next = 0;
      cursor_set_listing(cursor, dump_walk_next(&state->dumps), NULL, NULL);
      if (!cursor->dump || (is_lookup(cursor) && !problems_choose(cursor, &state->chosen))) return false;
      continue;
    }
    cursor->listing = problem->listing == UNKNOWN ? NULL : &cursor->dump->index->listings.items[problem->listing];
    cursor->rowid = -(int64_t)((uint64_t)cursor->dump->first_id << 28 | state->next);
    if (dump_keeps_problem(cursor->dump, problem)) return true;
  }
  return false;
}

static bool next_from_bodies(Cursor *cursor, State *state) {
  while (!cursor->body || cursor->listing->checked || state->next == cursor->body->problems.count) {
    state->next = 0;
    if (!listing_walk_next(&state->listings, cursor) || !cursor_body(cursor, PART_LAYOUT)) return false;
  }
  cursor->index = state->next++;
  cursor->item = &cursor->body->problems.items[cursor->index];
  cursor->rowid = body_rowid(cursor);
  return true;
}

static bool next(Cursor *cursor) {
  State *state = cursor->state;
  if (!state->is_past_dumps && next_from_dumps(cursor, state)) return true;
  state->is_past_dumps = true;
  return !cursor->error.kind && key_allows(cursor, KEY_FOUND_BY, LITERAL("body")) && next_from_bodies(cursor, state);
}

static void stop(Cursor *cursor) {
  State *state = cursor->state;
  listing_walk_stop(&state->listings, cursor);
  dump_walk_stop(&state->dumps, cursor);
}

const Table problems_table = {
    "problems",
    "A row for each thing that could not be read, or does not add up. A full scan parses every listing.",
    COLUMNS(columns),
    .arguments = {DUMP_ARGUMENT},
    .rows_per_listing = 5,
    .state_size = sizeof(State),
    .start = start,
    .next = next,
    .stop = stop};
