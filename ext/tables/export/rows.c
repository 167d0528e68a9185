// Copies the live tables that the detail asks for. Those of code go to the stores.
#include "tables/export/export.h"
#include "tables/export/stores.h"

extern const Table diff_texts_table;

bool export_lacks_rows(const Export *export, const Table *table) {
  return export->lacks_code && table_is_in_stores(table);
}

static bool is_copied(const Export *export, const Table *table) {
  if (table->is_function || table_needs_arguments(table) || table_is_in_stores(table)) return false;
  bool compares = text_equal(text_of(table->arguments[0].name), LITERAL("base"));
  if (compares && !export->has_diff) return false;
  return export->detail != DETAIL_METHODS || !table->is_exported_with_code;
}

static bool copy(Export *export, const Table *table) {
  return !is_copied(export, table) ||
         (export_create_table(export, table) &&
          export_run(export, "INSERT INTO %s SELECT * FROM jit_%s", table->name, table->name) &&
          export_create_indexes(export, table));
}

// The diffs come first. While each pair is aligned for them, all is worked out that the other tables will ask.
bool export_tables(Export *export) {
  export->source->foreseen_needs = NEEDS_OF_CODE;
  bool ok = copy(export, &diff_texts_table);
  export->source->foreseen_needs = 0;
  for (const Table *const *table = tables; ok && *table; table++)
    ok = *table == &diff_texts_table || copy(export, *table);
  return ok && export_integer(export, "SELECT count(*) FROM methods", &export->listings) &&
         (export->detail == DETAIL_METHODS || export_code(export));
}
