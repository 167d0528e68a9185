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

// Reads the listing from `start` on, which is 0 or where its code starts.
static bool read_text(Loader *loader, const Index *index, const Listing *listing, uint32_t start, Arena *arena,
                      Text *text, Error *error) {
  const char *path = index_source(index, listing)->path;
  size_t wanted = listing->length - start;
  char *bytes = arena_array(arena, char, wanted + TEXT_PADDING);
  if (!bytes) return fail_memory(error);
  OpenSource source = {.file = index->spool.file};
  *text = (Text){bytes, 0};
  int code = listing->in_spool ? 0 : open_file(loader, index, listing->file, &source);
  if (!code) code = source_read(source, listing->offset + start, bytes, wanted, &text->length);
  if (code) return fail(error, "cannot read '%s' again: %s", path, os_reason(code).text);
  memset(bytes + text->length, '\n', TEXT_PADDING);
  bool is_unchanged = text->length == wanted &&
                      (start || index->simd->hash((Text){bytes, listing->code_start}) == listing->head_hash) &&
                      index->simd->hash(text_between(bytes + (listing->code_start - start),
                                                     bytes + (listing->code_end - start))) == listing->code_hash;
  return is_unchanged || fail(error, "'%s' has changed since it was opened; open it again", path);
}

bool loader_read(Loader *loader, const Index *index, const Listing *listing, Arena *arena, Body *body, Error *error) {
  Text text = NO_TEXT;
  if (!read_text(loader, index, listing, 0, arena, &text, error)) return false;
  body_init(body, listing, arena, text);
  body->takes_shortcuts = index->takes_shortcuts;
  body->work = index->work;
  return true;
}

bool loader_read_code(Loader *loader, const Index *index, const Listing *listing, Arena *arena, Text *code,
                      Error *error) {
  return read_text(loader, index, listing, listing->code_start, arena, code, error);
}

void loader_close_files(Loader *loader) {
  for (size_t i = 0; i < OPEN_FILES; i++) source_close(&loader->open[i].source);
}
