// The tables of code, as views of the stores. In each, `l` is the listing, `r` its row, `s` that row's place, and `p`
// the part that is joined. Other parts are looked up only for a query that names their columns.
//
// The one good plan goes from `l` to `p`, but in a join of several views the planner may lose it among the others, and
// scan a store for each row. CROSS JOIN would also fix the order of the user's own tables. So the statistics say that
// each store is huge, and `likelihood` that a listing has few of its rows.
#include "tables/export/store_schema.h"

extern const Table methods_text_table;

#define CLAIMED_ROWS "500000000"
#define LISTINGS_SHARE "0.0000001"

typedef struct {
  Export *export;
  const CodeStores *stores;
  const StoredTraits *traits;
  const Table *table;
  const CodeStore *rows, *joined; // `joined` is NULL if the rows have no parts
  Buffer sql;
} StoreView;

static bool find_column(const CodeStore *store, const Column *column, size_t *place) {
  for (*place = 0; *place < store->column_count; ++*place) {
    if (store->columns[*place] == column) return true;
  }
  return false;
}

static const char *reference_to(const CodeStore *part) {
  return (part->plan->has_id_of_previous ? part - 1 : part)->plan->name + 1;
}

static void write_stored(StoreView *view, const CodeStore *store, const Column *column) {
  if (column == store->relative)
    buffer_format(&view->sql, "CAST(%ss.place + ", store->plan->kind == STORE_SHARED ? "l.line_origin + " : "");
  if (store == view->rows || store == view->joined) {
    buffer_format(&view->sql, "%c.\"%s\"", store == view->rows ? 'r' : 'p', column->name);
  } else {
    buffer_format(&view->sql, "(SELECT \"%s\" FROM %s WHERE id = r.%s_id)", column->name, store->plan->name,
                  reference_to(store));
  }
  if (column == store->relative) buffer_append(&view->sql, LITERAL(" AS INTEGER)"));
}

static void write_implied(StoreView *view, const Column *column) {
  bool is_of_instruction = view->rows->plan->table != view->table;
  if (column->key == KEY_DUMP || column->key == KEY_ID) {
    buffer_format(&view->sql, "l.%s", column->name);
  } else if (is_of_instruction && column != view->joined->seq) {
    buffer_append(&view->sql, LITERAL("p.place"));
  } else if (is_of_instruction && view->traits->has_unplaced_rows[store_number(view->stores, view->joined)]) {
    buffer_format(&view->sql, "CAST(iif(p.\"%s\" IS NULL, NULL, s.place) AS INTEGER)", view->joined->columns[0]->name);
  } else {
    buffer_append(&view->sql, LITERAL("s.place"));
  }
}

static void write_value(StoreView *view, const Column *column) {
  for (const CodeStore *store = view->rows; store <= view->rows + view->rows->part_count; store++) {
    size_t place;
    if (!find_column(store, column, &place)) continue;
    bool has_labels =
        view->traits->has_blank_labels && view->traits->holds_labels[store_number(view->stores, store)][place];
    if (has_labels) buffer_append(&view->sql, LITERAL("CAST(replace("));
    if (store->is_piece[place]) buffer_append(&view->sql, LITERAL("(SELECT text FROM _pieces WHERE id = "));
    write_stored(view, store, column);
    if (store->is_piece[place]) buffer_append_char(&view->sql, ')');
    if (has_labels) buffer_append(&view->sql, LITERAL(", l.stored_label, l.label) AS TEXT)"));
    return;
  }
  write_implied(view, column);
}

static bool create(StoreView *view) {
  const Table *table = view->table;
  Buffer *sql = &view->sql;
  for (const Column *column = table->columns; column < table->columns + table->column_count; column++) {
    buffer_append(sql, text_of(column == table->columns ? "SELECT " : ",\n  "));
    write_value(view, column);
  }
  const char *rows = view->rows->plan->name;
  buffer_append(sql, LITERAL("\nFROM _listings AS l"));
  if (view->rows->plan->ordinal) {
    buffer_format(sql, "\nJOIN _places AS s ON likelihood(s.place <= +l.%s_count, " LISTINGS_SHARE ")", rows + 1);
    buffer_format(sql, "\nJOIN %s AS r ON r.id = l.%s_origin + s.place", rows, rows + 1);
  } else {
    buffer_format(sql, "\nJOIN %s AS r ON r.id > l.%s_origin", rows, rows + 1);
    buffer_format(sql, " AND likelihood(r.id <= l.%s_origin + l.%s_count, " LISTINGS_SHARE ")", rows + 1, rows + 1);
  }
  if (view->joined)
    buffer_format(sql, "\nJOIN %s AS p ON p.id = +r.%s_id", view->joined->plan->name, reference_to(view->joined));
  bool ok = buffer_string(sql) ? export_create_view(view->export, table, sql->data) : fail_memory(view->export->error);
  buffer_free(sql);
  return ok;
}

static const char methods_text_sql[] =
    "SELECT l.dump, l.method_id, CAST(replace((\n"
    "  SELECT coalesce(group_concat(p.text, ''), '')\n"
    "  FROM _texts AS t CROSS JOIN json_each(t.pieces) AS j CROSS JOIN _pieces AS p ON p.id = j.value\n"
    "  WHERE t.id = l.texts_id), l.stored_label, l.label) AS TEXT)\n"
    "FROM _listings AS l";

bool export_create_store_views(Export *export, const CodeStores *stores, const StoredTraits *traits) {
  for (const CodeStore *rows = NULL; (rows = next_listing_store(stores, rows)) != NULL;) {
    StoreView view = {
        export, stores, traits, rows->plan->table, rows, .joined = rows->part_count ? store_part(rows, 0) : NULL};
    if (!create(&view)) return false;
    for (size_t i = 0; i < rows->part_count; i++) {
      view.joined = store_part(rows, i);
      view.table = view.joined->plan->table;
      if (view.joined->plan->kind == STORE_OF_INSTRUCTION && !create(&view)) return false;
    }
  }
  return export_create_view(export, &methods_text_table, methods_text_sql) &&
         export_run(export,
                    "INSERT INTO _places WITH RECURSIVE places (place) AS"
                    " (SELECT 1 UNION ALL SELECT place + 1 FROM places WHERE place < %lld) SELECT place FROM places",
                    (long long)traits->longest_run);
}

// ANALYZE says nothing of an empty table, which is then taken to have a million rows. Its last form only reloads.
bool export_analyze(Export *export) {
  return export_run(
      export, "ANALYZE;"
              "UPDATE sqlite_stat1 SET stat = '" CLAIMED_ROWS "' || ltrim(stat, '0123456789')"
              "  WHERE tbl GLOB '_*' AND tbl <> '_listings';"
              "INSERT INTO sqlite_stat1 SELECT name, NULL, '1' FROM sqlite_schema"
              "  WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name NOT IN (SELECT tbl FROM sqlite_stat1);"
              "ANALYZE sqlite_schema");
}
