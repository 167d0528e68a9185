#include "tables/driver/dump_walk.h"

static Value get_format(Cursor *cursor, const Column *column) {
  const Format *format = cursor->dump->index->files[cursor->index].format;
  return format ? string_value(format->name) : NULL_VALUE;
}

static Value get_bytes(Cursor *cursor, const Column *column) {
  const SourceFile *source = cursor->item;
  return source->trouble ? NULL_VALUE : signed_value((int64_t)source->size);
}

static Value get_listings(Cursor *cursor, const Column *column) {
  const Index *index = cursor->dump->index;
  const IndexedFile *file = &index->files[cursor->index];
  int64_t kept = 0;
  for (uint32_t i = file->first; i < file->first + file->count; i++)
    kept += dump_keeps(cursor->dump, &index->listings.items[i]);
  return file->is_unreadable ? NULL_VALUE : signed_value(kept);
}

// clang-format off
static const Column columns[] = {
  DUMP_COLUMN,
  {"file", FIELD(SourceFile, name), .key = KEY_FILE, .doc = "The file, relative to the dump."},
  {"format", TYPE_TEXT, get_format, .doc = "What its content was recognised as; NULL if nothing."},
  {"bytes", TYPE_INTEGER, get_bytes, .doc = "Its size."},
  {"listings", TYPE_INTEGER, get_listings, .doc = "Its rows in `methods`; NULL if it could not be read."},
};
// clang-format on

static size_t count(const Cursor *cursor) {
  if (!dump_has_file_rows(cursor->dump)) return 0;
  return cursor->keys[KEY_FILE].type ? 1 : cursor->dump->index->tree.files.count;
}

static const void *row(Cursor *cursor) {
  const Tree *tree = &cursor->dump->index->tree;
  const SourceFile *file =
      cursor->keys[KEY_FILE].type ? tree_find(tree, cursor->keys[KEY_FILE].text) : &tree->files.items[cursor->index];
  if (file) cursor->index = (size_t)(file - tree->files.items);
  return file;
}

const Table files_table = {"files", "A row for each file seen, recognised or not.", COLUMNS(columns),
                           DUMP_ROWS((&(const DumpRows){count, row})), .primary_key = "dump, file"};
