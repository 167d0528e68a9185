#include "analysis/proof/state.h"

#include <assert.h>

enum { ON_ENTRY = 1, ARGUMENT_BYTES, BYTES_IN_A_ROW, MOST_CELLS = 1 << 16 };

static const uint8_t general_cuts[] = {0, 1, 2, 4, WORD_BYTES, 0};
static const uint8_t vector_cuts[] = {0, 4, 8, 16, 32, MOST_BYTES, 0};

// Cell i is from cuts[i] to cuts[i + 1], while that is not 0.
static const uint8_t *cuts_of(unsigned family) {
  return is_vector_family(family) ? vector_cuts : general_cuts;
}

static ValueName name_at(ValueName first, unsigned distance) {
  return first < FIRST_OWN_NAME ? first : first + distance;
}

bool cells_init(Cells *cells, const Program programs[SIDES], Arena *arena) {
  *cells = (Cells){.programs = programs, .named = families_union(programs[BASE].named, programs[DIFF].named)};
  families_add(&cells->named, programs->stack_pointer);
  families_add(&cells->named, programs->frame_pointer);
  families_add(&cells->named, FIRST_VECTOR); // it stands for those that only `vzeroupper` changes
  uint32_t count = 0;
  for (unsigned family = 0; family < FAMILY_FLAGS; family++) {
    cells->first_cell[family] = (uint16_t)count;
    if (families_have(&cells->named, family))
      count += (uint32_t)(is_vector_family(family) ? COUNT_OF(vector_cuts) : COUNT_OF(general_cuts)) - 2;
  }
  cells->flags = count;
  cells->memory = cells->flags + FLAG_GROUPS;
  cells->slots = cells->memory + 1;
  for (int side = BASE; side < SIDES; side++)
    cells->side_start[side + 1] = cells->side_start[side] + cells->slots + (uint32_t)programs[side].slots.count;
  size_t total = cells->side_start[SIDES];
  if (total > MOST_CELLS) return false;
  cells->state_size = sizeof(State) + total * sizeof(ValueName);
  size_t size = 4;
  while (size < 2 * total) size *= 2;
  cells->pair_mask = size - 1;
  cells->pair_keys = arena_array(arena, uint64_t, size);
  cells->pair_cells = arena_array(arena, uint32_t, size);
  return !arena->failed;
}

void spell_bytes(ValueName first, unsigned size, ValueName *bytes) {
  for (unsigned i = 0; i < size; i++) bytes[i] = name_at(first, i);
}

ValueName name_bytes(const ValueName *bytes, unsigned size) {
  unsigned in_a_row = 1;
  while (in_a_row < size && bytes[in_a_row] == name_at(bytes[0], in_a_row)) in_a_row++;
  if (in_a_row >= size) return bytes[0];
  uint64_t hash = BYTES_IN_A_ROW;
  for (unsigned i = 0; i < size; i++) {
    if (bytes[i] == ANY_BYTES) return ANY_BYTES;
    hash = hash_mix(hash, bytes[i]);
  }
  return name_from(hash, size);
}

void read_register(const Side *side, unsigned family, unsigned start, unsigned size, ValueName *bytes) {
  assert(families_have(&side->cells->named, family) && start + size <= register_size(family));
  const ValueName *cell = &side->own[side->cells->first_cell[family]];
  const uint8_t *cut = cuts_of(family);
  for (unsigned at = start; at < start + size; at++) {
    for (; at >= cut[1]; cut++) cell++;
    bytes[at - start] = name_at(*cell, at - cut[0]);
  }
}

void write_register(const Side *side, unsigned family, unsigned start, unsigned size, const ValueName *bytes) {
  ValueName *cell = &side->own[side->cells->first_cell[family]];
  for (const uint8_t *cut = cuts_of(family); cut[1] && cut[0] < start + size; cut++, cell++) {
    if (cut[0] < start) continue;
    assert(cut[1] <= start + size);
    *cell = name_bytes(bytes + cut[0] - start, cut[1] - cut[0]);
  }
}

ValueName name_register(const Side *side, unsigned family, unsigned size) {
  ValueName bytes[MOST_BYTES];
  read_register(side, family, 0, size, bytes);
  return name_bytes(bytes, size);
}

void fill_register(const Side *side, unsigned family, unsigned start, ValueName name) {
  ValueName *cell = &side->own[side->cells->first_cell[family]];
  for (const uint8_t *cut = cuts_of(family); cut[1]; cut++, cell++) {
    if (cut[0] >= start) *cell = name_at(name, cut[0]);
  }
}

void scramble_register(const Side *side, unsigned family, unsigned start, ValueName cause) {
  ValueName *cell = &side->own[side->cells->first_cell[family]];
  for (const uint8_t *cut = cuts_of(family); cut[1]; cut++, cell++) {
    if (cut[0] >= start) *cell = name_pair(cause + cut[0], *cell);
  }
}

static ValueName byte_on_entry(int32_t offset) {
  return offset < 0 ? UNSET_BYTES
                    : name_from(ARGUMENT_BYTES, (uint64_t)offset / MOST_BYTES) + (uint64_t)offset % MOST_BYTES;
}

void read_slots(const Side *side, int32_t offset, unsigned size, ValueName *bytes) {
  const Program *program = side->program;
  size_t index = first_slot_after(program, offset);
  for (int32_t at = offset; at < offset + (int32_t)size; at++) {
    const Slot *slot = index < program->slots.count ? &program->slots.items[index] : NULL;
    bool is_inside = slot && at >= slot->offset;
    *bytes++ =
        is_inside ? name_at(side->own[side->cells->slots + index], (unsigned)(at - slot->offset)) : byte_on_entry(at);
    index += is_inside && at + 1 == slot->offset + slot->size;
  }
}

void write_slots(const Side *side, int32_t offset, unsigned size, const ValueName *bytes) {
  const Program *program = side->program;
  size_t index = first_slot_after(program, offset);
  for (unsigned done = 0; done < size; index++) {
    const Slot *slot = &program->slots.items[index];
    assert(index < program->slots.count && slot->offset == offset + (int32_t)done);
    side->own[side->cells->slots + index] = name_bytes(bytes + done, (unsigned)slot->size);
    done += (unsigned)slot->size;
  }
}

ValueName name_slots(const Side *side, int32_t offset, unsigned size) {
  ValueName bytes[MOST_BYTES];
  read_slots(side, offset, size, bytes);
  return name_bytes(bytes, size);
}

void state_enter(const Cells *cells, State *state) {
  for (int number = BASE; number < SIDES; number++) {
    Side side = side_of(cells, state, number);
    *side.history = (History){0};
    for (unsigned family = 0; family < FAMILY_FLAGS; family++) {
      if (families_have(&cells->named, family)) fill_register(&side, family, 0, name_from(ON_ENTRY, family));
    }
    for (uint32_t i = cells->flags; i < cells->slots; i++) side.own[i] = name_from(ON_ENTRY, FAMILY_FLAGS + i);
    for (size_t i = 0; i < side.program->slots.count; i++) {
      const Slot *slot = &side.program->slots.items[i];
      ValueName bytes[MOST_BYTES];
      for (int32_t k = 0; k < slot->size; k++) bytes[k] = byte_on_entry(slot->offset + k);
      side.own[cells->slots + i] = name_bytes(bytes, (unsigned)slot->size);
    }
  }
}

void state_rename(const Cells *cells, State *state, ValueName from, ValueName to) {
  for (ValueName *cell = state->cells; cell != state->cells + cells->side_start[SIDES]; cell++) {
    if (*cell - from < WORD_BYTES) *cell += to - from;
  }
}

static bool merge_history(History *kept, const History *arriving) {
  History old = *kept;
  kept->unread.registers |= arriving->unread.registers;
  kept->unread.slots |= arriving->unread.slots;
  kept->unread_here |= arriving->unread_here;
  kept->written_slots |= arriving->written_slots;
  kept->clobbered |= arriving->clobbered;
  return memcmp(&old, kept, sizeof old) != 0;
}

// Bytes that have the same two names get the same new one, which is made of the join's number and the first cell that
// has the pair. A value stays in a row if it is on both ways.
static ValueName name_at_join(const Cells *cells, ValueName old, ValueName new, uint32_t join, uint32_t cell) {
  uint64_t position = (old < FIRST_OWN_NAME ? new : old) & 0xFF;
  uint64_t key =
      hash_mix(hash_mix(0, old < FIRST_OWN_NAME ? old : old - position), new < FIRST_OWN_NAME ? new : new - position);
  size_t at = key & cells->pair_mask;
  while (cells->pair_cells[at] && cells->pair_keys[at] != key) at = (at + 1) & cells->pair_mask;
  if (!cells->pair_cells[at]) cells->pair_cells[at] = cell + 1;
  cells->pair_keys[at] = key;
  return (uint64_t)join << 32 | (uint64_t)cells->pair_cells[at] << 8 | position;
}

bool state_merge(const Cells *cells, State *kept, const State *arriving, uint32_t join) {
  bool has_changed = false;
  for (int side = BASE; side < SIDES; side++)
    has_changed |= merge_history(&kept->history[side], &arriving->history[side]);
  memset(cells->pair_cells, 0, (cells->pair_mask + 1) * sizeof *cells->pair_cells);
  for (uint32_t i = 0; i < cells->side_start[SIDES]; i++) {
    ValueName old = kept->cells[i];
    ValueName new = arriving->cells[i];
    if (old == new &&old >> 32 != join) continue;
    kept->cells[i] = old == ANY_BYTES || new == ANY_BYTES ? ANY_BYTES : name_at_join(cells, old, new, join, i);
    has_changed |= kept->cells[i] != old;
  }
  return has_changed;
}
