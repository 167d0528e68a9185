#include "analysis/profiles/code_map.h"

static bool load(CodeMaps *maps, const Listing *listing, Body *body) {
  arena_reset(&maps->body);
  return may_continue(&maps->catalog->engine.interrupt, maps->error) &&
         loader_read(&maps->catalog->loader, maps->index, listing, &maps->body, body, maps->error);
}

// Only the instructions up to the first whose address is unknown, or does not rise, can be found.
static bool read_addresses(CodeMaps *maps, Code *code, Body *body) {
  if (!format_read(body, PART_CODE, &maps->catalog->loader.memo)) return fail_memory(maps->error);
  code->addresses = arena_array(&maps->arena, uint64_t, body->instructions.count + 1);
  if (!code->addresses) return fail_memory(maps->error);
  for (; code->count < body->instructions.count; code->count++) {
    int64_t address = body->instructions.items[code->count].address;
    if (address == UNKNOWN || (code->count && (uint64_t)address <= code->addresses[code->count - 1])) break;
    code->addresses[code->count] = (uint64_t)address;
  }
  return true;
}

// NULL without memory.
static CodeMap *map_for(CodeMaps *maps, const Listing *listing, const Placement *placement) {
  CodeMap *last = maps->maps.count ? vector_last(&maps->maps) : NULL;
  if (last && last->file == listing->file && text_equal(last->binary, placement->binary)) return last;
  if (!arena_reserve(&maps->arena, &maps->maps, maps->maps.count + 1) || !maps->maps.items) return NULL;
  CodeMap *map = &maps->maps.items[maps->maps.count++];
  *map = (CodeMap){listing->file, placement->binary, .is_jitted = placement->is_jitted};
  return map;
}

static bool add_code(CodeMaps *maps, const Listing *listing) {
  Body body;
  Placement placement;
  if (!load(maps, listing, &body)) return false;
  listing->traits->format->find_placement(&body, &placement);
  Code code = {listing, (uint64_t)placement.start, (uint64_t)placement.end, placement.uptime, NULL, 0};
  if (placement.start == UNKNOWN || placement.end == UNKNOWN) {
    if (!read_addresses(maps, &code, &body)) return false;
    if (!code.count) return true;
    code.start = code.addresses[0];
    code.end = code.addresses[code.count - 1] + 1;
  }
  CodeMap *map = map_for(maps, listing, &placement);
  if (map) arena_push(&maps->arena, &map->codes, code);
  return !maps->arena.failed || fail_memory(maps->error);
}

static int compare_starts(const void *left, const void *right) {
  const CodeStart *a = left;
  const CodeStart *b = right;
  return a->start != b->start ? (a->start < b->start ? -1 : 1) : (a->code > b->code) - (a->code < b->code);
}

static bool sort_starts(CodeMaps *maps, CodeMap *map) {
  CodeStart *starts = map->starts = arena_array(&maps->arena, CodeStart, map->codes.count);
  if (!starts) return fail_memory(maps->error);
  for (uint32_t i = 0; i < map->codes.count; i++)
    starts[i] = (CodeStart){map->codes.items[i].start, map->codes.items[i].end, i};
  qsort(starts, map->codes.count, sizeof *starts, compare_starts);
  for (size_t i = 1; i < map->codes.count; i++) starts[i].reach = MAX_OF(starts[i].reach, starts[i - 1].reach);
  return true;
}

bool code_maps_find(CodeMaps *maps) {
  for (size_t i = 0; i < maps->index->listings.count; i++) {
    const Listing *listing = &maps->index->listings.items[i];
    if (listing->traits->format->find_placement && !add_code(maps, listing)) return false;
  }
  for (size_t i = 0; i < maps->maps.count; i++) {
    if (!sort_starts(maps, &maps->maps.items[i])) return false;
  }
  return true;
}

void code_maps_free(CodeMaps *maps) {
  arena_free(&maps->arena);
  arena_free(&maps->body);
}

static size_t first_start_past(const CodeMap *map, uint64_t address) {
  size_t low = 0;
  for (size_t high = map->codes.count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if (map->starts[middle].start <= address) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

Code *code_map_next_at(const CodeMap *map, uint64_t address, size_t *cursor) {
  if (*cursor == SIZE_MAX) *cursor = first_start_past(map, address);
  while (*cursor && map->starts[*cursor - 1].reach > address) {
    Code *code = &map->codes.items[map->starts[--*cursor].code];
    if (code->end > address) return code;
  }
  return NULL;
}

int32_t code_instruction_at(CodeMaps *maps, Code *code, uint64_t address) {
  Body body;
  if (maps->error->kind) return UNKNOWN;
  if (!code->addresses && !(load(maps, code->listing, &body) && read_addresses(maps, code, &body))) return UNKNOWN;
  size_t at = first_at_least(code->addresses, 0, code->count, address);
  return at < code->count && code->addresses[at] == address ? (int32_t)at : UNKNOWN;
}
