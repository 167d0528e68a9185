// `diff_batches`: the diffs of thousands of pairs, which `diff_lines` would align on one thread and hand over line by
// line. Threads write the next batches while the statement works on one.
#include <assert.h>

#include "analysis/diff/tagged_lines.h"
#include "base/hash.h"
#include "base/json.h"
#include "base/pipeline.h"
#include "tables/declarations/diff_lines.h"
#include "tables/driver/table.h"

enum { BATCH_BYTES = 2 << 20 }; // of listings

typedef struct {
  Dump *dumps[SIDES]; // retained
  Couple couple;
  TaggedForm form;
} Request;

typedef struct {
  int64_t first, count;
  Buffer diffs;
  Error error;
} DiffBatch;

typedef struct {
  Workbench bench;
  Buffer lines;
} Scratch;

typedef struct {
  Rung rung;
  VECTOR(Request) requests;
  VECTOR(size_t) starts; // of each batch, and then the end of the last
  size_t bytes;          // in the last
  size_t earlier_bytes;  // in those before it
  Pipeline *pipeline;
  uint64_t serial;
  size_t done;
} State;

static void write_batch(void *context, size_t task, void *slot, void *own) {
  const State *state = context;
  DiffBatch *batch = slot;
  Scratch *scratch = own;
  size_t first = state->starts.items[task];
  size_t end = state->starts.items[task + 1];
  *batch = (DiffBatch){.first = (int64_t)first + 1, .count = (int64_t)(end - first), .diffs = batch->diffs};
  buffer_clear(&batch->diffs);
  GrowingMap texts = {0};
  for (size_t i = first; i < end; i++) {
    const Request *request = &state->requests.items[i];
    buffer_clear(&scratch->lines);
    workbench_begin(&scratch->bench, &request->couple);
    if (!tagged_lines_write(&scratch->bench, state->rung, request->form, &texts, &scratch->lines, &batch->error)) break;
    buffer_append_char(&batch->diffs, i == first ? '[' : ',');
    json_append_string(&batch->diffs, buffer_text(&scratch->lines));
  }
  growing_map_free(&texts);
  buffer_append_char(&batch->diffs, ']');
  if (batch->diffs.failed) fail_memory(&batch->error);
}

static void free_batch(void *slot) {
  buffer_free(&((DiffBatch *)slot)->diffs);
}

static void free_scratch(void *own) {
  workbench_free(&((Scratch *)own)->bench);
  buffer_free(&((Scratch *)own)->lines);
}

static bool is_null(sqlite3_stmt *row, int column) {
  return sqlite3_column_type(row, column) == SQLITE_NULL;
}

static bool read_request(Cursor *cursor, sqlite3_stmt *row, Request *request) {
  int64_t context = is_null(row, 2) ? UNKNOWN : MIN_OF(sqlite3_column_int64(row, 2), INT32_MAX);
  if (!is_null(row, 2) && (sqlite3_column_type(row, 2) != SQLITE_INTEGER || context < 0))
    return fail(&cursor->error, "diff_batches: the context must be a number of lines");
  request->form = (TaggedForm){UNKNOWN, (int32_t)context, sqlite3_column_int(row, 3) != 0};
  for (int side = BASE; side < SIDES; side++) {
    int given = is_null(row, side) ? !side : side;
    if (given != side) request->form.lone_side = given;
    if (sqlite3_column_type(row, given) != SQLITE_INTEGER)
      return fail(&cursor->error, "diff_batches: each pair must be an array that starts with the ids of its listings");
    int64_t id = sqlite3_column_int64(row, given);
    Dump **dump = &request->dumps[side];
    if (!catalog_find_id(&cursor->connection->catalog, id, dump, &cursor->error)) return false;
    request->couple.listing[side] = *dump ? dump_listing(*dump, id) : NULL;
    if (!request->couple.listing[side]) return fail(&cursor->error, "no listing has the method_id %lld", (long long)id);
    request->couple.index[side] = (*dump)->index;
  }
  couple_find_spellings(request->couple.index[BASE], request->couple.index[DIFF], request->couple.spelling);
  return true;
}

// The first batch has one pair, and the others grow, so that one who has room for only a few can still fill most of it.
static bool add_request(State *state, Request request) {
  if (state->bytes >= MIN_OF(state->earlier_bytes / 3, BATCH_BYTES)) {
    if (!vector_push(&state->starts, state->requests.count)) return false;
    state->earlier_bytes += state->bytes;
    state->bytes = 0;
  }
  if (!vector_push(&state->requests, request)) return false;
  for (int side = BASE; side < SIDES; side++) {
    assert(request.dumps[side] && request.couple.listing[side]);
    dump_retain(request.dumps[side]);
    state->bytes += request.couple.listing[side]->length;
  }
  return true;
}

static bool read_requests(Cursor *cursor) {
  static const char sql[] = "SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3 FROM json_each(?)";
  sqlite3 *db = cursor->connection->db;
  Text pairs = cursor_argument(cursor, 0);
  sqlite3_stmt *rows = NULL;
  bool ok = (sqlite3_prepare_v2(db, sql, -1, &rows, NULL) == SQLITE_OK &&
             sqlite3_bind_text64(rows, 1, pairs.data, pairs.length, SQLITE_STATIC, SQLITE_UTF8) == SQLITE_OK) ||
            fail_sqlite(&cursor->error, db, "diff_batches");
  while (ok && sqlite3_step(rows) == SQLITE_ROW) {
    Request request = {0};
    ok = read_request(cursor, rows, &request) && (add_request(cursor->state, request) || fail_memory(&cursor->error));
  }
  if (sqlite3_finalize(rows) != SQLITE_OK && ok) ok = fail_sqlite(&cursor->error, db, "diff_batches");
  return ok;
}

static bool start(Cursor *cursor) {
  static const Stage stage = {sizeof(DiffBatch), sizeof(Scratch), write_batch, free_batch, free_scratch};
  State *state = cursor->state;
  if (!parse_rung(cursor_argument(cursor, 1), &state->rung, &cursor->error) || !read_requests(cursor) ||
      !state->requests.count)
    return false;
  state->serial = hash_mix(hash_text(cursor_argument(cursor, 0)), state->rung);
  if (vector_push(&state->starts, state->requests.count))
    state->pipeline =
        pipeline_start(&stage, state, state->starts.count - 1, cursor->connection->catalog.engine.threads);
  return state->pipeline || fail_memory(&cursor->error);
}

static bool next(Cursor *cursor) {
  State *state = cursor->state;
  Progress progress = {"writing diffs", NULL, state->done, state->requests.count};
  if (!may_continue_after(&cursor->connection->catalog.engine.interrupt, &progress, &cursor->error)) return false;
  const DiffBatch *batch = pipeline_next(state->pipeline);
  if (!batch) return false;
  if (batch->error.kind) return fail_as(&cursor->error, &batch->error);
  state->done += (size_t)batch->count;
  cursor->item = batch;
  cursor->rowid = (int64_t)(state->serial + state->done);
  return true;
}

static void stop(Cursor *cursor) {
  State *state = cursor->state;
  pipeline_stop(state->pipeline);
  for (size_t i = 0; i < state->requests.count; i++) {
    for (int side = BASE; side < SIDES; side++) dump_release(state->requests.items[i].dumps[side]);
  }
  vector_free(&state->requests);
  vector_free(&state->starts);
}

static Value get_diffs(Cursor *cursor, const Column *column) {
  return text_value(buffer_text(&((const DiffBatch *)cursor->item)->diffs));
}

// clang-format off
static const Column columns[] = {
  {"first", FIELD(DiffBatch, first), .doc = "The place in `pairs` of the batch's first pair, from 1."},
  {"count", FIELD(DiffBatch, count), .doc = "Its pairs. The first batch has one, and the others grow to about 2 MiB of listings."},
  {"diffs", TYPE_TEXT, get_diffs, .doc = "A JSON array with a text for each pair, in which each line starts with a tag: see `ext/analysis/diff/tagged_lines.h`."},
};

const Table diff_batches_table = {
  "diff_batches", "The diffs of many pairs at once, for a program to draw, as the page of `jitsql html` does.", COLUMNS(columns),
  .arguments = {{"pairs", "A JSON array of `[base_id, diff_id, context, is_bare]`. One id may be null. A null context gives all lines; `is_bare` drops a disassembler's addresses and figures.", true},
                {"ignore", IGNORE_DOC, false}},
  .state_size = sizeof(State), .start = start, .next = next, .stop = stop};
// clang-format on
