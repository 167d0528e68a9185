#include "catalog/callee_class.h"

#include "base/hash.h"

#define SEVERAL_CLASSES UINT32_MAX

static uint64_t member_key(uint32_t file, Text member) {
  return hash_mix(hash_text(member), file);
}

static bool is_java(const Listing *listing) {
  return listing->name && listing->traits->format->runtime == RUNTIME_JVM;
}

bool prepare_callee_classes(Index *index) {
  if (index->java_members.keys) return true;
  size_t count = 0;
  for (size_t i = 0; i < index->listings.count; i++) count += is_java(&index->listings.items[i]);
  HashMap map;
  if (!hash_map_init(&map, &index->members_arena, count)) {
    arena_reset(&index->members_arena);
    return false;
  }
  index->java_members = map;
  for (uint32_t i = 0; i < index->listings.count; i++) {
    const Listing *listing = &index->listings.items[i];
    if (!is_java(listing)) continue;
    uint32_t *known = hash_map_slot(&map, member_key(listing->file, name_member(listing_name(listing))));
    if (*known == SEVERAL_CLASSES) continue;
    bool is_other = *known && !text_equal(listing_name(&index->listings.items[*known - 1]), listing_name(listing));
    *known = is_other ? SEVERAL_CLASSES : i + 1;
  }
  return true;
}

static const InlineFrame *innermost_frame(const Body *body, size_t instruction) {
  size_t low = 0;
  for (size_t high = body->frames.count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if (body->frames.items[middle].instruction < instruction) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < body->frames.count && body->frames.items[low].instruction == instruction ? &body->frames.items[low]
                                                                                        : NULL;
}

// A method that calls its own name mostly hands over to another class, and an `invokespecial` to its superclass.
bool add_callee_class(Index *index, const Body *body, size_t call, Text *name) {
  Text member = body->meanings[call].callee;
  const InlineFrame *caller = innermost_frame(body, call);
  if (!caller || !text_starts(caller->bytecode, LITERAL("invokestatic ")) ||
      text_equal(name_member(caller->method), member))
    return true;
  if (!prepare_callee_classes(index)) return false;
  uint32_t known = hash_map_find(&index->java_members, member_key(body->listing->file, member));
  if (!known || known == SEVERAL_CLASSES) return true;
  Text listed = listing_name(&index->listings.items[known - 1]);
  if (text_equal(name_class(listed), name_class(caller->method))) *name = listed;
  return true;
}
