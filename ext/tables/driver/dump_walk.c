#include "tables/driver/dump_walk.h"

#include "tables/driver/statement.h"

Dump *resolve_argument(Cursor *cursor, size_t number) {
  Text path = cursor_argument(cursor, number);
  if (path.data) return catalog_resolve(&cursor->connection->catalog, path, &cursor->error);
  fail(&cursor->error, "%s: the argument '%s' is NULL", cursor->table->name, cursor->table->arguments[number].name);
  return NULL;
}

bool check_foreign_id(Cursor *cursor, const Dump *dump, int64_t id) {
  Dump *owner;
  if (!catalog_find_id(&cursor->connection->catalog, id, &owner, &cursor->error)) return false;
  bool is_respelt =
      owner && owner != dump && owner->index == dump->index && !(owner->spec.name.data && dump->spec.name.data);
  if (!is_respelt || !cursor_has_argument(cursor, 0)) return true;
  return fail(&cursor->error,
              "%s('%s') is asked for an id of '%s', which has the same files under other ids: write it the same way "
              "in every table",
              cursor->table->name, dump_label(dump).data, dump_label(owner).data);
}

static bool list_named_dumps(DumpWalk *walk, Cursor *cursor) {
  const Catalog *catalog = &cursor->connection->catalog;
  bool is_any_open = false;
  for (size_t i = 0; i < catalog->ranges.count; i++) {
    Dump *dump = catalog->ranges.items[i].dump;
    if (!dump || !dump->spec.name.data) continue;
    is_any_open = true;
    if (!key_allows(cursor, KEY_DUMP, dump->spec.name)) continue;
    if (!vector_push(&walk->several, dump)) return fail_memory(&cursor->error);
    dump_retain(dump);
  }
  // A query that picks a dump by its name misses no other.
  bool is_picked = cursor->keys[KEY_DUMP].type && walk->several.count;
  if (is_any_open) return is_picked || statement_note_scan(cursor, SCANNED_NAMED_DUMPS);
  return fail(&cursor->error,
              "no dump is open: give a path, as in %s('dir'), or first SELECT * FROM "
              "jit_open(name, path) or jit_compare(base, diff)",
              cursor->table->name);
}

bool dump_walk_start(DumpWalk *walk, Cursor *cursor) {
  Value id = cursor->keys[KEY_ID];
  Dump *dump = NULL;
  if (cursor_has_argument(cursor, 0)) {
    dump = resolve_argument(cursor, 0);
    if (!dump || (id.type && !dump_listing(dump, id.integer) && !check_foreign_id(cursor, dump, id.integer)))
      return false;
  } else if (!id.type || !cursor->connection->catalog.ranges.count) {
    return list_named_dumps(walk, cursor);
  } else if (!catalog_find_id(&cursor->connection->catalog, id.integer, &dump, &cursor->error)) {
    return false;
  }
  walk->single = dump ? dump_retain(dump) : NULL;
  return !dump || statement_note_dump(cursor, dump);
}

Dump *dump_walk_next(DumpWalk *walk) {
  if (walk->single) return walk->next++ ? NULL : walk->single;
  return walk->next < walk->several.count ? walk->several.items[walk->next++] : NULL;
}

void dump_walk_stop(DumpWalk *walk, Cursor *cursor) {
  dump_release(walk->single);
  for (size_t i = 0; i < walk->several.count; i++) dump_release(walk->several.items[i]);
  vector_free(&walk->several);
}

bool dump_rows_start(Cursor *cursor) {
  return dump_walk_start(&((DumpRowWalk *)cursor->state)->dumps, cursor);
}

bool dump_rows_next(Cursor *cursor) {
  DumpRowWalk *walk = cursor->state;
  const DumpRows *rows = cursor->table->kind;
  for (cursor->item = NULL; !cursor->item;) {
    if (cursor->dump && walk->next < rows->count(cursor)) {
      cursor->index = walk->next++;
      cursor->item = rows->row(cursor);
      continue;
    }
    walk->next = 0;
    cursor->dump = dump_walk_next(&walk->dumps);
    if (!cursor->dump) return false;
  }
  cursor->rowid = (int64_t)((uint64_t)cursor->dump->first_id << 32 | cursor->index);
  return true;
}

void dump_rows_stop(Cursor *cursor) {
  dump_walk_stop(&((DumpRowWalk *)cursor->state)->dumps, cursor);
}

static const Record *record_of(const Cursor *cursor) {
  return &cursor->dump->index->records.items[cursor->index];
}

size_t count_records(const Cursor *cursor) {
  return dump_has_file_rows(cursor->dump) ? cursor->dump->index->records.count : 0;
}

const void *record_row(Cursor *cursor) {
  const RecordRows *rows = cursor->table->kind;
  return record_of(cursor)->kind == rows->kind ? record_of(cursor)->row : NULL;
}

Value get_record_file(Cursor *cursor, const Column *column) {
  return text_value(cursor->dump->index->tree.files.items[record_of(cursor)->file].name);
}
