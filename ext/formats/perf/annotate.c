// The index pass over `perf annotate`: a listing for each symbol.
#include "formats/native_code.h"
#include "formats/perf/perf.h"
#include "isa/operands.h"

#define PROBLEM_NOT_DISASSEMBLED "not-disassembled"

static const Layout stdio_layout = {.is_stdio = true};
static const Layout unknown_layout = {.source_column = SIZE_MAX};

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
  if (draft->arch != ARCH_ARM64 || draft->layout.is_stdio) {
    int32_t last_size = last->size                                            ? last->size
                        : draft->arch == ARCH_ARM64                           ? ARM64_INSTRUCTION_SIZE
                        : text_is_one_of(last->text, "ret retq int3 hlt nop") ? 1
                        : text_is_one_of(last->text, "ud2")                   ? 2
                                                                              : UNKNOWN;
    if (last_size == UNKNOWN || last->place == UNKNOWN) return UNKNOWN;
    size = (uint64_t)last->place - (draft->layout.is_stdio ? (uint64_t)draft->first_place : 0) + (uint64_t)last_size;
  }
  return size <= INT32_MAX ? (int32_t)size : UNKNOWN;
}

// A group is `anon group { a, b }`.
static Symbol *make_symbol(Batch *batch, const Draft *draft) {
  Symbol *symbol = arena_alloc(&batch->kept, 1, sizeof(Symbol) + draft->columns * sizeof(Event));
  if (!symbol) return NULL;
  *symbol = (Symbol){draft->layout, draft->figures, draft->sample_count, draft->counts_follow, draft->columns};
  Text names = text_after(draft->events, LITERAL("{"));
  names = names.data ? text_take_until(&names, '}') : draft->events;
  for (size_t i = 0; i < draft->columns; i++) {
    const char *comma = names.data ? text_find(names, LITERAL(", ")) : NULL;
    Text name = names.data ? text_trim(comma ? text_between(names.data, comma) : names) : NO_TEXT;
    symbol->events[i] = (Event){name.length ? arena_copy(&batch->kept, name) : NO_TEXT, draft->sums[i], NAN};
    names = comma ? text_between(comma + 2, text_end(names)) : NO_TEXT;
  }
  if (symbol->figures == FIGURES_SAMPLES && draft->columns && draft->sums[0] < 1e18)
    symbol->sample_count = (int64_t)draft->sums[0];
  return symbol;
}

// Whether more samples are missing than rounding explains.
static bool lacks_samples(const Draft *draft) {
  if (draft->figures == FIGURES_SAMPLES) return draft->sums[0] < (double)draft->sample_count;
  bool has_samples = draft->sample_count > 0 || draft->sums[0] > 0;
  return draft->figures == FIGURES_LOCAL_PERCENT && has_samples &&
         draft->sums[0] < 99.9 - 0.005 * (double)draft->instructions;
}

static void report_doubts(Batch *batch, const Draft *draft, const Listing *listing) {
  if (!draft->has_header) {
    batch_add_problem(batch, listing, draft->line, PROBLEM_CUT_OFF,
                      "perf's header is missing, so this symbol has no event and no share of the profile");
  }
  if (listing->extent == EXTENT_DAMAGED) {
    double percent =
        draft->figures == FIGURES_SAMPLES ? 100 * draft->sums[0] / (double)draft->sample_count : draft->sums[0];
    batch_add_problem(batch, listing, draft->line, PROBLEM_CUT_OFF,
                      "lines are missing: these instructions hold only %d%% of the symbol's samples", (int)percent);
  } else if (draft->is_cut) {
    batch_add_problem(batch, listing, draft->line, PROBLEM_CUT_OFF,
                      "this symbol ends in `--`, where grep has left out lines, so its end may be missing");
  }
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
  Listing listing = BLANK_LISTING;
  listing.traits = batch_traits(batch, &traits);
  listing.extras = batch_extras(batch, &extras);
  listing.line = draft->line <= UINT32_MAX ? (uint32_t)draft->line : 0;
  listing.code_start = (uint32_t)(draft->code - draft->start);
  listing.code_end = (uint32_t)text.length;
  bool has_start = draft->has_symbol_line || (draft->has_header && draft->layout.is_stdio);
  listing.extent = !has_start             ? EXTENT_REGION
                   : lacks_samples(draft) ? EXTENT_DAMAGED
                   : draft->is_cut        ? EXTENT_REGION
                                          : EXTENT_WHOLE;
  if (listing.extent == EXTENT_WHOLE) listing.size = size_of(draft);
  const Listing *added = listing.extras ? batch_add_listing(batch, &listing, name, text) : NULL;
  if (!added) return;
  arena_push(batch->scratch, &reader->symbols, symbol);
  report_doubts(batch, draft, added);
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

static void count_instruction(Draft *draft, const PerfLine *line, Text text) {
  if (!draft->instructions) {
    if (!draft->code) draft->code = text.data;
    draft->first_place = line->place;
    draft->counts_follow = draft->sample_count > 0 && draft->figures == FIGURES_LOCAL_PERCENT;
  }
  draft->instructions += line->text.length > 0;
  draft->end = text_end(text);
  draft->last = *line;
  draft->columns = MAX_OF(draft->columns, line->figure_count);
  for (size_t i = 0; i < line->figure_count; i++) draft->sums[i] += line->figures[i];
  if (draft->arch == ARCH_UNKNOWN) draft->arch = native_arch_of(line->text);
  if (!draft->counts_follow || !line->figure_count) return;
  double per_percent = (double)draft->sample_count / 100;
  double count = line->figures[0] * per_percent;
  draft->counts_follow = fabs(count - round(count)) <= 0.00501 * per_percent;
}

// Without the symbol's line, the first instruction with a figure shows the columns.
static size_t find_source_column(Text text) {
  enum { ARROW_WIDTH = 2 };
  while (text.length) {
    Text next = text_take_line(&text);
    PerfLine line;
    perf_read_line(next, unknown_layout, &line);
    if (line.kind == LINE_INSTRUCTION && line.column >= ARROW_WIDTH) return line.column - ARROW_WIDTH;
    if (perf_is_screen_header(perf_without_margin(next)) || perf_is_event_line(perf_without_margin(next))) break;
    Text source = perf_without_margin(next);
    if (!perf_symbol_name(source).data && !perf_symbol_name(line.text).data) continue;
    // The symbol's address must not be taken for a figure.
    Text margin = text_between(next.data, perf_symbol_name(source).data ? source.data : line.text.data);
    size_t column = 0;
    for (size_t i = 0; i < margin.length; i++)
      column += margin.data[i] == '\t' ? 8 - column % 8 : (margin.data[i] & 0xC0) != 0x80;
    return column;
  }
  return SIZE_MAX;
}

// What stands between a header and the first instruction.
static void read_preamble(Draft *draft, const PerfLine *line, Text content, const char *next_line) {
  Text name = line->kind == LINE_SOURCE && !draft->has_symbol_line ? perf_symbol_name(line->text) : NO_TEXT;
  if (name.data) {
    draft->name = name;
    draft->has_symbol_line = true;
    draft->code = next_line;
  } else if (!draft->layout.is_stdio && !draft->name.data && content.length) {
    draft->name = perf_name_in_title(content);
    perf_read_percent_type(draft, content);
  } else if (!draft->layout.is_stdio && !draft->has_symbol_line) {
    perf_read_column_heading(draft, content);
  }
}

// Within a symbol, objdump prints a label of hand-written code in the same way, but the code then simply goes on.
static bool starts_other_symbol(const Draft *draft, const PerfLine *line) {
  enum { FARTHEST_NEXT = 64 };
  if (!draft->instructions || !draft->layout.is_stdio || !perf_symbol_name(line->text).data) return false;
  Text address = line->text;
  return (uint64_t)take_address(&address) - (uint64_t)draft->last.place - 1 >= FARTHEST_NEXT;
}

static void read_body_line(Reader *reader, Text text, int64_t number, const char *next_line) {
  Draft *draft = &reader->draft;
  PerfLine line;
  perf_read_line(text, draft->start ? draft->layout : stdio_layout, &line);
  if (!draft->start || (line.kind == LINE_SOURCE && starts_other_symbol(draft, &line))) {
    if (line.kind != LINE_INSTRUCTION && !perf_symbol_name(line.text).data) return;
    begin_symbol(reader, text.data, number, stdio_layout, false);
  }
  if (line.kind == LINE_INSTRUCTION) {
    count_instruction(draft, &line, text);
  } else if (!draft->instructions) {
    read_preamble(draft, &line, perf_without_margin(text), next_line);
  }
}

static void index_file(Batch *batch, Text text) {
  Reader reader = {.batch = batch};
  Text previous = text_head(text, 0);
  bool has_listings = false;
  for (int64_t number = 1; text.length && batch_ok(batch); number++) {
    Text line = text_take_line(&text);
    Text content = perf_without_margin(line);
    if (is_upper(text_at(content, 0)) && perf_is_stdio_header(content)) {
      perf_read_stdio_header(begin_symbol(&reader, line.data, number, stdio_layout, true), content);
    } else if (perf_is_screen_header(content)) {
      perf_read_screen_header(begin_symbol(&reader, line.data, number, (Layout){false, find_source_column(text)}, true),
                              content);
    } else if (perf_is_event_line(content) && text_contains(previous, LITERAL("() "))) {
      Draft *draft = begin_symbol(&reader, previous.data, number - 1, (Layout){false, find_source_column(text)}, true);
      draft->name = perf_name_in_title(perf_without_margin(previous));
      draft->events = text_after(content, LITERAL(": "));
    } else if (text_starts(content, LITERAL("```")) ||
               (text_equal(content, LITERAL("--")) && content.data == line.data)) {
      reader.draft.is_cut = content.data[0] == '-' && reader.draft.instructions;
      if (reader.draft.instructions) finish_symbol(&reader);
    } else if (content.data == line.data && perf_is_failure(content)) {
      batch_add_problem(batch, NULL, number, PROBLEM_NOT_DISASSEMBLED,
                        "perf could not disassemble a symbol (JIT code needs `perf inject --jit`): %.*s",
                        TEXT_ARGS(content));
    } else if (text_starts(content, LISTING_HEADER) && !has_listings) {
      has_listings = true;
      finish_symbol(&reader);
      batch_add_problem(batch, NULL, number, PROBLEM_FOREIGN_TEXT,
                        "RyuJIT listings are not read from a profile's file; save them in one of their own");
    } else {
      read_body_line(&reader, line, number, text.data);
    }
    previous = line.length && line.data < reader.draft.end ? text_head(text, 0) : line;
  }
  finish_symbol(&reader);
  perf_weigh_symbols(reader.symbols.items, reader.symbols.count, batch->scratch);
}

const Format perf_annotate_format = {
    .name = "perf-annotate",
    .recognises = perf_recognises,
    .index = index_file,
    .read_code = perf_read_code,
    .read_source = perf_read_source,
    .work_out_layout = native_work_out_layout,
    .uses_frame_pointer = native_uses_frame_pointer,
    .link = perf_link,
};
