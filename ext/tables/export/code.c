// Fills the stores, dump by dump. Threads parse and hash the listings ahead of the connection, which writes them in
// order. A listing that reads exactly as one of an earlier dump is its *twin*, and is not even parsed.
#include "base/hash.h"
#include "catalog/callee_class.h"
#include "tables/driver/helper_rules.h"
#include "tables/export/store_writer.h"

enum { TASK_BYTES = 96 << 10, TASK_LISTINGS = 64, TASKS_BETWEEN_FLUSHES = 256 };

typedef struct {
  uint64_t key;
  int64_t id;
} Original;

typedef struct {
  Export *export;
  CodeStores stores;
  const HelperRules *helper_rules;
  VECTOR(int64_t) ids; // of the listings to store
  Dump *dump;
  VECTOR(size_t) task_starts; // in `ids`, for that dump
  // Threads read these two, so they change only between dumps.
  GrowingMap original_numbers;
  VECTOR(int64_t) original_ids;
  VECTOR(Original) fresh; // of that dump
  StoreWriter writer;
} CodeWalk;

typedef struct {
  KeyedListing keyed;
  uint64_t twin_key;
  uint32_t original; // its number, or 0
} Prepared;

typedef struct {
  Arena arena;
  Error error;
  Prepared listings[TASK_LISTINGS];
} Task;

typedef struct {
  Loader loader;
  RowReader reader;
} Scratch;

// Of all that its rows depend on; 0 if they depend on the rest of its file too.
static uint64_t twin_key(const Index *index, const Body *body) {
  const Listing *listing = body->listing;
  const Traits *traits = listing->traits;
  if (!index->takes_shortcuts || listing->extras || !listing->line) return 0;
  uint64_t facts[] = {(uintptr_t)traits->format,
                      traits->arch,
                      traits->dialect,
                      (uint32_t)traits->optimized,
                      index_spelling(index),
                      listing->extent,
                      (uint32_t)listing->size,
                      listing->code_start,
                      listing->code_end,
                      listing->may_hide_others,
                      hash_text(listing_name(listing))};
  uint64_t key = hash_mix(index->simd->hash(body->text), hash_text((Text){(const char *)facts, sizeof facts}));
  for (Tag tag = TAG_TIER; tag < TAG_COUNT; tag++) key = hash_mix(key, hash_text(traits->tags[tag]));
  return key;
}

static bool prepare_listing(const CodeWalk *walk, int64_t id, Scratch *scratch, Task *task, Prepared *prepared) {
  Body *body = &prepared->keyed.body;
  *prepared = (Prepared){0};
  if (!loader_read(&scratch->loader, walk->dump->index, dump_listing(walk->dump, id), &task->arena, body, &task->error))
    return false;
  prepared->twin_key = twin_key(walk->dump->index, body);
  prepared->original = prepared->twin_key ? growing_map_find(&walk->original_numbers, prepared->twin_key) : 0;
  if (prepared->original) return true;
  row_reader_enter(&scratch->reader, walk->export->source, walk->dump, body);
  return find_store_keys(&walk->stores, &scratch->reader, &scratch->loader.memo, &prepared->keyed) ||
         fail_memory(&task->error);
}

static void prepare_task(void *context, size_t number, void *slot, void *scratch) {
  const CodeWalk *walk = context;
  Task *task = slot;
  ((Scratch *)scratch)->loader.memo.helpers.rules = walk->helper_rules;
  if (number % TASKS_BETWEEN_FLUSHES == TASKS_BETWEEN_FLUSHES - 1) os_start_flush(walk->export->file);
  arena_reset(&task->arena);
  size_t first = walk->task_starts.items[number];
  for (size_t i = first; i < walk->task_starts.items[number + 1]; i++) {
    if (!prepare_listing(walk, walk->ids.items[i], scratch, task, &task->listings[i - first])) return;
  }
}

static void free_task(void *task) {
  arena_free(&((Task *)task)->arena);
}

static void free_scratch(void *scratch) {
  loader_close_files(&((Scratch *)scratch)->loader);
  row_reader_free(&((Scratch *)scratch)->reader);
}

static bool store_prepared(CodeWalk *walk, Prepared *prepared) {
  const Listing *listing = prepared->keyed.body.listing;
  if (prepared->original)
    return store_twin(&walk->writer, walk->dump, listing, walk->original_ids.items[prepared->original - 1]);
  if (prepared->twin_key && !vector_push(&walk->fresh, (Original){prepared->twin_key, dump_id_of(walk->dump, listing)}))
    return fail_memory(walk->export->error);
  return store_listing(&walk->writer, walk->dump, &prepared->keyed);
}

static bool store_tasks(CodeWalk *walk) {
  static const Stage stage = {sizeof(Task), sizeof(Scratch), prepare_task, free_task, free_scratch};
  Export *export = walk->export;
  const Engine *engine = &export->source->catalog.engine;
  Pipeline *pipeline = pipeline_start(&stage, walk, walk->task_starts.count - 1, engine->threads);
  bool ok = pipeline || fail_memory(export->error);
  for (size_t number = 0; ok && number + 1 < walk->task_starts.count; number++) {
    Task *task = pipeline_next(pipeline);
    size_t count = walk->task_starts.items[number + 1] - walk->task_starts.items[number];
    ok = !task->error.kind || fail_as(export->error, &task->error);
    for (size_t i = 0; ok && i < count; i++) ok = store_prepared(walk, &task->listings[i]);
    export->progress.done += count;
    ok = ok && may_continue_after(&engine->interrupt, &export->progress, export->error);
  }
  pipeline_stop(pipeline);
  return ok && store_writer_flush(&walk->writer);
}

// Takes the ids of the dump from `next` on.
static bool plan_tasks(CodeWalk *walk, size_t *next) {
  walk->task_starts.count = 0;
  size_t bytes = TASK_BYTES;
  for (; *next < walk->ids.count; ++*next) {
    const Listing *listing = dump_listing(walk->dump, walk->ids.items[*next]);
    if (!listing) break;
    if (bytes >= TASK_BYTES && !vector_push(&walk->task_starts, *next)) return false;
    bytes = (bytes >= TASK_BYTES ? 0 : bytes) + MAX_OF(listing->length, TASK_BYTES / TASK_LISTINGS);
  }
  return vector_push(&walk->task_starts, *next);
}

static bool add_originals(CodeWalk *walk) {
  for (size_t i = 0; i < walk->fresh.count; i++) {
    uint32_t number = growing_map_add(&walk->original_numbers, walk->fresh.items[i].key);
    if (!number || (number > walk->original_ids.count && !vector_push(&walk->original_ids, walk->fresh.items[i].id)))
      return false;
  }
  walk->fresh.count = 0;
  return true;
}

static bool store_dumps(CodeWalk *walk) {
  Export *export = walk->export;
  for (size_t next = 0; next < walk->ids.count;) {
    if (!catalog_find_id(&export->source->catalog, walk->ids.items[next], &walk->dump, export->error)) return false;
    if (!add_originals(walk) || !prepare_callee_classes(walk->dump->index) || !plan_tasks(walk, &next))
      return fail_memory(export->error);
    if (!store_tasks(walk)) return false;
  }
  return true;
}

// At the detail `changed`, a pair that is the same is left out, unless a profile speaks of it.
static bool choose_listings(CodeWalk *walk) {
  Export *export = walk->export;
  const char *skipped = export->detail == DETAIL_CHANGED && export->has_diff
                            ? "SELECT base_id FROM diff WHERE status = 'same'"
                              " UNION SELECT diff_id FROM diff WHERE status = 'same'"
                              " EXCEPT SELECT method_id FROM profiled_blocks EXCEPT SELECT method_id FROM samples"
                            : "";
  sqlite3_stmt *ids =
      export_prepare(export, "SELECT method_id FROM methods WHERE method_id NOT IN (%s) ORDER BY 1", skipped);
  bool ok = ids != NULL;
  while (ok && sqlite3_step(ids) == SQLITE_ROW)
    ok = vector_push(&walk->ids, sqlite3_column_int64(ids, 0)) || fail_memory(export->error);
  export->lacks_code = (int64_t)walk->ids.count < export->listings;
  return (sqlite3_finalize(ids) == SQLITE_OK || export_failed(export)) && ok;
}

bool export_code(Export *export) {
  CodeWalk *walk = arena_zeros(export->arena, CodeWalk, 1);
  if (!walk) return fail_memory(export->error);
  walk->export = export;
  walk->helper_rules = connection_helper_rules(export->source, export->error);
  stores_plan(&walk->stores);
  bool ok = walk->helper_rules && choose_listings(walk) && export_create_stores(export, &walk->stores) &&
            store_writer_start(&walk->writer, export, &walk->stores);
  export->progress = (Progress){"exporting the code", .total = walk->ids.count};
  ok = ok && store_dumps(walk) && export_create_store_views(export, &walk->stores, &walk->writer.traits);
  export->progress = (Progress){0};
  store_writer_free(&walk->writer);
  growing_map_free(&walk->original_numbers);
  vector_free(&walk->original_ids);
  vector_free(&walk->fresh);
  vector_free(&walk->task_starts);
  vector_free(&walk->ids);
  return ok;
}
