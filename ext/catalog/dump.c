#include "catalog/dump.h"

static bool check_filter(Dump *dump, Error *error) {
  if (dump->arena.failed) return fail_memory(error);
  if (!filter_parse(&dump->filter, dump->spec.filter, error)) return false;
  for (size_t i = 0; dump->filter.columns && i < dump->index->listings.count; i++) {
    if (filter_keeps(&dump->filter, dump->index, &dump->index->listings.items[i])) return true;
  }
  return !dump->filter.columns || filter_fail_unmatched(&dump->filter, dump->index, dump->spec.path, error);
}

Dump *dump_create(const DumpSpec *spec, Index *index, Error *error) {
  Dump *dump = malloc(sizeof *dump);
  if (!dump) {
    fail_memory(error);
    return NULL;
  }
  *dump = (Dump){.references = 1, .index = index};
  index->references++;
  dump->spec = (DumpSpec){arena_copy(&dump->arena, spec->name), arena_copy(&dump->arena, spec->path),
                          arena_copy(&dump->arena, spec->filter), spec->side};
  if (check_filter(dump, error)) return dump;
  dump_release(dump);
  return NULL;
}

void dump_release(Dump *dump) {
  if (!dump || --dump->references) return;
  index_release(dump->index);
  arena_free(&dump->arena);
  free(dump);
}

bool dump_keeps_problem(const Dump *dump, const Problem *problem) {
  if (problem->listing == UNKNOWN) return dump_has_file_rows(dump);
  return dump_keeps(dump, &dump->index->listings.items[problem->listing]);
}

const Listing *dump_listing(const Dump *dump, int64_t id) {
  if (id < dump->first_id || (uint64_t)(id - dump->first_id) >= dump->index->listings.count) return NULL;
  const Listing *listing = &dump->index->listings.items[id - dump->first_id];
  return dump_keeps(dump, listing) ? listing : NULL;
}
