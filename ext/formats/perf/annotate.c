// The index pass over `perf annotate`: a listing for each symbol.
#include "formats/native_code.h"
#include "formats/perf/perf.h"
#include "isa/tokens.h"

#define PROBLEM_NOT_DISASSEMBLED "not-disassembled"

static const Layout stdio_layout = {.is_stdio = true};

typedef struct {
  Batch *batch;
  Draft draft;
  VECTOR(Symbol *) symbols;
} Reader;

// The length of the last instruction is printed only with --asm-raw, but most code ends in one of a few.
static int32_t size_of(const Draft *draft) {
  enum { ARM64_INSTRUCTION_SIZE = 4 };
  const PerfLine *last = &draft->last;
  uint64_t size = draft->instructions * ARM64_INSTRUCTION_SIZE;
  if (draft->arch != ARCH_ARM64 || draft->has_addresses) {
    int32_t last_size = last->size ? last->size : native_evident_size(last->text, draft->arch);
    if (last_size == UNKNOWN || last->place == UNKNOWN) return UNKNOWN;
    size = (uint64_t)last->place - (draft->has_addresses ? (uint64_t)draft->first_place : 0) + (uint64_t)last_size;
  }
  return size <= INT32_MAX ? (int32_t)size : UNKNOWN;
}

// A comma without a blank after it is part of a name, as in `cpu/event=0x3c,umask=0/`.
static Text take_event_name(Text *names) {
  const char *comma = text_find(*names, LITERAL(", "));
  Text name = comma ? text_between(names->data, comma) : *names;
  *names = text_from(*names, name.length + 2);
  name = text_trim(name);
  return name.length ? name : NO_TEXT;
}

// A group is `anon group { a, b }`.
static Symbol *make_symbol(Batch *batch, const Draft *draft) {
  Symbol *symbol = arena_alloc(&batch->kept, 1, sizeof(Symbol) + draft->columns * sizeof(Event));
  if (!symbol) return NULL;
  *symbol = (Symbol){draft->layout,        draft->figures,
                     draft->sample_count,  perf_origin_in(text_between(draft->start, draft->code)),
                     draft->has_start,     draft->has_addresses,
                     draft->counts_follow, draft->columns};
  Text names = text_after(draft->events, LITERAL("{"));
  names = names.data ? text_take_until(&names, '}') : draft->events;
  for (size_t i = 0; i < draft->columns; i++)
    symbol->events[i] = (Event){arena_copy(&batch->kept, take_event_name(&names)), draft->sums[i], NAN};
  if (symbol->figures == FIGURES_SAMPLES && draft->columns && draft->sums[0] < 1e18)
    symbol->sample_count = (int64_t)draft->sums[0];
  return symbol;
}

static void report_doubts(Batch *batch, const Draft *draft, const Listing *listing, Problem damage) {
  if (!draft->has_header) {
    batch_add_problem(batch, listing, draft->line, PROBLEM_NO_HEADER,
                      "perf's header is missing, so this symbol has no event and no share of the profile");
  }
  if (damage.kind) batch_add_problem(batch, listing, damage.line, damage.kind, "%.*s", TEXT_ARGS(damage.message));
}

static void add_listing(Reader *reader) {
  Batch *batch = reader->batch;
  const Draft *draft = &reader->draft;
  Traits traits = {.format = &perf_annotate_format, .arch = draft->arch, .optimized = UNKNOWN};
  Text name = draft->name;
  perf_take_tier(&name, &traits);
  Symbol *symbol = make_symbol(batch, draft);
  if (!symbol) return;
  Extras extras = NO_EXTRAS;
  extras.sample_count = symbol->sample_count;
  extras.context = symbol;
  Text text = text_between(draft->start, draft->end);
  Listing listing = blank_listing;
  listing.traits = batch_traits(batch, &traits);
  listing.extras = batch_extras(batch, &extras);
  listing.line = draft->line <= UINT32_MAX ? (uint32_t)draft->line : 0;
  listing.code_start = (uint32_t)(draft->code - draft->start);
  listing.code_end = (uint32_t)text.length;
  Problem damage = perf_find_damage(draft, batch->scratch);
  listing.extent = damage.kind ? EXTENT_DAMAGED : draft->has_start ? EXTENT_WHOLE : EXTENT_REGION;
  if (listing.extent == EXTENT_WHOLE && !draft->has_stray_code) listing.size = size_of(draft);
  const Listing *added = listing.extras ? batch_add_listing(batch, &listing, name, text) : NULL;
  if (!added) return;
  arena_push(batch->scratch, &reader->symbols, symbol);
  report_doubts(batch, draft, added, damage);
}

static void finish_symbol(Reader *reader) {
  Draft *draft = &reader->draft;
  if (draft->instructions) {
    add_listing(reader);
  } else if (draft->has_header) {
    batch_add_problem(reader->batch, NULL, draft->line, PROBLEM_CUT_OFF,
                      "no instructions follow this header of perf's; objdump may have failed");
  }
  *draft = (Draft){0};
}

static Draft *begin_symbol(Reader *reader, const char *start, int64_t line, Layout layout, bool has_header) {
  finish_symbol(reader);
  reader->draft =
      (Draft){.start = start, .line = line, .layout = layout, .has_header = has_header, .sample_count = UNKNOWN};
  return &reader->draft;
}

static void begin_code(Draft *draft, const PerfLine *line, Text text, int64_t number) {
  if (!draft->code) draft->code = text.data;
  draft->first_place = line->place;
  draft->counts_follow = draft->sample_count > 0 && draft->figures == FIGURES_LOCAL_PERCENT;
  draft->has_start =
      draft->has_symbol_line || (draft->has_header && draft->layout.is_stdio) || number == draft->top_line;
  // With use_offset off, the other layout has addresses too. The first offset would be 0.
  draft->has_addresses = draft->layout.is_stdio || (draft->has_start && line->place != UNKNOWN && line->place != 0);
}

// The bytes of --asm-raw give the offsets that perf then leaves out.
static void infer_place(const Draft *draft, PerfLine *line) {
  if (line->place != UNKNOWN || !line->size) return;
  if (!draft->instructions && draft->has_start) line->place = 0;
  if (draft->instructions && !draft->has_addresses && draft->last.size && (uint64_t)draft->last.place <= INT32_MAX)
    line->place = draft->last.place + draft->last.size;
}

static void count_instruction(Draft *draft, PerfLine *line, Text text, int64_t number) {
  if (!draft->instructions) begin_code(draft, line, text, number);
  if (!draft->has_start && line->arrow == ARROW_LOCAL_JUMP && line->place != UNKNOWN && text_last(line->text) == '>')
    draft->has_addresses = true;
  infer_place(draft, line);
  perf_watch_instruction(draft, line, number);
  draft->instructions += line->text.length > 0;
  draft->end = text_end(text);
  draft->last = *line;
  draft->follows_prose = false;
  draft->columns = MAX_OF(draft->columns, line->figure_count);
  for (size_t i = 0; i < line->figure_count; i++) draft->sums[i] += line->figures[i];
  if (draft->arch == ARCH_UNKNOWN) draft->arch = native_arch_of(line->text);
  if (!draft->counts_follow || !line->figure_count) return;
  double per_percent = (double)draft->sample_count / 100;
  double count = line->figures[0] * per_percent;
  draft->counts_follow = fabs(count - round(count)) <= 0.00501 * per_percent;
}

static void keep_stray_code(Draft *draft, Text text) {
  if (!draft->code) draft->code = text.data;
  draft->end = text_end(text);
  draft->has_stray_code = true;
}

static void read_symbol_line(Draft *draft, const PerfLine *line, const char *next_line) {
  Text name = perf_symbol_name(line->text);
  if (!name.data) return;
  draft->name = name;
  draft->has_symbol_line = true;
  draft->code = next_line;
}

// Within a symbol, objdump prints a label of hand-written code in the same way, but the code then simply goes on.
static bool starts_other_symbol(const Draft *draft, const PerfLine *line) {
  enum { FARTHEST_NEXT = 64 };
  if (!draft->instructions || !draft->layout.is_stdio || !perf_symbol_name(line->text).data) return false;
  Text address = line->text;
  return (uint64_t)text_take_address(&address) - (uint64_t)draft->last.place - 1 >= FARTHEST_NEXT;
}

// `content` is `text` without its margin, and `previous` the line before.
static void read_body_line(Reader *reader, Text text, Text content, Text previous, int64_t number,
                           const char *next_line) {
  Draft *draft = &reader->draft;
  const Layout *layout = draft->start ? &draft->layout : &stdio_layout;
  PerfLine line;
  perf_read_line(layout->is_stdio ? content : text_between(text.data, text_end(content)), layout, &line);
  bool is_stray_code = line.kind != LINE_INSTRUCTION && perf_is_stray_code(draft, &line, content);
  if (!draft->start || (line.kind == LINE_SOURCE && starts_other_symbol(draft, &line))) {
    if (line.kind != LINE_INSTRUCTION && !is_stray_code && !perf_symbol_name(line.text).data) return;
    begin_symbol(reader, text.data, number, stdio_layout, false);
  }
  draft->watch.widest = MAX_OF(draft->watch.widest, previous.length);
  if (line.kind == LINE_INSTRUCTION) {
    count_instruction(draft, &line, text, number);
    return;
  }
  perf_watch_other_line(draft, &line, content, previous, number);
  if (is_stray_code) keep_stray_code(draft, text);
  draft->follows_prose |= draft->instructions && line.kind == LINE_OTHER && content.length && !is_stray_code;
  if (line.kind == LINE_SOURCE && !draft->instructions && !draft->has_symbol_line)
    read_symbol_line(draft, &line, next_line);
}

// The line after `Samples:`. A copy of the TUI's screen has another title, and may start anywhere in the symbol.
static void read_title(Draft *draft, Text line, int64_t number, Text rest) {
  Text content = perf_without_margin(line);
  draft->name = perf_name_in_title(content);
  perf_read_percent_type(draft, content);
  if (perf_is_title(content) && !text_contains(content, LITERAL("[Percent: "))) draft->top_line = number + 1;
  perf_find_screen_layout(draft, line, rest);
}

static void index_file(Batch *batch, Text text) {
  Reader reader = {.batch = batch};
  Draft *draft = &reader.draft;
  Text previous = text_head(text, 0);
  bool has_listings = false;
  for (int64_t number = 1; text.length && batch_ok(batch); number++) {
    Text line = text_take_line(&text);
    Text content = perf_without_margin(line);
    if (is_upper(text_at(content, 0)) && perf_is_stdio_header(content)) {
      perf_read_stdio_header(begin_symbol(&reader, line.data, number, stdio_layout, true), content);
    } else if (perf_is_screen_header(content)) {
      perf_read_screen_header(begin_symbol(&reader, line.data, number, (Layout){0}, true), content);
    } else if (perf_is_event_line(content) && (!draft->end || previous.data >= draft->end) && perf_is_title(previous)) {
      begin_symbol(&reader, previous.data, number - 1, (Layout){0}, true);
      draft->name = perf_name_in_title(perf_without_margin(previous));
      draft->events = text_after(content, LITERAL(": "));
      draft->top_line = number + 2;
      perf_find_screen_layout(draft, line, text);
    } else if (text_starts(content, LITERAL("```")) ||
               (text_equal(content, LITERAL("--")) && content.data == line.data)) {
      draft->is_cut = content.data[0] == '-' && draft->instructions;
      if (draft->instructions) finish_symbol(&reader);
    } else if (content.data == line.data && perf_is_failure(content)) {
      batch_add_problem(batch, NULL, number, PROBLEM_NOT_DISASSEMBLED,
                        "perf could not disassemble a symbol (JIT code needs `perf inject --jit`): %.*s",
                        TEXT_ARGS(content));
    } else if (text_starts(content, LISTING_HEADER) && !has_listings) {
      has_listings = true;
      finish_symbol(&reader);
      batch_add_problem(batch, NULL, number, PROBLEM_FOREIGN_TEXT,
                        "RyuJIT listings are not read from a profile's file; save them in one of their own");
    } else if (draft->has_header && !draft->layout.is_stdio && !draft->name.data) {
      if (content.length) read_title(draft, line, number, text);
    } else {
      read_body_line(&reader, line, content, previous, number, text.data);
    }
    previous = line;
  }
  finish_symbol(&reader);
  perf_weigh_symbols(reader.symbols.items, reader.symbols.count, batch);
}

static Origin origin_of(const Listing *listing) {
  return ((const Symbol *)listing->extras->context)->origin;
}

const Format perf_annotate_format = {
    .name = "perf-annotate",
    .runtime = RUNTIME_NATIVE,
    .overlay_role = OVERLAY_PROFILE,
    .origin_of = origin_of,
    .recognises = perf_recognises,
    .index = index_file,
    .read_code = perf_read_code,
    .is_remark = perf_is_remark,
    .read_source = perf_read_source,
    .work_out_layout = native_work_out_layout,
    .uses_frame_pointer = native_uses_frame_pointer,
    .link = perf_link,
};
