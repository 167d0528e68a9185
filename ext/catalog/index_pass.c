// Cuts a tree into tasks of similar size, and joins what the threads find, in file order.
#include "base/pipeline.h"
#include "catalog/name_set.h"
#include "catalog/piece.h"
#include "catalog/repeated_runs.h"

// Opening a file costs about as much as reading FILE_COST bytes of it.
enum { PIECE_SIZE = 4 << 20, FILE_COST = 16 << 10, BYTES_PER_NAME = 2500, MOST_EXPECTED_NAMES = 90000 };
enum { LONG_NAME = 256 };

typedef struct {
  Piece piece;
  uint32_t files; // more than one if they are small, and then each is read whole
} Task;

typedef struct {
  Piece piece;
  PieceResult result;
  size_t listings, problems, records; // where its part of the batch ends
} Outcome;

typedef struct {
  Batch batch;
  VECTOR(Outcome) outcomes;
} Slot;

typedef struct {
  Index *index;
  const Engine *engine;
  Error *error;
  VECTOR(Task) tasks;
  NameSet names;
  _Atomic uint32_t covered_file; // plus one: its first piece took in the whole of it, so the others need not be read
  // The file being joined.
  uint64_t lines;
  size_t first_problem;
  bool is_covered;
  size_t tasks_joined;
} Pass;

static bool plan_tasks(Pass *pass) {
  const Tree *tree = &pass->index->tree;
  uint64_t load = PIECE_SIZE;
  uint64_t bytes = 0;
  for (uint32_t file = 0; file < tree->files.count; file++) {
    uint64_t size = tree->files.items[file].size;
    bytes += size;
    load += size + FILE_COST;
    if (pass->tasks.count && load <= PIECE_SIZE) {
      vector_last(&pass->tasks)->files++;
      continue;
    }
    load = size + FILE_COST;
    uint64_t start = 0;
    do {
      if (!vector_push(&pass->tasks, (Task){{file, start, start + PIECE_SIZE}, 1})) return false;
      start += PIECE_SIZE;
    } while (start < size);
  }
  // Memory that is never touched costs nothing, and growing by steps costs a page fault for each 4 KiB.
  size_t names = (size_t)MIN_OF(bytes / BYTES_PER_NAME, MOST_EXPECTED_NAMES);
  arena_expect(&pass->index->arena, names * LONG_NAME);
  return name_set_reserve(&pass->names, names) && vector_reserve(&pass->index->listings, names * 2);
}

static void begin_slot(const Pass *pass, Slot *slot) {
  batch_clear(&slot->batch);
  slot->batch.simd = pass->engine->simd;
  slot->batch.takes_shortcuts = pass->engine->takes_shortcuts;
  slot->batch.spool = &pass->index->spool;
  slot->outcomes.count = 0;
}

static void add_outcome(Slot *slot, Piece piece, PieceResult result) {
  Batch *batch = &slot->batch;
  Outcome outcome = {piece, result, batch->listings.count, batch->problems.count, batch->records.count};
  if (!vector_push(&slot->outcomes, outcome)) fail_memory(&batch->error);
}

static void run_task(void *context, size_t number, void *content, void *reader) {
  Pass *pass = context;
  Slot *slot = content;
  begin_slot(pass, slot);
  Task task = pass->tasks.items[number];
  if (atomic_load_explicit(&pass->covered_file, memory_order_relaxed) == task.piece.file + 1) return;
  for (; task.files && batch_ok(&slot->batch); task.files--, task.piece.file++) {
    PieceResult result = piece_read(reader, &pass->index->tree, task.piece, &slot->batch);
    if (result.covers_file && !task.piece.start && pass->engine->takes_shortcuts)
      atomic_store_explicit(&pass->covered_file, task.piece.file + 1, memory_order_relaxed);
    add_outcome(slot, task.piece, result);
  }
  batch_ok(&slot->batch);
}

static void free_slot(void *content) {
  Slot *slot = content;
  batch_free(&slot->batch);
  vector_free(&slot->outcomes);
}

static void free_reader(void *reader) {
  piece_reader_free(reader);
}

static bool take_listings(Pass *pass, const Batch *batch, size_t from, size_t to) {
  Index *index = pass->index;
  if (index->listings.count + (to - from) >= NO_LISTING)
    return fail(pass->error, "a dump may hold 4 billion listings at most");
  if (!vector_reserve(&index->listings, index->listings.count + (to - from))) return fail_memory(pass->error);
  enum { AHEAD = 8 };
  const Listing *found = batch->listings.items;
  for (size_t i = from; i < to; i++) {
    if (i + AHEAD + AHEAD < to) __builtin_prefetch(found[i + AHEAD + AHEAD].name);
    if (i + AHEAD < to && found[i + AHEAD].name) name_set_prefetch(&pass->names, found[i + AHEAD].name);
    Listing *listing =
        memcpy(&index->listings.items[index->listings.count++], &batch->listings.items[i], sizeof *listing);
    uint64_t line = listing->line + pass->lines;
    listing->line = listing->line && line <= UINT32_MAX ? (uint32_t)line : 0;
    if (!listing->name) continue;
    listing->name = name_set_intern(&pass->names, listing->name, &index->arena);
    if (!listing->name) return fail_memory(pass->error);
  }
  return true;
}

// Takes the part of the batch between two outcomes.
static bool take_outcome(Pass *pass, const Batch *batch, const Outcome *before, const Outcome *outcome) {
  Index *index = pass->index;
  int64_t shift = (int64_t)index->listings.count - (int64_t)before->listings;
  if (!take_listings(pass, batch, before->listings, outcome->listings)) return false;
  for (size_t i = before->problems; i < outcome->problems; i++) {
    Problem problem = batch->problems.items[i];
    if (problem.line != UNKNOWN) problem.line += (int64_t)pass->lines;
    if (problem.listing != UNKNOWN) problem.listing += shift;
    if (!vector_push(&index->problems, problem)) return fail_memory(pass->error);
  }
  for (size_t i = before->records; i < outcome->records; i++) {
    if (!vector_push(&index->records, batch->records.items[i])) return fail_memory(pass->error);
  }
  IndexedFile *file = &index->files[outcome->piece.file];
  file->count = (uint32_t)index->listings.count - file->first;
  file->format = outcome->result.format || !file->count ? outcome->result.format : file->format;
  file->is_unreadable = outcome->result.is_unreadable;
  pass->lines += outcome->result.lines;
  pass->is_covered = outcome->result.covers_file;
  return true;
}

static bool read_again_whole(Pass *pass, Piece piece) {
  Index *index = pass->index;
  index->listings.count = index->files[piece.file].first;
  index->problems.count = pass->first_problem;
  pass->lines = 0;
  PieceReader reader = {0};
  Slot slot = {0};
  begin_slot(pass, &slot);
  add_outcome(&slot, piece, piece_read_whole_file(&reader, &index->tree, piece.file, &slot.batch));
  bool ok = batch_ok(&slot.batch) ? take_outcome(pass, &slot.batch, &(Outcome){0}, slot.outcomes.items)
                                  : fail_as(pass->error, &slot.batch.error);
  arena_adopt(&index->arena, &slot.batch.kept);
  free_slot(&slot);
  piece_reader_free(&reader);
  return ok;
}

static bool join_outcome(Pass *pass, const Batch *batch, const Outcome *before, const Outcome *outcome) {
  Index *index = pass->index;
  IndexedFile *file = &index->files[outcome->piece.file];
  if (outcome->piece.start == 0) {
    file->first = (uint32_t)index->listings.count;
    pass->first_problem = index->problems.count;
    pass->lines = 0;
    pass->is_covered = false;
  }
  if (pass->is_covered) return true;
  if (!take_outcome(pass, batch, before, outcome)) return false;
  bool is_last = outcome->piece.end >= index->tree.files.items[outcome->piece.file].size;
  bool found_nothing = is_last && !file->count && !pass->is_covered && index->problems.count == pass->first_problem;
  return outcome->result.needs_loading || found_nothing ? read_again_whole(pass, outcome->piece) : true;
}

static bool join_slot(Pass *pass, Slot *slot) {
  if (slot->batch.error.kind) return fail_as(pass->error, &slot->batch.error);
  arena_adopt(&pass->index->arena, &slot->batch.kept);
  const Outcome start = {0};
  for (size_t i = 0; i < slot->outcomes.count; i++) {
    const Outcome *outcome = &slot->outcomes.items[i];
    if (!join_outcome(pass, &slot->batch, i ? outcome - 1 : &start, outcome)) return false;
  }
  Progress progress = {"reading", pass->index->tree.root.data, ++pass->tasks_joined, pass->tasks.count};
  return may_continue_after(&pass->engine->interrupt, &progress, pass->error);
}

static bool run_pass(Pass *pass) {
  static const Stage stage = {sizeof(Slot), sizeof(PieceReader), run_task, free_slot, free_reader};
  Index *index = pass->index;
  index->files = arena_zeros(&index->arena, IndexedFile, index->tree.files.count);
  index->work = arena_zeros(&index->arena, Work, 1);
  index->regions = arena_zeros(&index->arena, DumpRegions, 1);
  if (index->regions) pthread_mutex_init(&index->regions->lock, NULL);
  bool ok = index->files && index->work && index->regions && plan_tasks(pass);
  Pipeline *pipeline = ok ? pipeline_start(&stage, pass, pass->tasks.count, pass->engine->threads) : NULL;
  if (!pipeline) return fail_memory(pass->error);
  for (Slot *slot; ok && (slot = pipeline_next(pipeline)) != NULL;) ok = join_slot(pass, slot);
  pipeline_stop(pipeline);
  return ok;
}

static void find_spelling(Index *index) {
  enum { MOST_READ = 20000 };
  for (size_t i = 0; i < MIN_OF(index->listings.count, MOST_READ) && !index->spelling; i++) {
    index->recent_target_line |= index->listings.items[i].traits->recent_target_line;
    index->spelling = name_spelling(listing_name(&index->listings.items[i]));
  }
}

Index *index_build(Tree *tree, uint64_t serial, const Engine *engine, Error *error) {
  Index *index = malloc(sizeof *index);
  if (!index) {
    fail_memory(error);
    return NULL;
  }
  *index = (Index){.references = 1, .serial = serial, .simd = engine->simd, .tree = *tree};
  *tree = (Tree){0};
  spool_start(&index->spool, index->tree.store);
  index->takes_shortcuts = engine->takes_shortcuts;
  tree_settle(&index->tree);
  Pass pass = {.index = index, .engine = engine, .error = error};
  bool ok = run_pass(&pass);
  vector_free(&pass.tasks);
  name_set_free(&pass.names);
  if (!ok || !(mark_repeated_runs(index) || fail_memory(error))) {
    index_release(index);
    return NULL;
  }
  find_spelling(index);
  return index;
}
