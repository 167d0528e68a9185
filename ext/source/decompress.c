// A file's content must be one stretch of the store, but its size is known only at its end. So a thread gathers the
// content in memory, and takes its turn at the store when it has all of it, or too much to hold.
#include "source/decompress.h"

#include <stdatomic.h>

#include "base/buffer.h"
#include "base/pipeline.h"
#include "source/archive_reader.h"
#include "source/libarchive.h"

enum { MOST_GATHERED = 16 << 20 };

typedef struct {
  Tree *tree;
  VECTOR(size_t) chosen; // positions in the tree
  uint64_t packed_bytes;
  _Atomic uint64_t expanded_bytes;
  pthread_mutex_t turn;
  pthread_t caller;
  const Interrupt *interrupt;
  _Atomic size_t files_done;
  _Atomic bool is_stopping;
} Job;

typedef struct {
  bool is_replaced;
  uint64_t offset, size;
  Error trouble; // of this file
  Error error;   // of the whole dump
} Outcome;

// Only the connection's own thread may ask the connection.
static bool is_stopping(void *context, const Progress *of_file) {
  Job *job = context;
  Progress progress = {"unpacking", job->tree->root.data, atomic_load(&job->files_done), job->chosen.count};
  if (pthread_equal(pthread_self(), job->caller) && job->interrupt->requested(job->interrupt->context, &progress))
    job->is_stopping = true;
  return job->is_stopping;
}

static void store_gathered(Job *job, Buffer *gathered, Outcome *outcome) {
  uint64_t offset = 0;
  if (gathered->failed) fail_memory(&outcome->error);
  spool_append(&job->tree->decompressed, buffer_text(gathered), &offset, &outcome->error);
  if (!outcome->size) outcome->offset = offset;
  outcome->size += gathered->length;
  buffer_clear(gathered);
}

static void copy_content(Job *job, ArchiveReader *reader, ArchiveEntry *entry, Buffer *gathered, Outcome *outcome) {
  bool has_turn = false;
  for (Text part; !outcome->error.kind && archive_reader_read(reader, entry, &part);) {
    uint64_t expanded = atomic_fetch_add(&job->expanded_bytes, part.length) + part.length;
    check_expansion(job->tree->root.data, expanded, job->packed_bytes, &outcome->error);
    buffer_append(gathered, part);
    if (!has_turn && gathered->length < MOST_GATHERED) continue;
    if (!has_turn) pthread_mutex_lock(&job->turn);
    has_turn = true;
    store_gathered(job, gathered, outcome);
  }
  if (!has_turn) pthread_mutex_lock(&job->turn);
  store_gathered(job, gathered, outcome);
  pthread_mutex_unlock(&job->turn);
  if (entry->trouble) fail(&outcome->trouble, "%s", entry->trouble);
}

static void decompress(void *context, size_t task, void *slot, void *gathered) {
  Job *job = context;
  Outcome *outcome = slot;
  *outcome = (Outcome){.is_replaced = true};
  SourceFile source = job->tree->files.items[job->chosen.items[task]];
  Packing packing = PACKING_NONE;
  int code = source.trouble ? 0 : source_find_packing(job->tree, &source, &packing);
  if (source.trouble || code) {
    fail(&outcome->trouble, "%s", source.trouble ? source.trouble : os_reason(code).text);
    return;
  }
  outcome->is_replaced = packing == PACKING_GZIP || packing == PACKING_COMPRESSED || !source.size;
  if (!source.size) fail(&outcome->trouble, "it is empty, which no compressed file is");
  if (!outcome->is_replaced || !source.size) return;
  Interrupt interrupt = {is_stopping, job};
  ArchiveReader *reader = archive_reader_open(job->tree, &source, packing, &interrupt, &outcome->trouble);
  for (ArchiveEntry entry; reader && outcome->is_replaced && archive_reader_next(reader, &entry);) {
    outcome->is_replaced = !entry.name.data;
    if (outcome->is_replaced) copy_content(job, reader, &entry, gathered, outcome);
  }
  archive_reader_close(reader);
  if (outcome->trouble.kind > ERROR_INPUT) fail_as(&outcome->error, &outcome->trouble);
}

static void free_gathered(void *gathered) {
  buffer_free(gathered);
}

// A problem names its file, so the message need not.
static Text cause_of(const Error *trouble, const char *path) {
  Text rest = text_of(trouble->message);
  bool has_path =
      text_take(&rest, LITERAL("cannot read '")) && text_take(&rest, text_of(path)) && text_take(&rest, LITERAL("': "));
  return has_path ? rest : text_of(trouble->message);
}

static bool take_outcome(Job *job, const Outcome *outcome, Error *error) {
  if (outcome->error.kind) return fail_as(error, &outcome->error);
  SourceFile *file = &job->tree->files.items[job->chosen.items[atomic_fetch_add(&job->files_done, 1)]];
  if (!outcome->is_replaced) return true;
  *file = (SourceFile){name_without_packing(file->name), file->path, NULL, outcome->size, outcome->offset, true};
  if (!outcome->trouble.kind) return true;
  file->size = 0;
  file->trouble = arena_copy(&job->tree->arena, cause_of(&outcome->trouble, file->path)).data;
  return file->trouble || fail_memory(error);
}

// With a.dasm beside a.dasm.gz, or a.dasm.gz beside a.dasm.xz, reading both would count each listing twice.
static bool has_twin_before(const Tree *tree, size_t position, Text name) {
  while (position-- > 0 && text_starts(tree->files.items[position].name, name)) {
    Text other = tree->files.items[position].name;
    if (text_equal(other, name) || text_equal(name_without_packing(other), name)) return true;
  }
  return false;
}

static bool choose_files(Job *job) {
  Tree *tree = job->tree;
  for (size_t i = 0; i < tree->files.count; i++) {
    SourceFile *file = &tree->files.items[i];
    Text name = name_without_packing(file->name);
    if (name.length == file->name.length) continue;
    if (has_twin_before(tree, i, name)) {
      file->trouble = "its content has the name of another file here, which is read instead";
      file->size = 0;
      continue;
    }
    job->packed_bytes += file->size;
    if (!vector_push(&job->chosen, i)) return false;
  }
  // Packing twice does not raise the limit.
  if (tree->packing) job->packed_bytes = tree->packed.size;
  return true;
}

static bool run_job(Job *job, size_t threads, Error *error) {
  static const Stage stage = {sizeof(Outcome), sizeof(Buffer), decompress, NULL, free_gathered};
  // Held here, the libraries are not loaded anew for each file. If they are missing, each file says so.
  Libarchive held;
  libarchive_load(&held, "", &(Error){ERROR_NONE});
  tree_settle(job->tree);
  spool_start(&job->tree->decompressed, job->tree->store);
  pthread_mutex_init(&job->turn, NULL);
  Pipeline *pipeline = pipeline_start(&stage, job, job->chosen.count, threads);
  bool ok = pipeline || fail_memory(error);
  for (const Outcome *outcome; ok && (outcome = pipeline_next(pipeline)) != NULL;) {
    ok = take_outcome(job, outcome, error) && (!is_stopping(job, NULL) || fail_kind(error, ERROR_INTERRUPTED));
  }
  job->is_stopping = true;
  pipeline_stop(pipeline);
  pthread_mutex_destroy(&job->turn);
  libarchive_unload(&held);
  tree_sort(job->tree);
  return ok;
}

bool tree_decompress(Tree *tree, size_t threads, const Interrupt *interrupt, Error *error) {
  Job job = {.tree = tree, .caller = pthread_self(), .interrupt = interrupt};
  bool ok = choose_files(&job) ? !job.chosen.count || run_job(&job, threads, error) : fail_memory(error);
  vector_free(&job.chosen);
  return ok;
}
