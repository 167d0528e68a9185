#include "tables/driver/listing_walk.h"

#include "tables/driver/helper_rules.h"

enum { TASK_BYTES = 96 << 10, TASK_LISTINGS = 128 };

typedef struct Prefetched {
  uint32_t first, end;
  Arena arena;
  Body bodies[TASK_LISTINGS]; // one without a listing was skipped or failed, and the cursor reads it if it must
  const void *job_results[TASK_LISTINGS];
} Prefetched;

static bool covers(const ListingWalk *walk, const Listing *listing) {
  return dump_keeps(walk->dump, listing) && (!walk->wants || walk->wants(listing));
}

static void prefetch(void *context, size_t task, void *slot, void *scratch) {
  const ListingWalk *walk = context;
  Prefetched *ready = slot;
  Loader *loader = scratch;
  loader->memo.helpers.rules = walk->helper_rules;
  ready->first = walk->task_starts.items[task];
  ready->end = walk->task_starts.items[task + 1];
  arena_reset(&ready->arena);
  Error ignored;
  for (uint32_t i = ready->first; i < ready->end; i++) {
    const Listing *listing = &walk->dump->index->listings.items[i];
    Body *body = &ready->bodies[i - ready->first];
    unsigned parts = walk->needs & ALL_PARTS;
    if ((walk->needs & NEED_COUNT) && known_instruction_count(listing) == NOT_COUNTED) parts |= PART_CODE;
    ignored.kind = ERROR_NONE;
    if (walk->job && covers(walk, listing))
      ready->job_results[i - ready->first] =
          walk->job->run(walk->job_context, loader + 1, loader, walk->dump->index, listing, &ready->arena, &ignored);
    bool is_ready = parts && covers(walk, listing) &&
                    loader_read(loader, walk->dump->index, listing, &ready->arena, body, &ignored) &&
                    body_prepare(body, parts, &loader->memo);
    if (!is_ready) body->listing = NULL;
  }
}

static void free_prefetched(void *slot) {
  arena_free(&((Prefetched *)slot)->arena);
}

static void free_loader(void *loader) {
  loader_close_files(loader);
}

static bool start_prefetching(ListingWalk *walk, const Engine *engine) {
  size_t scratch_size = sizeof(Loader) + (walk->job ? walk->job->scratch_size : 0);
  walk->stage = (Stage){sizeof(Prefetched), scratch_size, prefetch, free_prefetched, free_loader};
  walk->task_starts.count = 0;
  size_t bytes = TASK_BYTES;
  for (uint32_t i = walk->next; i < walk->end; i++) {
    if (bytes >= TASK_BYTES && !vector_push(&walk->task_starts, i)) return false;
    bytes = (bytes >= TASK_BYTES ? 0 : bytes) +
            MAX_OF(walk->dump->index->listings.items[i].length, TASK_BYTES / TASK_LISTINGS);
  }
  if (!vector_push(&walk->task_starts, walk->end)) return false;
  walk->pipeline = pipeline_start(&walk->stage, walk, walk->task_starts.count - 1, engine->threads);
  return walk->pipeline != NULL;
}

static void stop_prefetching(ListingWalk *walk) {
  pipeline_stop(walk->pipeline);
  walk->pipeline = NULL;
  walk->ready = NULL;
}

static bool enter_dump(ListingWalk *walk, Cursor *cursor) {
  Index *index = walk->dump->index;
  const Value *keys = cursor->keys;
  walk->next = 0;
  walk->end = (uint32_t)index->listings.count;
  walk->is_by_name = !keys[KEY_ID].type && keys[KEY_NAME].type;
  if (keys[KEY_ID].type) {
    const Listing *listing = dump_listing(walk->dump, keys[KEY_ID].integer);
    walk->next = listing ? index_position(index, listing) : 0;
    walk->end = listing ? walk->next + 1 : 0;
  } else if (walk->is_by_name) {
    if (!index_prepare_names(index)) return false;
    walk->next = index_next_named(index, keys[KEY_NAME].text, NO_LISTING);
  } else if (keys[KEY_FILE].type) {
    const IndexedFile *file = index_find_file(index, keys[KEY_FILE].text);
    walk->next = file ? file->first : 0;
    walk->end = file ? file->first + file->count : 0;
  }
  bool has_work = walk->job || (walk->needs & (ALL_PARTS | NEED_COUNT));
  bool is_worth_threads = !walk->is_by_name && walk->end - walk->next > 1 && has_work;
  return !is_worth_threads || start_prefetching(walk, &cursor->connection->catalog.engine);
}

bool listing_walk_start(ListingWalk *walk, Cursor *cursor, unsigned needs) {
  walk->needs = needs | cursor->needs;
  if (walk->needs & PART_SITES) walk->helper_rules = connection_helper_rules(cursor->connection, &cursor->error);
  return !cursor->error.kind && dump_walk_start(&walk->dumps, cursor);
}

static bool find_prefetched(ListingWalk *walk, Cursor *cursor, uint32_t position, Body **body) {
  while (!walk->ready || position >= walk->ready->end) {
    Progress progress = {"parsing", NULL, position, walk->end};
    if (!may_continue_after(&cursor->connection->catalog.engine.interrupt, &progress, &cursor->error)) return false;
    walk->ready = pipeline_next(walk->pipeline);
  }
  *body = (Body *)&walk->ready->bodies[position - walk->ready->first];
  if (!(*body)->listing || walk->ready->arena.failed) *body = NULL;
  if (walk->job) walk->job_result = walk->ready->job_results[position - walk->ready->first];
  return true;
}

bool listing_walk_next(ListingWalk *walk, Cursor *cursor) {
  for (;;) {
    if (walk->next >= walk->end) {
      cursor_set_listing(cursor, NULL, NULL, NULL);
      stop_prefetching(walk);
      walk->dump = dump_walk_next(&walk->dumps);
      if (!walk->dump) return false;
      if (!enter_dump(walk, cursor)) return fail_memory(&cursor->error);
      continue;
    }
    uint32_t position = walk->next;
    const Index *index = walk->dump->index;
    walk->next = walk->is_by_name ? index_next_named(index, cursor->keys[KEY_NAME].text, position) : position + 1;
    if (!covers(walk, &index->listings.items[position])) continue;
    Body *body = NULL;
    walk->job_result = NULL;
    if (walk->pipeline && !find_prefetched(walk, cursor, position, &body)) return false;
    cursor_set_listing(cursor, walk->dump, &index->listings.items[position], body);
    return true;
  }
}

void listing_walk_stop(ListingWalk *walk, Cursor *cursor) {
  stop_prefetching(walk);
  vector_free(&walk->task_starts);
  dump_walk_stop(&walk->dumps, cursor);
}

RowRange narrow_range(RowRange range, Value from, Value to) {
  if (from.type && from.integer > (int64_t)range.first + 1)
    range.first = (size_t)MIN_OF(from.integer - 1, (int64_t)range.end);
  if (to.type && to.integer < (int64_t)range.end) range.end = (size_t)MAX_OF(to.integer, 0);
  return range;
}

bool body_rows_start(Cursor *cursor) {
  const BodyRows *rows = cursor->table->kind;
  return listing_walk_start(&((BodyRowWalk *)cursor->state)->listings, cursor, rows->parts);
}

bool body_rows_next(Cursor *cursor) {
  BodyRowWalk *walk = cursor->state;
  const BodyRows *rows = cursor->table->kind;
  for (;;) {
    for (size_t i = walk->left.first; i < walk->left.end; i++) {
      if ((cursor->item = rows->row(cursor, i)) == NULL) continue;
      cursor->index = i;
      cursor->rowid = body_rowid(cursor);
      walk->left.first = i + 1;
      return true;
    }
    if (!listing_walk_next(&walk->listings, cursor)) return false;
    const Body *body = cursor_body(cursor, rows->parts | (cursor->keys[KEY_CATEGORY].type ? PART_MEANING : 0));
    if (!body) return false;
    walk->left = rows->range(cursor, body);
  }
}

void body_rows_stop(Cursor *cursor) {
  listing_walk_stop(&((BodyRowWalk *)cursor->state)->listings, cursor);
}
