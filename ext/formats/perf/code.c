// The body of a symbol: instructions, samples and the source between them.
#include "formats/native_code.h"
#include "formats/native_source.h"
#include "formats/perf/perf.h"

static const Symbol *symbol_of(const Body *body) {
  return body->listing->extras->context;
}

static uint32_t first_code_line(const Body *body) {
  return (uint32_t)text_count_char(body_head(body), '\n');
}

static Sample make_sample(const Symbol *symbol, size_t column, double figure) {
  const Event *event = &symbol->events[column];
  Sample sample = {.event = event->name, .count = NAN, .method_pct = figure};
  if (symbol->figures != FIGURES_LOCAL_PERCENT) sample.method_pct = event->sum > 0 ? 100 * figure / event->sum : NAN;
  sample.profile_pct = symbol->figures == FIGURES_GLOBAL_PERCENT ? figure : sample.method_pct * event->share;
  if (symbol->figures >= FIGURES_SAMPLES) {
    sample.count = figure;
  } else if (column == 0 && symbol->counts_follow) {
    sample.count = round(figure * (double)symbol->sample_count / 100);
  }
  return sample;
}

static void add_samples(Body *body, const PerfLine *line) {
  const Symbol *symbol = symbol_of(body);
  size_t columns = MIN_OF(line->figure_count, symbol->event_count);
  // Only --stdio prints a figure on every line. Elsewhere a lone 0.00 stands for a few samples.
  bool zero_is_few = !symbol->layout.is_stdio && columns == 1;
  for (size_t column = 0; column < columns; column++) {
    if (line->figures[column] == 0 && !zero_is_few) continue;
    Sample sample = make_sample(symbol, column, line->figures[column]);
    sample.instruction = (uint32_t)body->instructions.count - 1;
    arena_push(body->arena, &body->samples, sample);
  }
}

static bool continue_encoding(Body *body, const PerfLine *line) {
  enum { LONGEST_INSTRUCTION = 15 };
  Instruction *last = body->instructions.count ? vector_last(&body->instructions) : NULL;
  if (!last || !last->encoding.data || !line->size || last->size + line->size > LONGEST_INSTRUCTION) return false;
  last->encoding = arena_format(body->arena, "%.*s %.*s", TEXT_ARGS(last->encoding), TEXT_ARGS(line->encoding));
  last->size += line->size;
  return true;
}

static bool add_instruction(Body *body, uint32_t number, const PerfLine *line) {
  // The index pass has reported a line that stops before its instruction.
  if (!line->text.length) return !line->size || continue_encoding(body, line);
  Instruction *instruction = native_add_instruction(body, number, line->text);
  if (!instruction) return false;
  const Instruction *last = body->instructions.count > 1 ? instruction - 1 : NULL;
  if (symbol_of(body)->has_addresses) {
    instruction->address = line->place;
  } else if (line->place >= 0 && line->place <= INT32_MAX) {
    instruction->offset = (int32_t)line->place;
  } else if (!last && symbol_of(body)->has_start) {
    instruction->offset = 0;
  } else if (last && last->offset != UNKNOWN && last->size != UNKNOWN && last->offset <= INT32_MAX - last->size) {
    instruction->offset = last->offset + last->size;
  }
  instruction->encoding = line->encoding;
  if (line->size) instruction->size = line->size;
  add_samples(body, line);
  return true;
}

void perf_read_code(Body *body, MeaningMemo *memo) {
  Text code = body_code(body);
  if (!arena_reserve(body->arena, &body->instructions, text_count_char(code, '\n') + 1)) return;
  for (uint32_t number = first_code_line(body); code.length && !body->arena->failed; number++) {
    Text text = text_take_line(&code);
    PerfLine line;
    perf_read_line(text, &symbol_of(body)->layout, &line);
    bool is_lost = line.kind == LINE_INSTRUCTION ? !add_instruction(body, number, &line)
                                                 : line.kind == LINE_OTHER && perf_without_margin(text).length;
    if (is_lost && (line.kind == LINE_INSTRUCTION || body->listing->extent != EXTENT_DAMAGED)) {
      body_add_problem(body, number, PROBLEM_FOREIGN_TEXT, "a line that is no instruction was skipped: %.*s",
                       TEXT_ARGS(text_trim(text)));
    }
  }
  // A copy of the screen starts at an offset that it does not show.
  if (body->blocks.count) body->blocks.items[0].after_gap = !symbol_of(body)->has_start;
  native_make_blocks(body, memo);
}

// Code bytes that run on belong to the instruction above them, whose text says what they do.
bool perf_is_remark(const Body *body, Text text) {
  PerfLine line;
  perf_read_line(text, &symbol_of(body)->layout, &line);
  if (line.kind == LINE_SOURCE) return !perf_is_skip_of_zeros(&line) && !perf_source_hides_code(line.text, body->arch);
  if (line.kind == LINE_OTHER) return !perf_without_margin(text).length;
  return !line.text.length && line.size && body->instructions.count && body->instructions.items[0].encoding.data;
}

static Text source_in(const Body *body, Text text) {
  PerfLine line;
  perf_read_line(text, &symbol_of(body)->layout, &line);
  return line.kind == LINE_SOURCE ? line.text : NO_TEXT;
}

void perf_read_source(Body *body) {
  native_read_source(body, source_in);
}

// A jitted file holds one symbol, so perf takes every call to be to that one, and may cut the name short.
void perf_link(Body *body) {
  native_link(body);
  if (!listing_tag(body->listing, TAG_TIER).data) return;
  Text name = listing_name(body->listing);
  for (size_t i = 0; i < body->instructions.count; i++) {
    Text *callee = &body->meanings[i].callee;
    if (text_starts(*callee, name) || text_starts(name, *callee)) *callee = NO_TEXT;
  }
}
