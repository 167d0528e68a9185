// The listings of a report or a paste: each from its name line to its footer, or to where its text ends.
#include "base/hash.h"
#include "formats/benchmarkdotnet/benchmarkdotnet.h"
#include "formats/native_code.h"

typedef struct {
  const char *start, *code, *end; // `start` is NULL between methods
  int64_t first_line;
  Text name;
  Labels labels;
  bool is_benchmark, has_label, has_gap;
} Method;

typedef struct {
  const Document *document;
  Batch *batch;
  int64_t line;
  HashMap sides; // the listings of the diffs, by name and size
  Traits traits; // of the case
  Text excuse;   // why the methods listed next could not be disassembled
  Method method;
  bool has_footers; // anywhere in the file
  bool is_fenced, follows_blank;
  bool starts_fence; // no method has begun since the last fence
} Reader;

static uint32_t *side_like(const Reader *reader, Text name, int32_t size) {
  return hash_map_slot(&reader->sides, hash_mix(hash_text(name), (uint32_t)size));
}

// `damage` says what is wrong with the listing, or is NULL.
static void add_method(Reader *reader, const char *code_end, int32_t size, const char *damage) {
  Batch *batch = reader->batch;
  const Method *method = &reader->method;
  if (method->is_benchmark) reader->traits.tags[TAG_BENCHMARK] = method->name;
  // A post that shows a listing and then its diff has not gained a method.
  if (size != UNKNOWN && *side_like(reader, method->name, size)) return;
  Listing listing = blank_listing;
  listing.traits = batch_traits(batch, &reader->traits);
  listing.line = method->first_line <= UINT32_MAX ? (uint32_t)method->first_line : 0;
  listing.code_end = (uint32_t)(code_end - method->start);
  listing.code_start = method->code ? (uint32_t)(method->code - method->start) : listing.code_end;
  listing.size = damage ? UNKNOWN : size;
  listing.extent = damage ? EXTENT_DAMAGED : size == UNKNOWN || method->has_gap ? EXTENT_EXCERPT : EXTENT_WHOLE;
  if (method->has_gap) atomic_init(&listing.instruction_count, UNKNOWN);
  const Listing *added = batch_add_listing(batch, &listing, method->name, text_between(method->start, method->end));
  if (added && damage) {
    const char *kind = method->labels.is_mixed ? PROBLEM_INTERLEAVED : PROBLEM_CUT_OFF;
    batch_add_problem(batch, added, method->first_line, kind, "%.*s %s", TEXT_ARGS(name_to_show(method->name)), damage);
  }
}

// `is_cut` says that a footer should have come. Without a name, only labels tell code from prose.
static void finish_without_footer(Reader *reader, bool is_cut) {
  const Method *method = &reader->method;
  if (method->start && (method->name.data ? method->code || is_cut : method->has_label))
    add_method(reader, method->end, UNKNOWN, is_cut ? "stops before its `Total bytes of code`" : NULL);
  reader->method.start = NULL;
}

// Something other than its closing fence ends a method.
static void interrupt(Reader *reader) {
  finish_without_footer(reader, reader->has_footers && !reader->method.has_gap);
}

static void read_footer(Reader *reader, Text line, Text content) {
  Method *method = &reader->method;
  if (!method->start || !method->name.data) {
    batch_add_problem(reader->batch, NULL, reader->line, PROBLEM_CUT_OFF,
                      "the method that ends here has no name line, and was not read");
  } else {
    Text figure = text_trim_start(text_from(content, FOOTER.length));
    int32_t size = text_take_int32(&figure);
    bool ends_file = reader->is_fenced && text_end(line) == text_end(reader->document->text);
    bool lacks_label = !method->has_gap && labels_last_missing(&method->labels) != UNKNOWN;
    bool skips_label = !method->has_gap && labels_skip_number(&method->labels);
    method->end = text_end(line);
    add_method(reader, line.data, size,
               size == UNKNOWN || ends_file ? "stops within its `Total bytes of code`"
               : method->labels.is_mixed    ? "runs into another method: a label occurs twice, or is not its own"
               : lacks_label                ? "has lost lines: it branches to a label that it lacks"
               : skips_label                ? "has lost lines: its labels skip a number"
                                            : NULL);
  }
  method->start = NULL;
}

static void begin_method(Reader *reader, Text line, Text name) {
  // A callee has a fence of its own. Several methods in one were gathered by hand, from several cases.
  bool is_benchmark = !reader->starts_fence || !reader->traits.tags[TAG_BENCHMARK].data;
  reader->method = (Method){line.data, NULL, text_end(line), reader->line, name, .is_benchmark = is_benchmark};
  reader->starts_fence = false;
}

static void continue_method(Reader *reader, Text line, Text content, BdnLine kind) {
  Method *method = &reader->method;
  method->end = text_end(line);
  if (content.data[0] == ';') return;
  if (!method->code) method->code = line.data;
  method->has_gap |= kind == BDN_GAP;
  method->has_label |= kind == BDN_LABEL;
  labels_note(&method->labels, content);
  if (kind == BDN_LABEL)
    method->is_benchmark = text_starts(content, LITERAL("M00_")) || !reader->traits.tags[TAG_BENCHMARK].data;
  bool is_code = is_lower(content.data[0]) && (method->name.data || method->has_label);
  if (reader->traits.arch == ARCH_UNKNOWN && is_code) reader->traits.arch = native_arch_of(content);
}

static void read_fence(Reader *reader, Text content) {
  bool closes = reader->is_fenced && !is_word(text_last(content));
  if (closes && !reader->traits.tags[TAG_JOB].data) {
    finish_without_footer(reader, false);
  } else if (closes || !reader->is_fenced) {
    interrupt(reader);
  } else {
    finish_without_footer(reader, true);
  }
  reader->is_fenced = !closes;
}

// A blank line and unindented words end a paste that has neither a fence nor a footer.
static bool is_prose(const Reader *reader, Text line, Text content, BdnLine kind) {
  if (reader->is_fenced || (kind != BDN_OTHER && kind != BDN_EXCUSE && kind != BDN_INSTRUCTION)) return false;
  bool is_indented = content.data - line.data > 2 || text_at(line, 0) == '\t';
  return !is_indented && !text_contains(content, LITERAL("  ")) && (reader->follows_blank || !reader->method.start);
}

static void read_between_methods(Reader *reader, Text content, BdnLine kind) {
  if (kind == BDN_EXCUSE && !bdn_diff_title(content).data) {
    content = text_from(content, 2);
    reader->excuse = text_take_until(&content, '*');
  } else if (reader->excuse.length && text_matches(content, LITERAL("*.*(*)"))) {
    batch_add_problem(reader->batch, NULL, reader->line, PROBLEM_NO_CODE,
                      "BenchmarkDotNet did not disassemble %.*s: %.*s", TEXT_ARGS(content), TEXT_ARGS(reader->excuse));
  }
}

// Source that is not indented may look like a name line, but a line of carets follows it.
static bool is_underlined(Text after) {
  return text_matches(bdn_content(text_take_line(&after)), LITERAL(";*^"));
}

static void read_line(Reader *reader, Text line, Text after) {
  Text content = bdn_content(line);
  BdnLine kind = bdn_classify(content);
  const Method *method = &reader->method;
  if (kind <= BDN_HEADING) reader->excuse = NO_TEXT;
  if (kind == BDN_FENCE) {
    read_fence(reader, content);
  } else if (kind == BDN_HEADING) {
    finish_without_footer(reader, reader->is_fenced || reader->has_footers);
    text_take_word(&content);
    reader->traits = bdn_read_case(reader->document, content);
    reader->is_fenced = false;
  } else if (kind == BDN_FOOTER) {
    read_footer(reader, line, content);
  } else if (kind == BDN_NAME && (!method->start || !method->name.data || (method->code && !is_underlined(after)))) {
    interrupt(reader);
    begin_method(reader, line, text_from(content, 2));
  } else if (is_prose(reader, line, content, kind) && !(method->start && method->name.data && reader->has_footers)) {
    finish_without_footer(reader, false);
    read_between_methods(reader, content, kind);
  } else if (kind != BDN_BLANK && (method->start || kind >= BDN_LABEL)) {
    if (!method->start) begin_method(reader, line, NO_TEXT);
    continue_method(reader, line, content, kind);
  } else {
    read_between_methods(reader, content, kind);
  }
  reader->starts_fence |= kind == BDN_FENCE || kind == BDN_HEADING;
  reader->follows_blank = kind == BDN_BLANK;
}

void bdn_add_listings(const Document *document, size_t first_side) {
  Batch *batch = document->batch;
  Reader reader = {document, batch, .traits = bdn_read_case(document, NO_TEXT)};
  reader.has_footers = text_contains(document->text, FOOTER);
  if (!hash_map_init(&reader.sides, batch->scratch, batch->listings.count - first_side)) return;
  for (size_t i = first_side; i < batch->listings.count; i++)
    *side_like(&reader, listing_name(&batch->listings.items[i]), batch->listings.items[i].size) = 1;
  size_t next_diff = 0;
  for (Text rest = document->text; rest.length && batch_ok(batch);) {
    if (next_diff < document->diffs.count && rest.data == document->diffs.items[next_diff].data) {
      Text diff = document->diffs.items[next_diff++];
      interrupt(&reader);
      reader.line += (int64_t)text_count_char(diff, '\n');
      rest = text_from(rest, diff.length);
      continue;
    }
    reader.line++;
    Text line = text_take_line(&rest);
    read_line(&reader, line, rest);
  }
  finish_without_footer(&reader, reader.is_fenced || (reader.has_footers && !reader.method.has_gap));
}
