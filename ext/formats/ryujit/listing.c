// From the bounds that the scan found to an entry of the index, and the verdict on whether it is whole.
#include "base/utf8.h"
#include "formats/ryujit/scan.h"
#include "source/decode.h"

const Bounds blank_bounds = {.line = 0};

static const Traits *read_traits(Scan *scan, const Bounds *bounds, Text comments, Text tier, int32_t *osr_entry) {
  for (size_t i = 0; i < MIN_OF(scan->known_count, COUNT_OF(scan->known)) && !bounds->is_jitdump; i++) {
    const KnownComments *known = &scan->known[i];
    if (!text_starts(comments, (Text){known->text, known->length}) || !text_equal(tier, known->tier)) continue;
    *osr_entry = known->osr_entry;
    return known->traits;
  }
  Traits traits = {.format = &ryujit_format, .dialect = bounds->is_jitdump ? DIALECT_JITDUMP : 0};
  traits.tags[TAG_TIER] = tier;
  size_t length = ryujit_read_comments(comments, &traits, osr_entry);
  const Traits *kept = batch_traits(scan->batch, &traits);
  bool is_reusable = !bounds->is_jitdump && length < comments.length && length <= sizeof scan->known->text;
  if (!kept || !is_reusable || !scan->batch->takes_shortcuts) return kept;
  KnownComments *known = &scan->known[scan->known_count++ % COUNT_OF(scan->known)];
  *known = (KnownComments){
      .length = length, .tier = tier.length ? kept->tags[TAG_TIER] : NO_TEXT, .traits = kept, .osr_entry = *osr_entry};
  memcpy(known->text, comments.data, length);
  return kept;
}

// In a JitDump the last table of locals is followed by much else.
static int32_t jitdump_frame_size(Text head) {
  int32_t size = UNKNOWN;
  while ((head = text_after(head, LITERAL("; Lcl frame size = "))).data) size = text_take_int32(&head);
  return size;
}

static void report_damage(Batch *batch, Listing *listing, uint64_t line, const char *kind, const char *why) {
  if (listing->extent == EXTENT_DAMAGED) return;
  mark_damaged(listing);
  batch_add_problem(batch, listing, (int64_t)line, kind, "%.*s: %s", TEXT_ARGS(name_to_show(listing_name(listing))),
                    why);
}

// A number at the very end of a file may have lost digits. No instruction is shorter than a byte.
static bool is_size_plausible(const Body *body) {
  int64_t least = 0;
  for (size_t i = 0; i < body->instructions.count; i++) {
    const Instruction *instruction = &body->instructions.items[i];
    least = MAX_OF(least, instruction->offset) + !text_equal(instruction->mnemonic, LITERAL("align"));
  }
  return body->listing->size >= least;
}

// Reads all of a listing that looks suspect, which is rare enough to do during the index pass.
static void examine(Batch *batch, Listing *listing, const Bounds *bounds, bool may_be_mixed) {
  Arena arena = {0};
  char *padded = arena_array(&arena, char, bounds->text.length + TEXT_PADDING);
  Body body = {0};
  if (padded) {
    memset((char *)memcpy(padded, bounds->text.data, bounds->text.length) + bounds->text.length, '\n', TEXT_PADDING);
    body_init(&body, listing, &arena, (Text){padded, bounds->text.length});
    body.takes_shortcuts = batch->takes_shortcuts;
  }
  if (!padded || !format_read(&body, PART_LAYOUT | (bounds->footer ? 0 : PART_MEANING), batch->memo)) {
    fail_memory(&batch->error);
  } else if (bounds->may_be_cut && (!is_closed(&body) || stops_inside_line(bounds->text))) {
    report_damage(batch, listing, bounds->line, PROBLEM_CUT_OFF, "it has no footer");
  } else if (bounds->lacks_line_end && listing->prolog_size == UNKNOWN && !is_size_plausible(&body)) {
    report_damage(batch, listing, bounds->last_line, PROBLEM_CUT_OFF, "the file ends inside its footer");
  } else if (may_be_mixed && body.blocks.count && !body.blocks.items[0].label.data) {
    report_damage(batch, listing, bounds->line, PROBLEM_INTERLEAVED, "its text is mixed with another writer's");
  } else {
    bool is_damaged = body.garbled || (may_be_mixed && body.problems.count);
    for (size_t i = 0; i < (is_damaged ? 1 : body.problems.count); i++) {
      const Problem *problem = &body.problems.items[i];
      batch_add_problem(batch, listing, problem->line, problem->kind, "%.*s: %s",
                        TEXT_ARGS(name_to_show(listing_name(listing))), problem->message.data);
    }
    if (is_damaged) mark_damaged(listing);
    listing->may_hide_others = is_damaged && bounds->footer && bounds->survey.has_odd_groups;
    listing->checked = true;
  }
  arena_free(&arena);
}

// A Checked build's footer ends in the method's name, so one that stops before it was cut.
static bool is_footer_cut(const Bounds *bounds, const Listing *listing, Text footer_name) {
  Text footer = text_between(bounds->footer, text_end(bounds->text));
  bool is_disasmo = text_at(footer, RYUJIT_FOOTER.length) == ':';
  bool is_checked = !is_disasmo && (text_find_char(footer, ',') || listing->frame_size != UNKNOWN);
  return bounds->lacks_line_end && is_checked && !footer_name.length;
}

static void judge(Scan *scan, Listing *listing, const Bounds *bounds, Text footer_name) {
  Batch *batch = scan->batch;
  if (bounds->is_pasted) {
    examine(batch, listing, bounds, false);
  } else if (!bounds->footer) {
    report_damage(batch, listing, bounds->line, bounds->ends_mid_line ? PROBLEM_INTERLEAVED : PROBLEM_CUT_OFF,
                  bounds->ends_mid_line ? "another listing starts in the middle of one of its lines"
                                        : "it has no footer");
  } else if (bounds->ends_mid_line) {
    report_damage(batch, listing, bounds->line, PROBLEM_INTERLEAVED, "its text is mixed with another writer's");
  } else if (listing->size == UNKNOWN || is_footer_cut(bounds, listing, footer_name)) {
    report_damage(batch, listing, bounds->line, PROBLEM_CUT_OFF, "its footer is incomplete, or has no readable size");
  } else if (footer_name.length && !text_equal(footer_name, listing_name(listing)) && utf8_is_valid(footer_name)) {
    report_damage(batch, listing, bounds->line, PROBLEM_CUT_OFF, "the footer that follows it names another method");
    listing->may_hide_others = true;
  } else if (bounds->has_odd_line && !bounds->is_jitdump && !footer_name.length &&
             ryujit_is_header_split(bounds->text)) {
    report_damage(batch, listing, bounds->line, PROBLEM_INTERLEAVED, "its header is wrapped, or split by other output");
  } else if (bounds->has_odd_line || bounds->lacks_line_end || bounds->starts_mid_line || scan->was_unfinished ||
             bounds->survey.has_odd_groups) {
    examine(batch, listing, bounds, bounds->starts_mid_line || scan->was_unfinished);
  } else if (batch->takes_shortcuts) {
    survey_vouch(&bounds->survey, listing);
  }
}

static void judge_fragment(Scan *scan, Listing *listing, const Bounds *bounds) {
  Text first = bounds->text;
  // Someone copied the code alone. Later in a file, a missing header is damage.
  bool starts_well = ryujit_take_label(&first) == 1 || scan->is_fenced;
  if (bounds->is_pasted || (!scan->has_listing && starts_well && listing->size != UNKNOWN && !bounds->lacks_line_end)) {
    listing->extent = EXTENT_EXCERPT;
    batch_add_problem(scan->batch, listing, (int64_t)bounds->line, PROBLEM_NO_HEADER, "the listing has no header");
    examine(scan->batch, listing, bounds, false);
  } else {
    report_damage(scan->batch, listing, bounds->line, PROBLEM_NO_HEADER, "it has no header");
  }
}

static void distrust_latest(Scan *scan, uint64_t line) {
  if (!scan->latest) return;
  report_damage(scan->batch, &scan->batch->listings.items[scan->latest - 1], line, PROBLEM_INTERLEAVED,
                "it began inside another listing, and the rest of one of them follows it");
}

static void add_listing(Scan *scan, const Bounds *bounds) {
  Listing listing = blank_listing;
  Text text = bounds->text;
  Text footer_name = NO_TEXT;
  listing.line = bounds->line <= UINT32_MAX ? (uint32_t)bounds->line : 0;
  listing.code_end = (uint32_t)text.length;
  if (bounds->footer) {
    Text footer = text_between(bounds->footer, text_end(text));
    size_t metrics = ryujit_read_footer(text_take_line(&footer), &listing, &footer_name);
    listing.code_end = (uint32_t)((size_t)(bounds->footer - text.data) + metrics);
  }
  const char *code = bounds->code ? bounds->code : bounds->footer ? bounds->footer : text_end(text);
  listing.code_start = (uint32_t)(code - text.data);
  if (!bounds->code && listing.size > 0) listing.extent = EXTENT_EXCERPT;
  if (bounds->is_pasted) {
    listing.extent = EXTENT_EXCERPT;
    listing.code_end = listing.code_start + (uint32_t)length_without_prose(text_between(code, text_end(text)));
    text.length = listing.code_end;
  }

  Text comments = text_head(text, listing.code_start);
  listing.frame_size = bounds->is_jitdump ? jitdump_frame_size(comments) : ryujit_frame_size(comments);
  Text name = bounds->has_header ? ryujit_header_name(text_take_line(&comments)) : footer_name;
  Text tier = ryujit_split_tier(&name);
  Text footer_tier = ryujit_split_tier(&footer_name);
  if (!bounds->has_header && scan->has_listing && !bounds->is_pasted && (!name.length || scan->was_interrupting)) {
    batch_add_problem(scan->batch, NULL, (int64_t)bounds->line, PROBLEM_NO_HEADER,
                      "the rest of a listing, without its header");
    if (scan->was_interrupting) distrust_latest(scan, bounds->line);
    return;
  }
  listing.traits = read_traits(scan, bounds, comments, tier.length ? tier : footer_tier, &listing.osr_entry);
  Listing *added = batch_add_listing(scan->batch, &listing, name, text);
  scan->latest = added ? scan->batch->listings.count : 0;
  if (added && bounds->has_header) judge(scan, added, bounds, footer_name);
  if (added && !bounds->has_header) judge_fragment(scan, added, bounds);
  if (added && added->checked && !scan->is_tidy) scan->needs_tidying |= has_odd_spacing(text) || find_wide_text(text);
}

static bool has_fence(Text text) {
  while (text.length) {
    if (is_fence(text_take_line(&text))) return true;
  }
  return false;
}

// A line of a program's output may look like an instruction, or like a bare header.
static bool is_stray(const Bounds *bounds) {
  if (bounds->footer) return false;
  return bounds->has_header ? bounds->has_bare_header && !bounds->code : !text_contains(bounds->text, LITERAL("G_M"));
}

void scan_add_listing(Scan *scan, const Bounds *bounds) {
  bool is_suspect = !bounds->footer || !bounds->has_header || bounds->has_odd_line;
  if (is_suspect && is_stray(bounds)) return;
  if (is_suspect && scan->may_be_pasted && !bounds->is_jitdump)
    scan->needs_tidying |= !bounds->footer || !bounds->has_header || has_fence(bounds->text);
  if (scan->is_owner) add_listing(scan, bounds);
  scan->has_listing = true;
  if (!bounds->has_header) return;
  scan->was_interrupting = scan->was_unfinished;
  scan->was_unfinished = !bounds->footer && !bounds->is_pasted;
}

// `; Variable debug info: 2 live ranges, 1 vars for method NAME` comes some way after the footer.
void scan_read_debug_info(Scan *scan, Text line) {
  if (!scan->latest) return;
  Listing *listing = &scan->batch->listings.items[scan->latest - 1];
  Text name = text_trim_end(text_after(line, LITERAL(" for method ")));
  ryujit_split_tier(&name);
  if (!text_equal(name, listing_name(listing))) return;
  Text ranges = text_after(line, LITERAL(": "));
  Text variables = text_after(line, LITERAL(", "));
  Extras extras = NO_EXTRAS;
  extras.debug_range_count = text_take_integer(&ranges);
  extras.debug_var_count = text_take_integer(&variables);
  listing->extras = batch_extras(scan->batch, &extras);
}
