#include "tables/driver/fact_rows.h"

// The text is read again, but not parsed.
static Value get_lines(Cursor *cursor, const Column *column) {
  const FactRowWalk *walk = cursor->state;
  int side = (int)column->field;
  Catalog *catalog = &cursor->connection->catalog;
  Body *body = body_cache_acquire(&catalog->cache, &catalog->loader, walk->pairs.comparison->dumps[side]->index,
                                  pair_walk_listing(&walk->pairs, side), &cursor->error);
  if (body) edit_write_lines(walk->facts, cursor->item, side, body->text, &cursor->text);
  body_cache_release(body);
  return cursor->text.length ? text_value(buffer_text(&cursor->text)) : NULL_VALUE;
}

static Value get_kind(Cursor *cursor, const Column *column) {
  return string_value(hunk_kind_names[((const Edit *)cursor->item)->kind]);
}

static Value get_seqs(Cursor *cursor, const Column *column) {
  edit_write_seqs(((const FactRowWalk *)cursor->state)->facts, cursor->item, (int)column->field, &cursor->text);
  return text_value(buffer_text(&cursor->text));
}

static Value get_indirect_delta(Cursor *cursor, const Column *column) {
  return signed_value(((const EditCall *)cursor->item)->indirect_delta);
}

// clang-format off
static const Column edit_columns[] = {
  ID_COLUMNS,
  {"hunk", FIELD(Edit, hunk), .key = KEY_SEQ, .doc = "The hunk's number in `diff_lines`."},
  {"removed", TYPE_TEXT, get_lines, BASE, .doc = "The lines removed; NULL if there are none."},
  {"added", TYPE_TEXT, get_lines, DIFF, .doc = "The lines added; NULL if there are none."},
  {"signature", KEPT_NAME(Edit, signature), .doc = "The edit without registers, slots, labels and addresses, which other methods may share."},
  {"removed_count", FIELD(Edit, instructions[BASE]), .doc = "Instructions removed."},
  {"added_count", FIELD(Edit, instructions[DIFF]), .doc = "Instructions added."},
  {"base_first", ORDINAL(Edit, first[BASE]), .doc = "The `seq` of the first instruction removed."},
  {"base_last", ORDINAL(Edit, last[BASE]), .doc = "That of the last."},
  {"diff_first", ORDINAL(Edit, first[DIFF]), .doc = "The `seq` of the first instruction added."},
  {"diff_last", ORDINAL(Edit, last[DIFF]), .doc = "That of the last."},
  {"kind", TYPE_TEXT, get_kind, .doc = "`code`, `frame` (all changes to prologs and epilogs, with other code between its lines), `target` or `move`."},
  {"base_seqs", TYPE_TEXT, get_seqs, BASE, .doc = "The `seq` of each instruction removed, as a JSON array."},
  {"diff_seqs", TYPE_TEXT, get_seqs, DIFF, .doc = "That of each one added."},
};

static const Column call_columns[] = {
  ID_COLUMNS,
  {"hunk", FIELD(EditCall, hunk), .key = KEY_SEQ, .doc = "The edit."},
  {"callee", KEPT_NAME(EditCall, callee), .doc = "The method called."},
  {"removed_count", FIELD(EditCall, counts[BASE]), .doc = "The calls of it that the edit removes."},
  {"added_count", FIELD(EditCall, counts[DIFF]), .doc = "Those that it adds."},
  {"has_several_forms", FIELD(EditCall, has_several_forms), .doc = "Whether their operands differ, as those of a direct and an indirect call do."},
  {"indirect_delta", TYPE_INTEGER, get_indirect_delta, .doc = "The indirect calls that it adds, less those that it removes."},
};

static const Column mnemonic_columns[] = {
  ID_COLUMNS,
  {"mnemonic", KEPT_NAME(NameCount, name), .doc = "As printed."},
  {"removed_count", FIELD(NameCount, counts[BASE]), .doc = "The instructions with it that the pair's edits remove."},
  {"added_count", FIELD(NameCount, counts[DIFF]), .doc = "Those that they add."},
};

const Table edits_table = {
  "edits", "A row for each hunk of each changed pair, but for those that only rename registers, slots or labels.",
  COLUMNS(edit_columns), .rows_per_listing = 20, FACT_ROWS(NEED_EDITS, FACT_EDITS, offsetof(Edit, hunk)),
  .primary_key = "diff_id, hunk"};

const Table edit_calls_table = {
  "edit_calls", "A row for each edit and each method that its instructions call.",
  COLUMNS(call_columns), .rows_per_listing = 5, FACT_ROWS(NEED_EDITS, FACT_EDIT_CALLS, offsetof(EditCall, hunk))};

const Table pair_mnemonics_table = {
  "pair_mnemonics", "A row for each changed pair and each mnemonic of which it gains or loses some.",
  COLUMNS(mnemonic_columns), .rows_per_listing = 4, FACT_ROWS(NEED_EDITS, FACT_MNEMONICS, 0)};
// clang-format on
