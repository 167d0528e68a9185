// jit_export: its arguments, and the order in which the file is filled.
#include "tables/export/export.h"

enum { STEPS_BETWEEN_POLLS = 20000 };

static const char *const detail_names[] = {
    [DETAIL_METHODS] = "methods", [DETAIL_CHANGED] = "changed", [DETAIL_ALL] = "all"};

typedef struct {
  Arena arena;
  Text path, detail;
  Export export;
  bool is_returned;
} Result;

static bool parse_detail(Text word, Detail *detail, Error *error) {
  for (size_t i = 0; i < COUNT_OF(detail_names); i++) {
    *detail = (Detail)i;
    if (text_equal(word.data ? word : LITERAL("all"), text_of(detail_names[i]))) return true;
  }
  return fail(error, "jit_export: the detail is 'methods', 'changed' or 'all', not '%.*s'", TEXT_ARGS(word));
}

static bool require_open_dump(const Catalog *catalog, Error *error) {
  for (size_t i = 0; i < catalog->ranges.count; i++) {
    if (catalog->ranges.items[i].dump && catalog->ranges.items[i].dump->spec.name.data) return true;
  }
  return fail_no_dump(error, "no dump is open: first SELECT * FROM jit_compare(base, diff) or jit_open(name, path)");
}

static int is_interrupted(void *context) {
  const Export *export = context;
  return !may_continue_after(&export->source->catalog.engine.interrupt, &export->progress, export->error);
}

static bool register_live_tables(Export *export) {
  for (const Table *const *table = tables; *table; table++) {
    if (table_register(export->db, export->source, *table) != SQLITE_OK) return fail_memory(export->error);
  }
  return true;
}

static bool add_provenance(Export *export) {
  static const char *const option_words[] = {[0] = "",
                                             [PAIR_EXACT] = "exact",
                                             [PAIR_IGNORE_FILES] = "ignore-files",
                                             [PAIR_EXACT | PAIR_IGNORE_FILES] = "exact ignore-files"};
  Text directory = NO_TEXT;
  (void)os_absolute_path(".", export->arena, &directory); // unknown if it has been removed
  return export_run(export, "INSERT INTO export_info VALUES (%Q, strftime('%%Y-%%m-%%dT%%H:%%M:%%SZ'), %Q, %Q, %Q)",
                    JITSQL_VERSION, directory.data, detail_names[export->detail],
                    export->has_diff ? option_words[export->source->compare_options] : NULL);
}

// Nobody sees the file before it is whole, so it needs no journal; the commit still waits for the disk.
static bool fill(Export *export) {
  sqlite3_progress_handler(export->db, STEPS_BETWEEN_POLLS, is_interrupted, export);
  if (!register_live_tables(export) ||
      !export_run(
          export,
          "PRAGMA page_size = 8192; PRAGMA journal_mode = OFF; PRAGMA synchronous = FULL; PRAGMA foreign_keys = OFF;"
          "PRAGMA cache_size = -8192; PRAGMA analysis_limit = 2000;"
          "BEGIN EXCLUSIVE; PRAGMA application_id = %d; PRAGMA user_version = %d",
          EXPORT_APPLICATION_ID, EXPORT_FORMAT) ||
      !export_create_catalog(export) || !add_provenance(export) || !export_tables(export))
    return false;
  for (const Table *const *table = tables; *table; table++) {
    if ((*table)->is_function || table_needs_arguments(*table)) continue;
    table_unregister(export->db, *table);
    if (!export_watch_name(export, (*table)->name)) return false;
  }
  return export_views(export) &&
         export_integer(export, "SELECT count(*) FROM sqlite_schema WHERE type = 'view'", &export->views) &&
         export_integer(export, "SELECT count(*) FROM omitted_views", &export->omitted_views) &&
         export_run(export, "ANALYZE") && export_steer_planner(export) && export_run(export, "COMMIT") &&
         export_integer(export, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
                        &export->bytes);
}

static bool start(Cursor *cursor) {
  Result *result = cursor->state;
  Catalog *catalog = &cursor->connection->catalog;
  Export *export = &result->export;
  *export = (Export){.source = cursor->connection, .arena = &result->arena, .error = &cursor->error};
  result->path = cursor_argument(cursor, 0);
  if (!result->path.length) return fail(&cursor->error, "jit_export: the argument 'path' is NULL or empty");
  export->failure = arena_format(export->arena, "cannot export to '%.*s'", TEXT_ARGS(result->path)).data;
  if (!export->failure) return fail_memory(&cursor->error);
  // The place comes before the dumps, so that the command can have it checked before it opens them.
  Replacement place;
  if (!parse_detail(cursor_argument(cursor, 1), &export->detail, &cursor->error) ||
      !export_find_place(export, result->path, &place) || !require_open_dump(catalog, &cursor->error))
    return false;
  result->detail = text_of(detail_names[export->detail]);
  export->has_diff = catalog_find_named(catalog, LITERAL("base")) && catalog_find_named(catalog, LITERAL("diff"));
  return export_replace(export, &place, fill);
}

static bool next(Cursor *cursor) {
  Result *result = cursor->state;
  if (result->is_returned) return false;
  cursor->item = result;
  return result->is_returned = true;
}

static void stop(Cursor *cursor) {
  arena_free(&((Result *)cursor->state)->arena);
}

// clang-format off
static const Column columns[] = {
  {"path", FIELD(Result, path), .doc = "The file written."},
  {"detail", FIELD(Result, detail), .doc = "Its detail."},
  {"bytes", FIELD(Result, export.bytes), .doc = "Its size."},
  {"listings", FIELD(Result, export.listings), .doc = "Its rows in `methods`."},
  {"views", FIELD(Result, export.views), .doc = "The views that it has."},
  {"omitted_views", FIELD(Result, export.omitted_views), .doc = "The views that it could not answer truly, and so lacks."},
};

const Table jit_export_table = {
  "jit_export", "Writes the open dumps, their `diff` and the views to a SQLite file that needs no extension.",
  COLUMNS(columns),
  .arguments = {{"path", "The file. One that exists is replaced only if it is an export to which nothing was added.", true},
                {"detail", "Whose code to include: `methods` (none), `changed` or `all` (the default).", false}},
  .is_function = true, .state_size = sizeof(Result), .start = start, .next = next, .stop = stop};
// clang-format on
