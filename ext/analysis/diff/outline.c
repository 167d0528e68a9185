#include "analysis/diff/outline.h"

#include "base/hash.h"

static void add_item(Outline *outline, Normal normal, Item item, const Target *target) {
  item.handle = normal.handle;
  item.annotation = normal.annotation;
  item.target_block = target->block;
  item.target_item = target->data;
  outline->keys[outline->count] = normal.key;
  outline->items[outline->count++] = item;
}

static void add_items(Outline *outline, Normaliser *normaliser, KnownNormals *known, uint32_t *data_items) {
  const Body *body = outline->body;
  size_t data = 0;
  size_t unread = 0;
  size_t block = 0;
  for (size_t i = 0; i <= body->instructions.count; i++) {
    uint32_t line = i < body->instructions.count ? body->instructions.items[i].line : UINT32_MAX;
    for (;;) {
      uint32_t data_line = data < body->data.count ? body->data.items[data].line : UINT32_MAX;
      uint32_t unread_line = unread < body->unread.count ? body->unread.items[unread].line : UINT32_MAX;
      const Block *next = block < body->blocks.count ? &body->blocks.items[block] : NULL;
      if (next && next->first == i &&
          (next->line == UNKNOWN || (uint32_t)next->line < MIN_OF(data_line, unread_line))) {
        outline->block_starts[block++] = (uint32_t)outline->count;
      } else if (unread_line < MIN_OF(data_line, line)) {
        Item item = {.line = unread_line, .instruction = UNKNOWN, .data = UNKNOWN};
        add_item(outline, (Normal){.key = hash_text(body->unread.items[unread++].text)}, item, &NO_TARGET);
      } else if (data_line < line) {
        data_items[data] = (uint32_t)outline->count;
        Item item = {.line = data_line, .instruction = UNKNOWN, .data = (int32_t)data};
        add_item(outline, normalise_data(normaliser, data), item, &body->data.items[data].target);
        data++;
      } else {
        break;
      }
    }
    Normal normal;
    if (line != UINT32_MAX && normalise_remembering(normaliser, known, i, &normal)) {
      Item item = {.line = line, .instruction = (int32_t)i, .data = UNKNOWN};
      // The label that `align` names is no place that it goes to.
      add_item(outline, normal, item,
               body->meanings[i].category == CATEGORY_PADDING ? &NO_TARGET : &body->meanings[i].target);
    }
  }
}

bool outline_build(Outline *outline, Workbench *bench, int side, Rung rung) {
  const Body *body = &bench->bodies[side];
  Spelling spelling = bench->couple.spelling[side];
  Arena *arena = &bench->arena;
  size_t most = body->instructions.count + body->data.count + body->unread.count;
  size_t blocks = body->blocks.count;
  *outline = (Outline){body,
                       spelling,
                       arena_array(arena, uint64_t, most),
                       NULL,
                       arena_array(arena, Item, most),
                       0,
                       arena_zeros(arena, uint32_t, blocks),
                       arena_zeros(arena, bool, blocks)};
  uint32_t *data_items = arena_array(arena, uint32_t, body->data.count);
  int32_t *last_at_place = arena_array(arena, int32_t, blocks);
  if (arena->failed) return false;
  outline->loose_keys = outline->keys;
  Buffer scratch = {0};
  add_items(outline, &(Normaliser){.body = body, .rung = rung, .spelling = spelling, .scratch = &scratch},
            &bench->normals, data_items);
  arena->failed |= scratch.failed;
  buffer_free(&scratch);
  for (size_t i = blocks; i-- > 0;) {
    last_at_place[i] = i + 1 < blocks && !body->blocks.items[i].count ? last_at_place[i + 1] : (int32_t)i;
  }
  for (size_t i = 0; i < outline->count; i++) {
    Item *item = &outline->items[i];
    if (item->target_item != UNKNOWN) item->target_item = (int32_t)data_items[item->target_item];
    if (item->target_block == UNKNOWN) continue;
    item->target_block = last_at_place[item->target_block];
    outline->is_target[item->target_block] = true;
  }
  return !arena->failed;
}

bool outline_loosen(Outline *outline, Workbench *bench) {
  uint64_t *keys = arena_array(&bench->arena, uint64_t, outline->count);
  if (!keys) return false;
  Buffer scratch = {0};
  Normaliser normaliser = {
      .body = outline->body, .rung = RUNG_REGISTERS, .spelling = outline->spelling, .scratch = &scratch};
  for (size_t i = 0; i < outline->count; i++) {
    int32_t instruction = outline->items[i].instruction;
    Normal normal = {.key = outline->keys[i]};
    if (instruction != UNKNOWN) normalise_remembering(&normaliser, &bench->normals, (size_t)instruction, &normal);
    keys[i] = normal.key;
  }
  outline->loose_keys = keys;
  bench->arena.failed |= scratch.failed;
  buffer_free(&scratch);
  return !bench->arena.failed;
}

static int64_t target_place(const Outline *outline, const Item *item) {
  return item->target_block == UNKNOWN ? item->target_item : (int64_t)outline->block_starts[item->target_block];
}

static bool same_labels(const Outline *a, const Outline *b) {
  if (a->body->blocks.count != b->body->blocks.count) return false;
  for (size_t i = 0; i < a->body->blocks.count; i++) {
    if (a->block_starts[i] != b->block_starts[i]) return false;
    if (!text_equal(a->body->blocks.items[i].label, b->body->blocks.items[i].label)) return false;
  }
  return true;
}

bool same_keys(const Outline *a, const Outline *b) {
  return a->count == b->count && memcmp(a->keys, b->keys, a->count * sizeof *a->keys) == 0;
}

bool outlines_equal(const Outline *a, const Outline *b, Rung rung) {
  if (!same_keys(a, b)) return false;
  for (size_t i = 0; i < a->count; i++) {
    if (target_place(a, &a->items[i]) != target_place(b, &b->items[i]) || !same_handle(&a->items[i], &b->items[i]))
      return false;
  }
  return rung >= RUNG_ADDRESSES || same_labels(a, b);
}

bool same_unread_lines(const Body *a, const Body *b) {
  if (a->unread.count != b->unread.count) return false;
  for (size_t i = 0; i < a->unread.count; i++) {
    if (!text_equal(a->unread.items[i].text, b->unread.items[i].text)) return false;
  }
  return true;
}

// Where instructions have moved, a branch's target is known by its number, or by what it starts with.
typedef enum { BY_NUMBER, BY_CONTENT } TargetIdentity;

static uint64_t identify_target(const Outline *outline, const Item *item, TargetIdentity identity) {
  enum { MOST_READ = 16 };
  if (item->target_block == UNKNOWN) return item->target_item == UNKNOWN ? 0 : outline->keys[item->target_item];
  if (identity == BY_NUMBER) return (uint64_t)item->target_block + 1;
  size_t start = outline->block_starts[item->target_block];
  size_t length = MIN_OF(outline->body->blocks.items[item->target_block].count, MOST_READ);
  uint64_t content = 1;
  for (size_t i = start; i < MIN_OF(start + length, outline->count); i++) content += outline->keys[i];
  return content;
}

static uint64_t hash_unordered(const Outline *outline, TargetIdentity identity) {
  uint64_t sum = 0;
  for (size_t i = 0; i < outline->count; i++) {
    const Item *item = &outline->items[i];
    uint64_t key = hash_mix(outline->keys[i], (uint64_t)item->data); // data must keep its order
    if (item->handle == item->annotation) key += item->annotation;   // only its comment tells it from another
    sum += hash_mix(key, identify_target(outline, item, identity));
  }
  return sum;
}

bool outlines_are_reordered(const Outline *a, const Outline *b) {
  if (a->count != b->count || same_keys(a, b)) return false;
  return hash_unordered(a, BY_NUMBER) == hash_unordered(b, BY_NUMBER) ||
         hash_unordered(a, BY_CONTENT) == hash_unordered(b, BY_CONTENT);
}
