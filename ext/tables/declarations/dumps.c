// `dumps`, and the functions that open and close them. They are tables so that no CHECK constraint can call them.
#include "tables/driver/dump_walk.h"
#include "tables/driver/find_comparison.h"
#include "tables/driver/views.h"

static Value get_path(Cursor *cursor, const Column *column) {
  return text_value(cursor->dump->spec.path);
}

static Value get_filter(Cursor *cursor, const Column *column) {
  return cursor->dump->spec.filter.length ? text_value(cursor->dump->spec.filter) : NULL_VALUE;
}

static Value get_files(Cursor *cursor, const Column *column) {
  return signed_value((int64_t)cursor->dump->index->tree.files.count);
}

static Value get_bytes(Cursor *cursor, const Column *column) {
  const Tree *tree = &cursor->dump->index->tree;
  uint64_t bytes = 0;
  for (size_t i = 0; i < tree->files.count; i++) bytes += tree->files.items[i].size;
  return signed_value((int64_t)bytes);
}

static Value get_listings(Cursor *cursor, const Column *column) {
  const Dump *dump = cursor->dump;
  if (column->field != EXTENT_DAMAGED && dump->spec.side == BOTH_SIDES && !dump->filter.columns)
    return signed_value((int64_t)dump->index->listings.count);
  int64_t count = 0;
  for (size_t i = 0; i < dump->index->listings.count; i++) {
    const Listing *listing = &dump->index->listings.items[i];
    count += (column->field != EXTENT_DAMAGED || listing->extent == EXTENT_DAMAGED) && dump_keeps(dump, listing);
  }
  return signed_value(count);
}

static bool has_sides(const Index *index) {
  for (size_t i = 0; i < index->tree.files.count; i++) {
    const Format *format = index->files[i].format;
    if (format && text_is_one_of(text_of(format->name), "report superpmi-details")) return true;
  }
  return false;
}

static Value get_is_report(Cursor *cursor, const Column *column) {
  return signed_value(has_sides(cursor->dump->index));
}

static Value get_parses(Cursor *cursor, const Column *column) {
  return signed_value(cursor->dump->index->work->parses);
}

static Value get_alignments(Cursor *cursor, const Column *column) {
  return signed_value(cursor->dump->index->work->alignments);
}

// clang-format off
static const Column columns[] = {
  DUMP_COLUMN,
  {"path", TYPE_TEXT, get_path, .doc = "The path that it was opened with."},
  {"files", TYPE_INTEGER, get_files, .doc = "Files seen, recognised or not."},
  {"bytes", TYPE_INTEGER, get_bytes, .doc = "Their size."},
  {"listings", TYPE_INTEGER, get_listings, .doc = "Its rows in `methods`."},
  {"damaged", TYPE_INTEGER, get_listings, EXTENT_DAMAGED, .doc = "How many of those are damaged."},
  {"filter", TYPE_TEXT, get_filter, .doc = "The filter that it was opened with."},
  {"is_report", TYPE_INTEGER, get_is_report, .doc = "Whether it holds a posted diff or summary, which has both sides."},
  {"parses", TYPE_INTEGER, get_parses, .is_hidden = true, .doc = "How often the code of a listing has been parsed since its files were indexed. Not in `SELECT *`."},
  {"alignments", TYPE_INTEGER, get_alignments, .is_hidden = true, .doc = "How often one has been aligned with another. Not in `SELECT *`."},
};
// clang-format on

static size_t count(const Cursor *cursor) {
  return 1;
}

static const void *row(Cursor *cursor) {
  return cursor->dump;
}

static const DumpRows rows = {count, row};

// With nothing open, the true answer is no rows.
static bool start_listing(Cursor *cursor) {
  bool is_bare = !cursor_has_argument(cursor, 0);
  if (!dump_rows_start(cursor) && is_bare && cursor->error.kind == ERROR_INPUT) cursor->error.kind = ERROR_NONE;
  return !cursor->error.kind;
}

const Table dumps_table = {"dumps",
                           "A row for each open dump.",
                           COLUMNS(columns),
                           .arguments = {DUMP_ARGUMENT},
                           .state_size = sizeof(DumpRowWalk),
                           .start = start_listing,
                           .next = dump_rows_next,
                           .stop = dump_rows_stop,
                           .kind = &rows,
                           .primary_key = "dump"};

static bool require_text(Cursor *cursor, size_t argument) {
  return cursor_argument(cursor, argument).length || fail(&cursor->error, "%s: the argument '%s' is NULL or empty",
                                                          cursor->table->name, cursor->table->arguments[argument].name);
}

bool require_report(const Dump *dump, Error *error) {
  return has_sides(dump->index) ||
         fail(error, "'%s' is not a posted diff, so a second path is needed to compare it with", dump->spec.path.data);
}

bool require_two_inputs(const Dump *base, const Dump *diff, Error *error) {
  bool is_one_pipe = base->index->tree.piped && base->index->tree.fingerprint == diff->index->tree.fingerprint &&
                     base->spec.side == diff->spec.side && !base->filter.columns && !diff->filter.columns;
  return !is_one_pipe || fail(error, "'%s' and '%s' are one pipe or standard input, which can be only one side",
                              base->spec.path.data, diff->spec.path.data);
}

// Opens all of the dumps or none, and makes them the cursor's rows.
static bool open_dumps(Cursor *cursor, const DumpSpec *specs, size_t count) {
  DumpWalk *opened = &((DumpRowWalk *)cursor->state)->dumps;
  Catalog *catalog = &cursor->connection->catalog;
  cursor->connection->openings++;
  if (!vector_reserve(&opened->several, count)) return fail_memory(&cursor->error);
  for (size_t i = 0; i < count; i++) {
    Dump *dump = catalog_prepare(catalog, &specs[i], i ? opened->several.items[0] : NULL, &cursor->error);
    if (!dump) return false;
    opened->several.items[opened->several.count++] = dump;
    if (specs[i].side && !require_report(dump, &cursor->error)) return false;
    if (i && !require_two_inputs(opened->several.items[0], dump, &cursor->error)) return false;
  }
  for (size_t i = 0; i < count; i++) {
    opened->several.items[i] = catalog_install(catalog, opened->several.items[i], &cursor->error);
    if (!opened->several.items[i]) return false;
    dump_retain(opened->several.items[i]);
  }
  connection_drop_retired(cursor->connection);
  return views_install(cursor->connection->db, &cursor->error);
}

static bool start_open(Cursor *cursor) {
  DumpSpec spec = {cursor_argument(cursor, 0), cursor_argument(cursor, 1), cursor_argument(cursor, 2), BOTH_SIDES};
  return require_text(cursor, 0) && require_text(cursor, 1) && open_dumps(cursor, &spec, 1);
}

static bool start_compare(Cursor *cursor) {
  bool is_report = !cursor_argument(cursor, 1).data;
  DumpSpec specs[SIDES] = {
      {LITERAL("base"), cursor_argument(cursor, 0), cursor_argument(cursor, 3), is_report ? BASE_SIDE : BOTH_SIDES},
      {LITERAL("diff"), cursor_argument(cursor, is_report ? 0 : 1), cursor_argument(cursor, 4),
       is_report ? DIFF_SIDE : BOTH_SIDES}};
  unsigned options;
  if (!require_text(cursor, 0) || !comparison_parse_options(cursor_argument(cursor, 2), &options, &cursor->error))
    return false;
  if (!open_dumps(cursor, specs, SIDES)) return false;
  cursor->connection->compare_options = options;
  return true;
}

static bool start_close(Cursor *cursor) {
  Catalog *catalog = &cursor->connection->catalog;
  cursor->connection->openings++;
  if (!require_text(cursor, 0)) return false;
  ((DumpRowWalk *)cursor->state)->dumps.single = catalog_close(catalog, cursor_argument(cursor, 0), &cursor->error);
  return !cursor->error.kind;
}

#define DUMP_FUNCTION(function)                                                                                        \
  COLUMNS(columns), .is_function = true, .state_size = sizeof(DumpRowWalk), .start = (function),                       \
                    .next = dump_rows_next, .stop = dump_rows_stop, .kind = &rows

const Table jit_open_table = {
    "jit_open", "Opens a dump under a name, or opens it again, installs the views, and returns its `dumps` row.",
    DUMP_FUNCTION(start_open),
    .arguments = {
        {"name", "From then on, serves wherever a path does.", true},
        {"path", "A directory, a file or a glob.", true},
        {"filter", "Keeps the listings that match, as in `tier=Tier1`. Its column is left out of pairing.", false}}};

const Table jit_compare_table = {
    "jit_compare", "Opens two dumps as `base` and `diff`, installs the views, and returns their `dumps` rows.",
    DUMP_FUNCTION(start_compare),
    .arguments = {{"base", "A path or an open dump; alone, a posted diff.", true},
                  {"diff", "A path or an open dump.", false},
                  {"options", "As for `diff`.", false},
                  {"base_filter", "As for `jit_open`.", false},
                  {"diff_filter", "As for `jit_open`.", false}}};

const Table jit_close_table = {"jit_close", "Closes a dump, frees its memory, and returns its last `dumps` row.",
                               DUMP_FUNCTION(start_close),
                               .arguments = {{"name", "Its name, or the path that a table was given.", true}}};
