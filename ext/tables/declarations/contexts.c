// The lines of SuperPMI's details CSV. The figures are in the index; texts are read from the spool when asked for.
#include "base/json.h"
#include "formats/report/details.h"
#include "formats/report/numbers.h"
#include "formats/report/superpmi_names.h"
#include "tables/driver/dump_walk.h"

enum { READ_AHEAD = 64 << 10 };

typedef struct {
  DumpWalk dumps;
  size_t next_record, next_context;
  uint64_t rows_before; // in the dump's earlier files
  const DetailsFile *file;
  Arena names;
  Text file_name, target, collection;
  Buffer window; // of the file's text
  size_t window_start;
} State;

static Value get_file_text(Cursor *cursor, const Column *column) {
  return text_value(*(const Text *)(const void *)((const char *)cursor->state + column->field));
}

static Value get_result(Cursor *cursor, const Column *column) {
  const Context *context = cursor->item;
  return string_value(column->field == ROLE_BASE_RESULT ? context->base_result : context->diff_result);
}

// Unknown after an error.
static Text read_line(Cursor *cursor) {
  State *state = cursor->state;
  const Context *context = cursor->item;
  Buffer *window = &state->window;
  if (!window->length || context->start + context->length > state->window_start + window->length) {
    size_t wanted = MAX_OF(context->length, (size_t)READ_AHEAD);
    buffer_clear(window);
    state->window_start = context->start;
    char *space = buffer_space(window, wanted);
    if (!space) {
      fail_memory(&cursor->error);
      return NO_TEXT;
    }
    int code =
        os_read(cursor->dump->index->spool.file, state->file->offset + context->start, space, wanted, &window->length);
    if (code) {
      fail(&cursor->error, "the temporary copy of %.*s cannot be read: %s", TEXT_ARGS(state->file_name),
           os_reason(code).text);
      return NO_TEXT;
    }
  }
  return text_head(text_from(buffer_text(window), context->start - state->window_start), context->length);
}

// A cell has each of its quotes twice.
static void append_unquoted(Buffer *buffer, Text cell, void (*append)(Buffer *buffer, Text text)) {
  for (const char *twice; (twice = text_find(cell, LITERAL("\"\""))) != NULL;) {
    append(buffer, text_between(cell.data, twice + 1));
    cell = text_between(twice + 2, text_end(cell));
  }
  append(buffer, cell);
}

static Value finish_text(Cursor *cursor) {
  if (cursor->text.failed) fail_memory(&cursor->error);
  return cursor->text.length ? text_value(buffer_text(&cursor->text)) : NULL_VALUE;
}

static Value get_cell(Cursor *cursor, const Column *column) {
  const DetailsFile *file = ((const State *)cursor->state)->file;
  size_t wanted = 0;
  while (wanted < file->column_count && file->columns[wanted].role != column->field) wanted++;
  if (wanted == file->column_count) return NULL_VALUE;
  Text line = read_line(cursor);
  for (size_t i = 0; i < wanted; i++) details_take_cell(&line, file->separator);
  Text cell = details_take_cell(&line, file->separator);
  if (cell.length && !text_find_char(cell, '"')) return text_value(cell);
  buffer_clear(&cursor->text);
  append_unquoted(&cursor->text, cell, buffer_append);
  return finish_text(cursor);
}

static bool is_json_number(Text cell) {
  text_take(&cell, LITERAL("-"));
  if (text_at(cell, 0) == '0' && is_digit(text_at(cell, 1))) return false;
  if (text_last(cell) == '.' || text_contains(cell, LITERAL(".e"))) return false;
  return !isnan(text_take_real(&cell)) && !cell.length;
}

static void append_json_string(Buffer *json, Text cell) {
  buffer_append_char(json, '"');
  append_unquoted(json, cell, json_append_text);
  buffer_append_char(json, '"');
}

static Value get_extra(Cursor *cursor, const Column *column) {
  const DetailsFile *file = ((const State *)cursor->state)->file;
  Buffer *json = &cursor->text;
  Text line = read_line(cursor);
  buffer_clear(json);
  buffer_append_char(json, '{');
  for (size_t i = 0; i < file->column_count; i++) {
    Text cell = details_take_cell(&line, file->separator);
    if (file->columns[i].role != ROLE_EXTRA) continue;
    if (json->length > 1) buffer_append_char(json, ',');
    append_json_string(json, file->columns[i].name);
    buffer_append_char(json, ':');
    PlainNumber plain;
    Text number =
        file->decimal_mark == '.' && is_json_number(cell) ? cell : plain_number(cell, file->decimal_mark, &plain);
    if (!cell.length || number.data == cell.data || is_json_number(number)) {
      buffer_append(json, cell.length ? number : LITERAL("null"));
    } else {
      append_json_string(json, cell);
    }
  }
  buffer_append_char(json, '}');
  return finish_text(cursor);
}

// clang-format off
static const Column columns[] = {
  DUMP_COLUMN,
  {"file", TYPE_TEXT, get_file_text, offsetof(State, file_name), .key = KEY_FILE, .doc = "The CSV, relative to the dump."},
  {"target", TYPE_TEXT, get_file_text, offsetof(State, target), .doc = "The system and architecture in the collection's name, such as `linux x64`."},
  {"collection", TYPE_TEXT, get_file_text, offsetof(State, collection), .doc = "The collection that the CSV's name or directory gives, ending in `.mch`."},
  {"context", FIELD(Context, context), .doc = "The compilation's number in its collection."},
  {"name", TYPE_TEXT, get_cell, ROLE_NAME, .doc = "The method, where the CSV names it."},
  {"tier", TYPE_TEXT, get_cell, ROLE_TIER, .doc = "Its tier, where the CSV names it."},
  {"minopts", FIELD(Context, minopts), .doc = "Whether it was compiled without optimisation."},
  {"has_diff", FIELD(Context, has_diff), .doc = "Whether the two JITs made different code."},
  {"base_result", TYPE_TEXT, get_result, ROLE_BASE_RESULT, .doc = "`Success`, `Miss` or `Error`."},
  {"diff_result", TYPE_TEXT, get_result, ROLE_DIFF_RESULT, .doc = "The same for the diff JIT, or for the only one of a plain replay."},
  {"base_size", FIELD(Context, base_size), .doc = "Bytes of code; NULL if the compilation made none."},
  {"diff_size", FIELD(Context, diff_size), .doc = "The same for the diff JIT. It is a size, not a delta."},
  {"base_perf_score", FIELD(Context, base_perf_score), .doc = "The base JIT's estimate of the method's cost."},
  {"diff_perf_score", FIELD(Context, diff_perf_score), .doc = "The diff JIT's."},
  {"base_jit_instructions", FIELD(Context, base_jit_instructions), .doc = "Instructions that the base JIT executed while compiling, not those it emitted."},
  {"diff_jit_instructions", FIELD(Context, diff_jit_instructions), .doc = "The same for the diff JIT."},
  {"extra", TYPE_TEXT, get_extra, .doc = "All other cells, as a JSON object with the header's names."},
};
// clang-format on

static bool start(Cursor *cursor) {
  return dump_walk_start(&((State *)cursor->state)->dumps, cursor);
}

static bool enter_file(Cursor *cursor, const Record *record) {
  State *state = cursor->state;
  const SourceFile *source = &cursor->dump->index->tree.files.items[record->file];
  if (record->kind != &superpmi_details_format) return true;
  if (!key_allows(cursor, KEY_FILE, source->name)) {
    state->rows_before += ((const DetailsFile *)record->row)->count;
    return true;
  }
  state->file = record->row;
  state->next_context = 0;
  state->file_name = source->name;
  buffer_clear(&state->window);
  arena_reset(&state->names);
  state->collection = collection_in_path(&state->names, text_of(source->path));
  state->target = target_of_collection(&state->names, state->collection);
  return !state->names.failed || fail_memory(&cursor->error);
}

static bool next(Cursor *cursor) {
  State *state = cursor->state;
  while (!state->file || state->next_context == state->file->count) {
    state->rows_before += state->file ? state->file->count : 0;
    state->file = NULL;
    if (cursor->dump && dump_has_file_rows(cursor->dump) && state->next_record < cursor->dump->index->records.count) {
      if (!enter_file(cursor, &cursor->dump->index->records.items[state->next_record++])) return false;
      continue;
    }
    state->next_record = state->rows_before = 0;
    cursor->dump = dump_walk_next(&state->dumps);
    if (!cursor->dump) return false;
  }
  cursor->rowid = (int64_t)((uint64_t)cursor->dump->first_id << 32 | (state->rows_before + state->next_context));
  cursor->item = &state->file->contexts[state->next_context++];
  return true;
}

static void stop(Cursor *cursor) {
  State *state = cursor->state;
  buffer_free(&state->window);
  arena_free(&state->names);
  dump_walk_stop(&state->dumps, cursor);
}

const Table contexts_table = {"contexts",
                              "A row for each line of SuperPMI's details CSV.",
                              COLUMNS(columns),
                              .arguments = {DUMP_ARGUMENT},
                              .rows_per_listing = 1,
                              .state_size = sizeof(State),
                              .start = start,
                              .next = next,
                              .stop = stop};
