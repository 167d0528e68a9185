#include "catalog/loader.h"

static int open_file(Loader *loader, const Index *index, uint32_t number, OpenSource *source) {
  for (size_t i = 0; i < OPEN_FILES; i++) {
    *source = loader->open[i].source;
    if (source->file.is_open && loader->open[i].index_serial == index->serial && loader->open[i].number == number)
      return 0;
  }
  size_t at = loader->next_to_close++ % OPEN_FILES;
  source_close(&loader->open[at].source);
  int code = source_open(&index->tree, &index->tree.files.items[number], source);
  loader->open[at].index_serial = index->serial;
  loader->open[at].number = number;
  loader->open[at].source = *source;
  return code;
}

bool loader_read(Loader *loader, const Index *index, const Listing *listing, Arena *arena, Body *body, Error *error) {
  const char *path = index_source(index, listing)->path;
  char *text = arena_array(arena, char, (size_t)listing->length + TEXT_PADDING);
  if (!text) return fail_memory(error);
  OpenSource source = {.file = index->spool.file};
  size_t length = 0;
  int code = listing->in_spool ? 0 : open_file(loader, index, listing->file, &source);
  if (!code) code = source_read(source, listing->offset, text, listing->length, &length);
  if (code) return fail(error, "cannot read '%s' again: %s", path, os_reason(code).text);
  memset(text + length, '\n', TEXT_PADDING);
  body_init(body, listing, arena, (Text){text, length});
  const Simd *simd = index->simd;
  bool is_unchanged = length == listing->length && simd->hash(body_head(body)) == listing->head_hash &&
                      simd->hash(body_code(body)) == listing->code_hash;
  return is_unchanged || fail(error, "'%s' has changed since it was opened; open it again", path);
}

void loader_close_files(Loader *loader) {
  for (size_t i = 0; i < OPEN_FILES; i++) source_close(&loader->open[i].source);
}
