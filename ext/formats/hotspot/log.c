#include "formats/hotspot/log.h"

#include "formats/native_code.h"

void draft_begin(const Log *log, Draft *draft, const Format *format, Text text) {
  *draft = (Draft){.start = text.data,
                   .end = text_end(text),
                   .line = log->line,
                   .traits = {.format = format, .optimized = UNKNOWN},
                   .extras = NO_EXTRAS,
                   .size = UNKNOWN,
                   .osr_entry = UNKNOWN};
  draft->traits.tags[TAG_BENCHMARK] = log->benchmark;
  draft->traits.tags[TAG_PARAMS] = log->params;
  draft->traits.tags[TAG_FORK] = log->fork;
}

void draft_note_code(Draft *draft, const JvmLine *line) {
  enum { X86_ADDRESS_DIGITS = 8 };
  draft->has_hex |= line->kind == JVM_HEX;
  if (line->kind != JVM_INSTRUCTION) return;
  draft->has_instructions = true;
  if (draft->traits.arch != ARCH_UNKNOWN) return;
  Arch arch = native_arch_of(line->text);
  // 64-bit code may address memory through a 32-bit register.
  draft->traits.arch = arch == ARCH_X86 && line->address.length > X86_ADDRESS_DIGITS ? ARCH_X64 : arch;
}

// JDK 8 writes C2, and later ones c2.
void draft_set_tier(const Log *log, Draft *draft, Text compiler, int64_t level) {
  enum { TOP_LEVEL = 4 };
  if (text_is_one_of(compiler, "C1 c1")) compiler = LITERAL("c1");
  if (text_is_one_of(compiler, "C2 c2")) compiler = LITERAL("c2");
  if (text_is_one_of(compiler, "JVMCI")) compiler = LITERAL("jvmci");
  if (text_is_one_of(compiler, "c1")) draft->traits.optimized = 0;
  if (level == TOP_LEVEL || text_is_one_of(compiler, "c2 jvmci Falcon")) draft->traits.optimized = 1;
  draft->traits.tags[TAG_TIER] =
      level > 0 ? arena_format(log->batch->scratch, "%.*s, level %lld", TEXT_ARGS(compiler), (long long)level)
                : compiler;
}

const Listing *draft_add(Log *log, const Draft *draft, const char *code_end, Extent extent) {
  Batch *batch = log->batch;
  Text text = text_between(draft->start, draft->end);
  Extras extras = draft->extras;
  if (log->is_restored) extras.line_map = arena_zeros(&batch->kept, uint32_t, text_count_char(text, '\n') + 1);
  Listing listing = BLANK_LISTING;
  listing.traits = batch_traits(batch, &draft->traits);
  listing.extras = batch_extras(batch, &extras);
  if (!batch_ok(batch)) return NULL;
  listing.line = draft->line <= UINT32_MAX ? (uint32_t)draft->line : 0;
  listing.code_end = (uint32_t)(code_end - draft->start);
  listing.code_start =
      draft->code && draft->code < code_end ? (uint32_t)(draft->code - draft->start) : listing.code_end;
  listing.size = draft->size;
  listing.osr_entry = draft->osr_entry;
  listing.extent = (uint8_t)extent;
  if (draft->has_hex && !draft->has_instructions && !log->hex_listings++) log->first_hex_line = draft->line;
  Text name = jvm_unescaped(batch->scratch, draft->name);
  return (log->is_restored ? batch_add_made_listing : batch_add_listing)(batch, &listing, name, text);
}

static void finish_listing(Log *log) {
  region_finish(log);
  method_finish(log);
}

static void read_line(Log *log, Text text) {
  if (log->region.draft.start && region_continue(log, text)) return;
  JvmLine line;
  jvm_read_line(text, &line);
  if (region_read_line(log, text, &line) || method_read_line(log, text, &line)) return;
  Text content = text_trim_end(jvm_without_gutter(text));
  if (text_starts(content, LITERAL("```"))) method_finish(log);
  jmh_read_line(log, content);
}

static void read_flat_line(Log *log, Text flat) {
  finish_listing(log);
  log->is_restored = true;
  for (Text lines = flat_restore(log->batch->scratch, flat); lines.length;) read_line(log, text_take_line(&lines));
  finish_listing(log);
  log->is_restored = false;
}

void jvm_index(Batch *batch, Text text) {
  Log log = {.batch = batch};
  size_t found_before = batch->listings.count + batch->records.count + batch->problems.count;
  for (log.line = 1; text.length && !batch->error.kind; log.line++) {
    Text line = text_take_line(&text);
    (flat_is_log(line) ? read_flat_line : read_line)(&log, line);
  }
  finish_listing(&log);
  if (log.hex_listings) {
    batch_add_problem(batch, NULL, log.first_hex_line, PROBLEM_NO_DISASSEMBLER,
                      "the JVM had no disassembler plug-in (hsdis) and printed hex, so %lld %s no instructions; "
                      "install hsdis and run it again",
                      (long long)log.hex_listings, log.hex_listings == 1 ? "listing has" : "listings have");
  }
  if (batch->listings.count + batch->records.count + batch->problems.count == found_before) {
    batch_add_problem(batch, NULL, UNKNOWN, PROBLEM_UNRECOGNISED,
                      "looks like a JVM's log, but holds no compiled method, hot region or score that can be read");
  }
}
