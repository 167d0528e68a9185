#include "catalog/mnemonic_counts.h"

#include "base/hash.h"
#include "base/hash_map.h"
#include "base/pipeline.h"
#include "base/utf8.h"
#include "catalog/loader.h"

enum { TASK_BYTES = 1 << 20, FIRST_ROOM = 64 };

typedef struct {
  MnemonicCount count;
  const Listing *latest; // that it was seen in
} Entry;

// A zeroed one is empty.
typedef struct {
  Arena arena;
  VECTOR(Entry) entries;
  HashMap places; // in `entries`, plus one; it has room for their capacity
} Tally;

typedef struct {
  const Dump *dump;
  VECTOR(uint32_t) task_starts; // positions in the index, and its end
} Plan;

typedef struct {
  Tally tally;
  Error error;
} Slot;

typedef struct {
  Loader loader;
  Arena arena; // for one listing
} Counter;

static uint32_t *place_of(const Tally *tally, Text mnemonic) {
  return hash_map_slot(&tally->places, hash_text(mnemonic));
}

static bool grow(Tally *tally) {
  if (!arena_reserve(&tally->arena, &tally->entries, MAX_OF(tally->entries.count + 1, FIRST_ROOM)) ||
      !hash_map_init(&tally->places, &tally->arena, tally->entries.capacity)) {
    return false;
  }
  for (uint32_t i = 0; i < tally->entries.count; i++) *place_of(tally, tally->entries.items[i].count.mnemonic) = i + 1;
  return true;
}

// NULL without memory, after which the tally is of no use.
static inline Entry *entry_of(Tally *tally, Text mnemonic) {
  if (tally->entries.count == tally->entries.capacity && !grow(tally)) return NULL;
  uint32_t *place = place_of(tally, mnemonic);
  if (*place) return &tally->entries.items[*place - 1];
  Entry entry = {.count.mnemonic = arena_copy(&tally->arena, mnemonic)};
  if (tally->arena.failed) return NULL;
  tally->entries.items[tally->entries.count++] = entry;
  *place = (uint32_t)tally->entries.count;
  return vector_last(&tally->entries);
}

// SQL sees repaired text, in which two mnemonics may have become one.
static Text as_shown(Text mnemonic, Arena *arena) {
  if (utf8_is_valid(mnemonic)) return mnemonic;
  Buffer repaired = {0};
  utf8_repair(mnemonic, &repaired);
  mnemonic = arena_copy(arena, buffer_text(&repaired));
  arena->failed |= repaired.failed;
  buffer_free(&repaired);
  return mnemonic;
}

static bool list_mnemonics(Counter *counter, const Index *index, const Listing *listing, Mnemonics *mnemonics,
                           Error *error) {
  Arena *arena = &counter->arena;
  const Format *format = listing->traits->format;
  if (listing->is_sound && format->list_mnemonics) {
    Text code;
    if (!loader_read_code(&counter->loader, index, listing, arena, &code, error)) return false;
    format->list_mnemonics(code, arena, mnemonics);
  } else {
    Body body;
    if (!loader_read(&counter->loader, index, listing, arena, &body, error)) return false;
    if (!format_read(&body, PART_CODE, &counter->loader.memo)) return fail_memory(error);
    for (size_t i = 0; i < body.instructions.count; i++)
      arena_push(arena, mnemonics, as_shown(body.instructions.items[i].mnemonic, arena));
  }
  return !arena->failed || fail_memory(error);
}

static bool count_listing(Counter *counter, const Index *index, const Listing *listing, Slot *slot) {
  Mnemonics mnemonics = {0};
  arena_reset(&counter->arena);
  if (!list_mnemonics(counter, index, listing, &mnemonics, &slot->error)) return false;
  for (size_t i = 0; i < mnemonics.count; i++) {
    Entry *entry = entry_of(&slot->tally, mnemonics.items[i]);
    if (!entry) return fail_memory(&slot->error);
    entry->count.instructions++;
    entry->count.methods += entry->latest != listing;
    entry->latest = listing;
  }
  return true;
}

static void run_task(void *context, size_t task, void *content, void *counter) {
  const Plan *plan = context;
  const Index *index = plan->dump->index;
  Slot *slot = content;
  arena_reset(&slot->tally.arena);
  slot->tally = (Tally){.arena = slot->tally.arena};
  for (uint32_t i = plan->task_starts.items[task]; i < plan->task_starts.items[task + 1]; i++) {
    const Listing *listing = &index->listings.items[i];
    if (dump_keeps(plan->dump, listing) && !count_listing(counter, index, listing, slot)) return;
  }
}

static void free_slot(void *slot) {
  arena_free(&((Slot *)slot)->tally.arena);
}

static void free_counter(void *scratch) {
  Counter *counter = scratch;
  loader_close_files(&counter->loader);
  arena_free(&counter->arena);
}

static bool plan_tasks(Plan *plan) {
  const Index *index = plan->dump->index;
  size_t bytes = TASK_BYTES;
  for (uint32_t i = 0; i < index->listings.count; i++) {
    if (bytes >= TASK_BYTES && !vector_push(&plan->task_starts, i)) return false;
    bytes = (bytes >= TASK_BYTES ? 0 : bytes) + index->listings.items[i].length;
  }
  return vector_push(&plan->task_starts, (uint32_t)index->listings.count);
}

static bool add_slot(Tally *total, const Slot *slot, Error *error) {
  if (slot->error.kind) return fail_as(error, &slot->error);
  for (size_t i = 0; i < slot->tally.entries.count; i++) {
    const MnemonicCount *part = &slot->tally.entries.items[i].count;
    Entry *entry = entry_of(total, part->mnemonic);
    if (!entry) return fail_memory(error);
    entry->count.instructions += part->instructions;
    entry->count.methods += part->methods;
  }
  return true;
}

static bool count_dump(const Dump *dump, const Engine *engine, Tally *total, Error *error) {
  static const Stage stage = {sizeof(Slot), sizeof(Counter), run_task, free_slot, free_counter};
  Plan plan = {.dump = dump};
  Pipeline *pipeline =
      plan_tasks(&plan) ? pipeline_start(&stage, &plan, plan.task_starts.count - 1, engine->threads) : NULL;
  bool ok = pipeline || fail_memory(error);
  Progress progress = {"counting", NULL, 0, plan.task_starts.count - 1};
  for (const Slot *slot; ok && (slot = pipeline_next(pipeline)) != NULL;) {
    progress.done++;
    ok = add_slot(total, slot, error) && may_continue_after(&engine->interrupt, &progress, error);
  }
  pipeline_stop(pipeline);
  vector_free(&plan.task_starts);
  return ok;
}

static int compare_counts(const void *left, const void *right) {
  const MnemonicCount *a = left;
  const MnemonicCount *b = right;
  if (a->instructions != b->instructions) return a->instructions > b->instructions ? -1 : 1;
  return strcmp(a->mnemonic.data, b->mnemonic.data);
}

static bool keep_counts(Dump *dump, Tally *total) {
  size_t count = total->entries.count;
  MnemonicCount *rows = arena_array(&total->arena, MnemonicCount, count + 1);
  if (!rows) return false;
  for (size_t i = 0; i < count; i++) rows[i] = total->entries.items[i].count;
  qsort(rows, count, sizeof *rows, compare_counts);
  arena_adopt(&dump->arena, &total->arena);
  dump->mnemonic_counts = rows;
  dump->mnemonics = count;
  return true;
}

bool dump_count_mnemonics(Dump *dump, const Engine *engine, Error *error) {
  if (dump->mnemonic_counts) return true;
  Tally total = {0};
  bool ok = count_dump(dump, engine, &total, error) && (keep_counts(dump, &total) || fail_memory(error));
  arena_free(&total.arena);
  return ok;
}
