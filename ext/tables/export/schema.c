// The tables of an export, from their live declarations.
#include "tables/export/export.h"

static bool leads_primary_key(const Table *table, const Column *column) {
  Text key = text_of(table->primary_key);
  return text_equal(text_take_until(&key, ','), text_of(column->name));
}

static bool is_listing_id(const Column *column) {
  return column->key == KEY_ID || column->key == KEY_BASE_ID || column->key == KEY_DIFF_ID;
}

static const char *reference_of(const Table *table, const Column *column) {
  if (is_listing_id(column) && strcmp(table->name, "methods") != 0) return " REFERENCES methods (method_id)";
  return column->key == KEY_DUMP && strcmp(table->name, "dumps") != 0 ? " REFERENCES dumps (dump)" : "";
}

static bool describe(Export *export, const Table *table, const char *type) {
  static const char insert[] = "INSERT INTO help VALUES (%Q, %Q, %Q, %Q)";
  bool ok = export_run(export, insert, table->name, table->name, type, table->doc);
  for (const Column *column = table->columns; ok && column < table->columns + table->column_count; column++) {
    ok = column->is_hidden ||
         export_run(export, insert, table->name, column->name, type_names[column->type], column->doc);
  }
  return ok;
}

// The descriptions are comments too, for tools that show the schema.
bool export_create_table(Export *export, const Table *table) {
  const char *key = table->primary_key;
  const Column *end = table->columns + table->column_count;
  while (end[-1].is_hidden) end--;
  Buffer sql = {0};
  buffer_format(&sql, "CREATE TABLE %s ( -- %s\n", table->name, table->doc);
  for (const Column *column = table->columns; column < end; column++) {
    buffer_format(&sql, "  \"%s\" %s%s%s -- %s\n", column->name, type_names[column->type], reference_of(table, column),
                  key || column + 1 < end ? "," : "", column->doc);
  }
  if (key) buffer_format(&sql, "  PRIMARY KEY (%s)\n", key);
  buffer_format(&sql, ")%s", table->is_kept_by_key ? " WITHOUT ROWID" : "");
  bool ok = buffer_string(&sql) ? export_run(export, "%s", sql.data) : fail_memory(export->error);
  buffer_free(&sql);
  return ok && describe(export, table, "table");
}

bool export_create_view(Export *export, const Table *table, const char *select) {
  const Column *end = table->columns + table->column_count;
  Buffer names = {0};
  for (const Column *column = table->columns; column < end; column++)
    buffer_format(&names, "  \"%s\"%s -- %s\n", column->name, column + 1 < end ? "," : "", column->doc);
  bool ok = buffer_string(&names)
                ? export_run(export, "CREATE VIEW %s ( -- %s\n%s) AS %s", table->name, table->doc, names.data, select)
                : fail_memory(export->error);
  buffer_free(&names);
  return ok && describe(export, table, "view");
}

static bool is_worth_an_index(const Table *table, const Column *column) {
  if (column->is_hidden || leads_primary_key(table, column)) return false;
  return is_listing_id(column) || (column->key == KEY_NAME && table->rows_per_listing <= 1) ||
         column->key == KEY_STATUS || strcmp(column->name, "method_key") == 0;
}

bool export_create_indexes(Export *export, const Table *table) {
  for (const Column *column = table->columns; column < table->columns + table->column_count; column++) {
    if (!is_worth_an_index(table, column)) continue;
    bool is_unique = is_listing_id(column) && strcmp(table->name, "diff") == 0;
    if (!export_run(export, "CREATE %sINDEX %s_by_%s ON %s (\"%w\")", is_unique ? "UNIQUE " : "", table->name,
                    column->name, table->name, column->name))
      return false;
  }
  return true;
}

// clang-format off
static const Column help_columns[] = {
  {"object", TYPE_TEXT, .doc = "The table or view."},
  {"name", TYPE_TEXT, .doc = "The column; in the row for the object itself, its name."},
  {"type", TYPE_TEXT, .doc = "A column's type in capitals; else `table` or `view`."},
  {"doc", TYPE_TEXT, .doc = "What it is."},
};

static const Column info_columns[] = {
  {"jitsql_version", TYPE_TEXT, .doc = "The version that wrote the file."},
  {"created", TYPE_TEXT, .doc = "When, in UTC."},
  {"directory", TYPE_TEXT, .doc = "The working directory, where the relative paths in `dumps` start."},
  {"detail", TYPE_TEXT, .doc = "Whose code the file holds: `methods` (none), `changed` (all but the pairs that are the same) or `all`."},
  {"options", TYPE_TEXT, .doc = "The options of the comparison; NULL if there is none."},
};

static const Column omitted_columns[] = {
  {"name", TYPE_TEXT, .doc = "The view."},
  {"reason", TYPE_TEXT, .doc = "What it lacks."},
};

static const Table catalog_tables[] = {
  {"help", "A row for each table and view of this file, and for each of their columns.", COLUMNS(help_columns)},
  {"export_info", "One row: how this file was made.", COLUMNS(info_columns)},
  {"omitted_views", "A row for each view that this file could not answer truly, and so lacks.", COLUMNS(omitted_columns), .primary_key = "name"},
};
// clang-format on

bool export_create_catalog(Export *export) {
  for (size_t i = 0; i < COUNT_OF(catalog_tables); i++) {
    if (!export_create_table(export, &catalog_tables[i])) return false;
  }
  return true;
}
