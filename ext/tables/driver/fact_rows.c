#include "tables/driver/fact_rows.h"

#include <assert.h>

#include "base/hash.h"

static const char *row_at(const Cursor *cursor, size_t index) {
  FactKind kind = ((const FactRows *)cursor->table->kind)->kind;
  return (const char *)((const FactRowWalk *)cursor->state)->facts->rows[kind] + index * fact_layouts[kind].row_size;
}

static int32_t hunk_at(const Cursor *cursor, size_t index) {
  int32_t hunk;
  memcpy(&hunk, row_at(cursor, index) + ((const FactRows *)cursor->table->kind)->hunk_field, sizeof hunk);
  return hunk;
}

static void narrow_to_hunk(const Cursor *cursor, FactRowWalk *walk, int64_t hunk) {
  size_t count = walk->end;
  while (walk->next < walk->end) {
    size_t middle = walk->next + (walk->end - walk->next) / 2;
    if (hunk_at(cursor, middle) < hunk) {
      walk->next = middle + 1;
    } else {
      walk->end = middle;
    }
  }
  while (walk->end < count && hunk_at(cursor, walk->end) == hunk) walk->end++;
}

bool fact_rows_start(Cursor *cursor) {
  assert(cursor->needs & fact_layouts[((const FactRows *)cursor->table->kind)->kind].tier);
  return pair_walk_start(cursor, STATUS_CHANGED);
}

bool fact_rows_next(Cursor *cursor) {
  FactRowWalk *walk = cursor->state;
  const FactRows *rows = cursor->table->kind;
  while (walk->next == walk->end) {
    if (!pair_walk_next(cursor) || (walk->facts = pair_walk_facts(cursor)) == NULL) return false;
    walk->pair_rowid = cursor->rowid;
    walk->next = 0;
    walk->end = walk->facts->counts[rows->kind];
    if (cursor->keys[KEY_SEQ].type) narrow_to_hunk(cursor, walk, cursor->keys[KEY_SEQ].integer);
  }
  cursor->item = row_at(cursor, walk->next++);
  cursor->rowid = (int64_t)(hash_mix(0, (uint64_t)walk->pair_rowid) + walk->next);
  return true;
}

Value get_kept_name(Cursor *cursor, const Column *column) {
  return text_value(name_text(*(const Name *const *)(const void *)((const char *)cursor->item + column->field)));
}
