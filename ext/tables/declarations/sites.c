#include "analysis/sites/sites.h"

#include "tables/driver/instruction_rows.h"

static const Site *site_at(const Cursor *cursor) {
  return cursor->item;
}

static Value get_kind(Cursor *cursor, const Column *column) {
  SiteKind kind = site_at(cursor)->kind;
  return string_value(site_kind_names[kind == SITE_COVARIANCE_CHECK ? SITE_CAST : kind]);
}

static Value get_detail(Cursor *cursor, const Column *column) {
  const Site *site = site_at(cursor);
  if (site->kind == SITE_COVARIANCE_CHECK) buffer_append(&cursor->text, LITERAL("covariance check "));
  if (site->kind == SITE_COVARIANCE_CHECK && !site->is_inside_helper) buffer_append(&cursor->text, LITERAL("by "));
  if (site->is_inside_helper) buffer_append(&cursor->text, LITERAL("inside "));
  buffer_append(&cursor->text, site->detail);
  return text_value(buffer_text(&cursor->text));
}

static Value get_loop(Cursor *cursor, const Column *column) {
  return ordinal_value(loop_label(cursor->body, loop_of_instruction(cursor->body, site_at(cursor)->instruction)));
}

static Value get_block(Cursor *cursor, const Column *column) {
  return ordinal_value(cursor->body->instructions.items[site_at(cursor)->instruction].block);
}

static Value get_loop_depth(Cursor *cursor, const Column *column) {
  return count_value(loop_depth_of(cursor->body, site_at(cursor)->instruction));
}

static Value get_is_hot(Cursor *cursor, const Column *column) {
  return count_value(is_hot_site(cursor->body, site_at(cursor)));
}

static Value get_is_throwing(Cursor *cursor, const Column *column) {
  return site_at(cursor)->is_at_handler ? NULL_VALUE
                                        : signed_value(is_throwing(cursor->body, site_at(cursor)->instruction));
}

// clang-format off
static const Column columns[] = {
  DUMP_COLUMN,
  METHOD_ID_COLUMN,
  {"seq", ORDINAL(Site, instruction), .key = KEY_SEQ, .doc = "The branch that checks, the call of a helper, or the instruction that polls or may fault."},
  {"kind", TYPE_TEXT, get_kind, .doc = "`bounds check`, `overflow check`, `null check`, `cast`, `allocation`, `write barrier`, `static-init check` or `poll`."},
  {"detail", TYPE_TEXT, get_detail, .doc = "The helper that it calls or fails to; `inside X` for work that X hides; `implicit` or `explicit` for a null check, `safepoint` or `at return` for a poll."},
  {"loop", TYPE_INTEGER, get_loop, .doc = "The innermost loop around it; NULL outside loops."},
  {"is_hot", TYPE_INTEGER, get_is_hot, .doc = "Whether it is in a loop, and on neither a slow copy nor a throwing path; NULL if the text does not tell."},
  {"is_throwing", TYPE_INTEGER, get_is_throwing, .doc = "Whether every way on from it throws or deoptimises."},
  {"block", TYPE_INTEGER, get_block, .doc = "The block that holds it."},
  {"loop_depth", TYPE_INTEGER, get_loop_depth, .doc = "As in `instructions`."},
};
// clang-format on

static RowRange range(const Cursor *cursor, const Body *body) {
  return INSTRUCTION_ROWS(cursor, body, &body->sites->found, Site);
}

static const void *row(const Cursor *cursor, size_t index) {
  return &cursor->body->sites->found.items[index];
}

const Table sites_table = {"sites", "A row for each check, allocation, barrier and poll, as `helper_kinds` tells them.",
                           COLUMNS(columns), .rows_per_listing = 4,
                           BODY_ROWS((&(const BodyRows){PART_SITES, range, row}))};
