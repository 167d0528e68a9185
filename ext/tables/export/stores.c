#include "tables/export/stores.h"

#include <assert.h>

#include "analysis/values/uses.h"
#include "base/hash.h"
#include "isa/isa.h"
#include "tables/driver/listing_walk.h"

extern const Table methods_text_table, blocks_table, instructions_table, operands_table, uses_table, loops_table,
    sites_table, edges_table, locals_table, inline_frames_table;

static uint64_t mix_text(uint64_t key, Text text) {
  return hash_mix(key, text.data ? hash_text(text) : 0);
}

// Beside its text, only a prefix before it, its label's place and its dump's spelling bear on these columns.
static uint64_t instruction_text_key(const Cursor *cursor) {
  const Instruction *instruction = cursor->item;
  const Meaning *meaning = &cursor->body->meanings[cursor->index];
  if (!meaning->text_key) return 0;
  uint64_t context = (uint64_t)(uint32_t)meaning->target.block << 32 | (uint64_t)meaning->category << 16 |
                     (uint64_t)index_spelling(cursor->dump->index) << 8 | (uint64_t)cursor->body->runtime << 1 |
                     (meaning->target.spelling.data != NULL);
  uint64_t key = hash_mix(hash_mix(meaning->text_key, context), (uint32_t)instruction->size);
  key = mix_text(key, text_between(text_end(instruction->operands), text_end(instruction->text)));
  return mix_text(mix_text(key, instruction->comment), instruction->encoding);
}

static uint64_t live_set_key(const Cursor *cursor) {
  const Body *body = cursor->body;
  if (!body->live_after) return 0;
  const Families *set = &body->live_after[cursor->index];
  return mix_text(hash_mix(1, body->arch), (Text){(const char *)set->bits, sizeof set->bits});
}

static uint64_t uses_key(const Cursor *cursor) {
  const Uses *uses = cursor->body->uses;
  if (!uses->starts) return 0;
  uint64_t key = 0;
  for (const Use *use = uses->items + uses->starts[cursor->index]; use < uses->items + uses->starts[cursor->index + 1];
       use++) {
    uint32_t distance = use->definition == UNKNOWN ? UINT32_C(1) << 31 : (uint32_t)(use->definition - use->instruction);
    key = hash_mix(key, (uint64_t)distance << 32 | (uint64_t)cursor->body->arch << 16 | (uint64_t)use->family << 8 |
                            use->kind);
  }
  return key;
}

#define THE_REST NULL

// clang-format off
static const StorePlan plans[] = {
  {"_instructions", &instructions_table, STORE_OF_LISTING, "Each distinct run of `instructions`, as references.",
   .columns = "", .ordinal = "seq"},
  {"_instruction_texts", &instructions_table, STORE_SHARED, "Each distinct instruction, with what follows from its text.",
   .columns = "size encoding mnemonic operands comment text category callee callee_key printed_callee target_block vector_bits "
              "reads_memory writes_memory uses_stack reads writes",
   .pieces = "operands callee callee_key printed_callee", .quick_key = instruction_text_key},
  {"_operands", &operands_table, STORE_OF_INSTRUCTION, "The `operands` of each row of `_instruction_texts`.",
   .columns = THE_REST, .pieces = "kind access text", .ordinal = "operand", .has_id_of_previous = true},
  {"_instruction_places", &instructions_table, STORE_SHARED, "Each distinct place of an instruction, in its listing and in loops.",
   .columns = THE_REST, .relative = "line"},
  {"_live_sets", &instructions_table, STORE_SHARED, "Each distinct `live_after`.",
   .columns = "live_after", .quick_key = live_set_key},
  {"_uses", &uses_table, STORE_OF_INSTRUCTION, "Each distinct set of one instruction's `uses`.",
   .columns = THE_REST, .pieces = "family kind", .relative = "def_seq", .quick_key = uses_key},

  {"_blocks", &blocks_table, STORE_OF_LISTING, "Each distinct run of `blocks`.",
   .columns = "offset size perf_score instruction_count", .ordinal = "block"},
  {"_block_traits", &blocks_table, STORE_SHARED, "What many `blocks` have in common.",
   .columns = THE_REST},

  {"_edges", &edges_table, STORE_OF_LISTING, "Each distinct set of a listing's `edges`.",
   .columns = THE_REST},

  {"_locals", &locals_table, STORE_OF_LISTING, "Each distinct table of `locals`.",
   .columns = "number name tracked refs weight home", .pieces = "name home"},
  {"_local_traits", &locals_table, STORE_SHARED, "What many `locals` have in common.",
   .columns = THE_REST},

  {"_loops", &loops_table, STORE_OF_LISTING, "Each distinct set of a listing's `loops`.",
   .columns = THE_REST},

  {"_sites", &sites_table, STORE_OF_LISTING, "Each distinct set of a listing's `sites`.",
   .columns = "seq block"},
  {"_site_traits", &sites_table, STORE_SHARED, "What many `sites` have in common.",
   .columns = THE_REST},

  {"_inline_frames", &inline_frames_table, STORE_OF_LISTING, "Each distinct set of a listing's `inline_frames`.",
   .columns = "seq depth"},
  {"_source_frames", &inline_frames_table, STORE_SHARED, "Each distinct frame of `inline_frames`.",
   .columns = THE_REST},
};
// clang-format on

_Static_assert(COUNT_OF(plans) == STORE_COUNT, "each plan has a store");

static bool is_named(const Column *column, const char *names) {
  return names && text_is_one_of(text_of(column->name), names);
}

// Its value follows from the way to the row.
static bool is_implied(const StorePlan *plan, const Column *column) {
  return column->key == KEY_DUMP || column->key == KEY_ID || is_named(column, plan->ordinal) ||
         (plan->kind == STORE_OF_INSTRUCTION && column->key == KEY_SEQ);
}

static bool holds(const StorePlan *plan, const Column *column) {
  if (plan->columns) return is_named(column, plan->columns);
  for (const StorePlan *other = plans; other < plans + COUNT_OF(plans); other++) {
    if (other->table == plan->table && (is_implied(other, column) || is_named(column, other->columns))) return false;
  }
  return true;
}

void stores_plan(CodeStores *stores) {
  *stores = (CodeStores){.body_parts = PART_TEXT};
  CodeStore *owner = stores->items;
  for (size_t i = 0; i < COUNT_OF(plans); i++) {
    CodeStore *store = &stores->items[i];
    const Table *table = plans[i].table;
    store->plan = &plans[i];
    if (plans[i].kind == STORE_OF_LISTING) owner = store;
    owner->part_count = (size_t)(store - owner);
    stores->body_parts |= ((const BodyRows *)table->kind)->parts;
    for (const Column *column = table->columns; column < table->columns + table->column_count; column++) {
      stores->body_parts |= column->needs & ALL_PARTS;
      if (column->key == KEY_SEQ) store->seq = column;
      if (!holds(store->plan, column)) continue;
      assert(store->column_count < MOST_STORED_COLUMNS);
      store->is_piece[store->column_count] = is_named(column, plans[i].pieces);
      store->columns[store->column_count++] = column;
      if (is_named(column, plans[i].relative)) store->relative = column;
    }
  }
  // Few instructions are new, and those are decoded when they are read.
  stores->body_parts &= ~(unsigned)PART_OPERANDS;
}

bool table_is_in_stores(const Table *table) {
  for (size_t i = 0; i < COUNT_OF(plans); i++) {
    if (plans[i].table == table) return true;
  }
  return table == &methods_text_table;
}
