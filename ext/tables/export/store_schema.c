// The tables that hold the code: see stores.h.
#include "tables/export/store_writer.h"

typedef VECTOR(Column) Columns;

#define ID_DOC "What the rows of other stores refer to."

// clang-format off
static const Column listing_columns[] = {
  {"method_id", TYPE_INTEGER, .key = KEY_ID, .doc = "The listing."},
  {"dump", TYPE_TEXT, .doc = "Its dump."},
  {"line_origin", TYPE_INTEGER, .doc = "The line from which `_instruction_places.line` counts."},
  {"label", TYPE_TEXT, .doc = "How its labels start; empty if they are stored as they are."},
  {"stored_label", TYPE_TEXT, .doc = "What the stores have in the place of that."},
  {"texts_id", TYPE_INTEGER, .doc = "Its `id` in `_texts`."},
};

static const Column text_columns[] = {
  {"id", TYPE_INTEGER, .doc = ID_DOC},
  {"pieces", TYPE_TEXT, .doc = "The `id` of each of its `_pieces`, in order, as a JSON array."},
};

static const Column piece_columns[] = {
  {"id", TYPE_INTEGER, .doc = ID_DOC},
  {"text", TYPE_TEXT, .doc = "A line with its line feed, a part of one, or the value of a column."},
};

static const Column place_columns[] = {{"place", TYPE_INTEGER, .doc = "From 1."}};

static const Table other_stores[] = {
  {"_places", "As many numbers as any listing has instructions or blocks, by which one of those is looked up.", COLUMNS(place_columns), .primary_key = "place"},
  {"_texts", "The `methods_text` of each listing but those that repeat another.", COLUMNS(text_columns), .primary_key = "id"},
  {"_pieces", "Each distinct piece of text.", COLUMNS(piece_columns), .primary_key = "id"},
};
// clang-format on

static void add_reference(Arena *arena, Columns *columns, const CodeStore *store) {
  const char *name = store->plan->name;
  arena_push(arena, columns,
             (Column){arena_format(arena, "%s_id", name + 1).data, TYPE_INTEGER,
                      .doc = arena_format(arena, "Its `id` in `%s`; NULL if it has no rows there.", name).data});
}

static void add_run(Arena *arena, Columns *columns, const CodeStore *store) {
  const char *name = store->plan->name;
  arena_push(arena, columns,
             (Column){arena_format(arena, "%s_origin", name + 1).data, TYPE_INTEGER,
                      .doc = arena_format(arena, "The `id` in `%s` that its rows follow.", name).data});
  arena_push(arena, columns,
             (Column){arena_format(arena, "%s_count", name + 1).data, TYPE_INTEGER, .doc = "The number of those."});
}

static bool create(Export *export, Table table, const Columns *columns) {
  table.columns = columns->items;
  table.column_count = columns->count;
  return export->arena->failed ? fail_memory(export->error) : export_create_table(export, &table);
}

static bool create_store(Export *export, const CodeStore *store) {
  Arena *arena = export->arena;
  const StorePlan *plan = store->plan;
  Columns columns = {0};
  arena_push(arena, &columns, (Column){"id", TYPE_INTEGER, .doc = ID_DOC});
  if (plan->kind == STORE_OF_INSTRUCTION)
    arena_push(arena, &columns, (Column){"place", TYPE_INTEGER, .doc = "Counts the rows of that `id`, from 1."});
  for (size_t i = 0; i < store->column_count; i++) {
    Column column = *store->columns[i];
    if (store->is_piece[i]) column = (Column){column.name, TYPE_INTEGER, .doc = "The `id` of its text in `_pieces`."};
    if (store->columns[i] == store->relative)
      column.doc = plan->kind == STORE_SHARED ? "Less the `seq` and `_listings.line_origin`." : "Less the `seq`.";
    arena_push(arena, &columns, column);
  }
  for (size_t i = 0; i < store->part_count; i++) {
    if (!store_part(store, i)->plan->has_id_of_previous) add_reference(arena, &columns, store_part(store, i));
  }
  bool has_place = plan->kind == STORE_OF_INSTRUCTION;
  Table table = {plan->name, plan->doc, .primary_key = has_place ? "id, place" : "id", .is_kept_by_key = has_place};
  return create(export, table, &columns);
}

static bool create_listings(Export *export, const CodeStores *stores) {
  Columns columns = {0};
  for (size_t i = 0; i < COUNT_OF(listing_columns); i++) arena_push(export->arena, &columns, listing_columns[i]);
  for (const CodeStore *store = NULL; (store = next_listing_store(stores, store)) != NULL;)
    add_run(export->arena, &columns, store);
  return create(export, (Table){"_listings", "Where each listing's code is stored.", .primary_key = "method_id"},
                &columns);
}

bool export_create_stores(Export *export, const CodeStores *stores) {
  bool ok = create_listings(export, stores);
  for (size_t i = 0; ok && i < STORE_COUNT; i++) ok = create_store(export, &stores->items[i]);
  for (size_t i = 0; ok && i < COUNT_OF(other_stores); i++) ok = export_create_table(export, &other_stores[i]);
  return ok;
}
