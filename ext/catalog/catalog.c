#include "catalog/catalog.h"

#include "base/pipeline.h"
#include "source/decompress.h"
#include "source/side_files.h"
#include "source/unpack.h"

void catalog_init(Catalog *catalog, Interrupt interrupt) {
  bool takes_shortcuts = !text_equal(text_of(getenv("JITSQL_SHORTCUTS")), LITERAL("0"));
  Engine engine = {pipeline_default_threads(), simd_choose(), takes_shortcuts, interrupt};
  *catalog = (Catalog){.engine = engine, .next_id = 1, .next_serial = 1};
  store_init(&catalog->store);
}

void catalog_free(Catalog *catalog) {
  body_cache_clear(&catalog->cache);
  loader_close_files(&catalog->loader);
  for (size_t i = 0; i < catalog->ranges.count; i++) dump_release(catalog->ranges.items[i].dump);
  members_release(catalog->last_unpacked);
  pipes_free(&catalog->pipes);
  store_free(&catalog->store);
  vector_free(&catalog->ranges);
  arena_free(&catalog->arena);
}

void catalog_enter(Catalog *catalog) {
  if (!catalog->users++) catalog->epoch++;
}

void catalog_leave(Catalog *catalog) {
  if (--catalog->users) return;
  loader_close_files(&catalog->loader);
  // Its disk space is given back as soon as no dump uses it.
  if (catalog->last_unpacked && catalog->last_unpacked->references == 1) {
    members_release(catalog->last_unpacked);
    catalog->last_unpacked = NULL;
  }
}

static IdRange *find_range(const Catalog *catalog, Text label, bool is_named) {
  for (size_t i = catalog->ranges.count; i-- > 0;) {
    const Dump *dump = catalog->ranges.items[i].dump;
    if (dump && (dump->spec.name.data != NULL) == is_named && text_equal(dump_label(dump), label)) {
      return &catalog->ranges.items[i];
    }
  }
  return NULL;
}

Dump *catalog_find_named(const Catalog *catalog, Text name) {
  const IdRange *range = find_range(catalog, name, true);
  return range ? range->dump : NULL;
}

static void retire(Catalog *catalog, IdRange *range) {
  range->dump->is_retired = true;
  dump_release(range->dump);
  range->dump = NULL;
  body_cache_clear(&catalog->cache);
}

static bool check_recognised(const Index *index, const char *path, Error *error) {
  if (index->listings.count || index->records.count) return true;
  if (!index->tree.files.count) return fail_no_dump(error, "nothing to read in '%s': it holds no files", path);
  if (!index->problems.count) {
    return fail_no_dump(error, "nothing to read in '%s': %s empty", path,
                        index->tree.is_single_file ? "it is" : "its files are");
  }
  const Problem *first = index->problems.items;
  return fail_no_dump(error, "nothing to read in '%s': %.*s: %s%s", path,
                      TEXT_ARGS(index->tree.files.items[first->file].name), first->message.data,
                      index->problems.count > 1 ? " (and so on)" : "");
}

// Their problems stay if there is nothing else, to say why.
static void excuse_side_files(Index *index) {
  if (!index->problems.count) return;
  bool has_dasm = has_dasm_files(&index->tree);
  size_t kept = 0;
  for (size_t i = 0; i < index->problems.count; i++) {
    Problem problem = index->problems.items[i];
    bool is_excused = strcmp(problem.kind, PROBLEM_UNRECOGNISED) == 0 &&
                      is_side_file(index->tree.files.items[problem.file].name, has_dasm);
    if (!is_excused) index->problems.items[kept++] = problem;
  }
  if (kept || index->listings.count || index->records.count) index->problems.count = kept;
}

static Index *build_index(Catalog *catalog, Tree *tree, Error *error) {
  const Engine *engine = &catalog->engine;
  if (!tree_unpack(tree, &catalog->last_unpacked, &engine->interrupt, error) ||
      !tree_decompress(tree, engine->threads, &engine->interrupt, error)) {
    return NULL;
  }
  Index *index = index_build(tree, catalog->next_serial++, engine, error);
  if (index) excuse_side_files(index);
  return index;
}

static Index *find_index(const Catalog *catalog, const Tree *tree) {
  for (size_t i = catalog->ranges.count; i-- > 0;) {
    const Dump *dump = catalog->ranges.items[i].dump;
    if (dump && dump->index->tree.fingerprint == tree->fingerprint) return dump->index;
  }
  return NULL;
}

// Returns a reference to the index of the files as they are now.
static Index *index_path(Catalog *catalog, Text path, Error *error) {
  if (!path.length || text_find_char(path, '\0')) {
    fail(error, "the path is empty, or holds a NUL");
    return NULL;
  }
  Tree tree = {0};
  const char *string = arena_copy(&tree.arena, path).data;
  Index *index = NULL;
  if (!string) fail_memory(error);
  if (string && tree_walk(&tree, string, &catalog->store, &catalog->pipes, &catalog->engine.interrupt, error)) {
    index = find_index(catalog, &tree);
    if (index) index->references++;
    if (!index) index = build_index(catalog, &tree, error);
  }
  if (index && !check_recognised(index, string, error)) {
    index_release(index);
    index = NULL;
  }
  tree_free(&tree);
  return index;
}

static Dump *open_path(Catalog *catalog, const DumpSpec *spec, Error *error) {
  Index *index = index_path(catalog, spec->path, error);
  Dump *dump = index ? dump_create(spec, index, error) : NULL;
  index_release(index);
  return dump;
}

static bool exists(Text path) {
  FileStatus status;
  return os_status(path.data, &status) == 0;
}

Dump *catalog_prepare(Catalog *catalog, const DumpSpec *spec, const Dump *companion, Error *error) {
  const Dump *source = catalog_find_named(catalog, spec->path);
  if (!source && companion && text_equal(companion->spec.path, spec->path))
    return dump_create(spec, companion->index, error);
  bool is_own_name = text_equal(spec->path, spec->name);
  // jit_compare('base', 'diff') must reach directories of those names the second time too.
  if (!source || (is_own_name && exists(source->spec.name))) return open_path(catalog, spec, error);
  Arena arena = {0};
  DumpSpec derived = {spec->name, source->spec.path, spec->filter.length ? spec->filter : source->spec.filter,
                      spec->side ? spec->side : source->spec.side};
  if (spec->filter.length && source->spec.filter.length && !is_own_name) {
    derived.filter =
        arena_format(&arena, "%s;%.*s", source->spec.filter.data, (int)spec->filter.length, spec->filter.data);
  }
  Dump *dump = NULL;
  if (arena.failed) fail_memory(error);
  if (!arena.failed)
    dump = is_own_name ? open_path(catalog, &derived, error) : dump_create(&derived, source->index, error);
  arena_free(&arena);
  return dump;
}

Dump *catalog_install(Catalog *catalog, Dump *dump, Error *error) {
  bool has_room = vector_reserve(&catalog->ranges, catalog->ranges.count + 1);
  IdRange *old = find_range(catalog, dump_label(dump), dump->spec.name.data != NULL);
  if (old && old->dump->index == dump->index && old->dump->spec.side == dump->spec.side &&
      text_equal(old->dump->spec.path, dump->spec.path) && text_equal(old->dump->spec.filter, dump->spec.filter)) {
    dump_release(dump);
    return old->dump;
  }
  Text path = arena_copy(&catalog->arena, dump->spec.path);
  if (!has_room || !path.data) {
    dump_release(dump);
    fail_memory(error);
    return NULL;
  }
  if (old) retire(catalog, old);
  dump->first_id = catalog->next_id;
  catalog->next_id += (int64_t)MAX_OF(dump->index->listings.count, 1);
  catalog->ranges.items[catalog->ranges.count++] = (IdRange){dump->first_id, dump, path};
  return dump;
}

Dump *catalog_resolve(Catalog *catalog, Text name_or_path, Error *error) {
  Dump *dump = catalog_find_named(catalog, name_or_path);
  if (dump) return dump;
  const IdRange *known = find_range(catalog, name_or_path, false);
  if (known && known->dump->checked_epoch == catalog->epoch) return known->dump;
  dump = open_path(catalog, &(DumpSpec){.path = name_or_path}, error);
  if (dump) dump = catalog_install(catalog, dump, error);
  if (dump) dump->checked_epoch = catalog->epoch;
  return dump;
}

// Once its last dump is closed, a pipe's path stands for what comes through it next.
static void forget_unused_pipe(Catalog *catalog, const Piped *piped) {
  for (size_t i = 0; i < catalog->ranges.count; i++) {
    const Dump *dump = catalog->ranges.items[i].dump;
    if (dump && dump->index->tree.piped == piped) return;
  }
  pipes_forget(&catalog->pipes, piped);
}

Dump *catalog_close(Catalog *catalog, Text name_or_path, Error *error) {
  IdRange *range = find_range(catalog, name_or_path, true);
  if (!range) range = find_range(catalog, name_or_path, false);
  if (!range) {
    fail(error, "no dump is open as '%.*s'", TEXT_ARGS(name_or_path));
    return NULL;
  }
  Dump *closed = dump_retain(range->dump);
  retire(catalog, range);
  if (closed->index->tree.piped) forget_unused_pipe(catalog, closed->index->tree.piped);
  return closed;
}

bool catalog_find_id(const Catalog *catalog, int64_t id, Dump **dump, Error *error) {
  *dump = NULL;
  if (id < 1 || id >= catalog->next_id) return true;
  size_t low = 0;
  for (size_t high = catalog->ranges.count; high - low > 1;) {
    size_t middle = low + (high - low) / 2;
    *(catalog->ranges.items[middle].first_id <= id ? &low : &high) = middle;
  }
  const IdRange *range = &catalog->ranges.items[low];
  *dump = range->dump;
  return *dump || fail(error, "the method id %lld is stale: '%s' has since changed or been closed", (long long)id,
                       range->path.data);
}
