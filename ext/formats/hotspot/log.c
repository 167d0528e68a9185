#include "formats/hotspot/log.h"

#include "formats/hard_wrap.h"
#include "formats/native_code.h"

uint64_t log_offset(const Log *log, const char *at) {
  return log->restored ? (uint64_t)(at - log->restored)
                       : log->batch->text_offset + (uint64_t)(at - log->batch->text_start);
}

Text log_text(const Log *log, const char *restored, uint64_t start, uint64_t end) {
  const char *data = restored ? restored + start : log->batch->text_start + (start - log->batch->text_offset);
  return (Text){data, (size_t)(end - start)};
}

void draft_extend(const Log *log, Draft *draft, Text text) {
  draft->end = log_offset(log, text_end(text));
}

void draft_begin(const Log *log, Draft *draft, const Format *format, Text text) {
  *draft = (Draft){.is_open = true,
                   .is_indented = is_blank(text_at(text, 0)),
                   .start = log_offset(log, text.data),
                   .end = log_offset(log, text_end(text)),
                   .line = log->line,
                   .splits = {.measured = log_offset(log, text.data)},
                   .traits = {.format = format, .optimized = UNKNOWN},
                   .extras = NO_EXTRAS,
                   .size = UNKNOWN,
                   .osr_entry = UNKNOWN};
  draft->traits.tags[TAG_BENCHMARK] = log->benchmark;
  draft->traits.tags[TAG_PARAMS] = log->params;
  draft->traits.tags[TAG_FORK] = log->fork;
}

void draft_give_figures(const Log *log, Draft *draft, size_t width) {
  draft->traits.format = &perfasm_format;
  draft->extras.context = draft->figures = arena_array(&log->batch->kept, JvmFigures, 1);
  if (draft->figures) *draft->figures = (JvmFigures){log->profile, width, NULL};
}

void draft_watch_line(const Log *log, Draft *draft, Text text, const JvmLine *line) {
  if (!draft->is_open || line->kind != JVM_OTHER || jvm_line_is_remark(line)) return;
  draft->follows_stray = true;
  Splits *splits = &draft->splits;
  if (is_blank(text_at(text, 0)) || splits->are_damage) return;
  size_t previous = 0;
  for (Text before = log_text(log, log->restored, splits->measured, log_offset(log, text.data)); before.length;) {
    previous = text_take_line(&before).length;
    splits->widest = MAX_OF(splits->widest, previous);
  }
  splits->measured = log_offset(log, text.data);
  if (!may_be_wrapped(previous, text, splits->widest)) return;
  splits->count++;
  if (!splits->first_line) splits->first_line = log->line;
}

// A program's own output may follow the longest line by chance, but hardly twice.
static void judge_splits(Log *log, Splits *splits) {
  if (splits->first_line && splits->count + log->is_wrapped >= 2) splits->are_damage = log->is_wrapped = true;
}

void draft_add_code(Log *log, Draft *draft, Text text, const JvmLine *line) {
  enum { X86_ADDRESS_DIGITS = 8 };
  if (!draft->has_code && !draft->has_constants) draft->code = log_offset(log, text.data);
  draft->has_constants |= line->kind == JVM_CONSTANT;
  draft->has_code |= line->kind != JVM_CONSTANT;
  draft_extend(log, draft, text);
  if (line->kind != JVM_INSTRUCTION && line->kind != JVM_HEX) return;
  draft->follows_stray = false;
  judge_splits(log, &draft->splits);
  draft->has_hex |= line->kind == JVM_HEX;
  if (line->kind != JVM_INSTRUCTION) return;
  draft->has_instructions = true;
  if (draft->traits.arch != ARCH_UNKNOWN) return;
  Arch arch = native_arch_of(line->text);
  // 64-bit code may address memory through a 32-bit register.
  draft->traits.arch =
      arch == ARCH_X86 && (line->address.length > X86_ADDRESS_DIGITS || line->is_offset) ? ARCH_X64 : arch;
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
                : log_keep(log, compiler);
}

bool draft_has_instructions(const Draft *draft) {
  return draft->has_instructions || draft->traits.dialect == JVM_DECODED_HEX;
}

// For a listing that starts where its method does. One too short to show its architecture has that of the one before.
void draft_choose_disassembler(Log *log, Draft *draft) {
  if (!draft->has_hex || draft->has_instructions) return;
  Arch arch = hex_find_arch(log_text(log, log->restored, draft->code, draft->end));
  if (arch != ARCH_UNKNOWN) log->hex_arch = arch;
  draft->traits.arch = log->hex_arch;
  HexListings *hex = &log->hex[log->hex_arch];
  if (log->hex_arch != ARCH_UNKNOWN && !hex->is_sought)
    hex->disassembler = disassembler_load(&log->batch->kept, log->hex_arch);
  hex->is_sought = true;
  if (!hex->disassembler) return;
  draft->traits.dialect = JVM_DECODED_HEX;
  draft->extras.context = hex->disassembler;
}

const Listing *draft_add(Log *log, const Draft *draft, uint64_t code_end, Extent extent) {
  Batch *batch = log->batch;
  Text text = log_text(log, log->restored, draft->start, draft->end);
  Extras extras = draft->extras;
  if (log->restored) extras.line_map = arena_zeros(&batch->kept, uint32_t, text_count_char(text, '\n') + 1);
  Listing listing = blank_listing;
  listing.traits = batch_traits(batch, &draft->traits);
  listing.extras = batch_extras(batch, &extras);
  if (!batch_ok(batch)) return NULL;
  listing.line = draft->line <= UINT32_MAX ? (uint32_t)draft->line : 0;
  listing.code_end = (uint32_t)(code_end - draft->start);
  listing.code_start =
      draft->has_code && draft->code < code_end ? (uint32_t)(draft->code - draft->start) : listing.code_end;
  if (draft->splits.are_damage) extent = EXTENT_DAMAGED;
  listing.size = extent == EXTENT_DAMAGED ? UNKNOWN : draft->size;
  listing.osr_entry = draft->osr_entry;
  listing.extent = (uint8_t)extent;
  if (draft->has_hex && !draft_has_instructions(draft) && !log->hex[draft->traits.arch].undecoded++)
    log->hex[draft->traits.arch].first_line = draft->line;
  Text name = jvm_unescaped(batch->scratch, draft->name);
  const Listing *added = (log->restored ? batch_add_made_listing : batch_add_listing)(batch, &listing, name, text);
  if (added && draft->splits.are_damage)
    batch_add_problem(batch, added, draft->splits.first_line, PROBLEM_INTERLEAVED,
                      "a hard wrap or other output splits this line from the one before" JVM_OUTPUT_HINT);
  return added;
}

static void finish_listing(Log *log) {
  region_finish(log);
  method_finish(log);
}

static void read_line(Log *log, Text text) {
  JvmLine line;
  jvm_read_line(text, &line);
  if (log->region.draft.is_open && region_continue(log, text, &line)) return;
  if (region_read_line(log, text, &line) || method_read_line(log, text, &line)) return;
  Text content = text_trim_end(jvm_without_gutter(text));
  if (text_starts(content, LITERAL("```"))) method_finish(log);
  if (!content.length) return;
  draft_watch_line(log, &log->method.draft, text, &line);
  jmh_read_line(log, content);
}

static void read_flat_line(Log *log, Text flat) {
  finish_listing(log);
  Text lines = flat_restore(log->batch->scratch, flat);
  for (log->restored = lines.data; lines.length;) read_line(log, text_take_line(&lines));
  finish_listing(log);
  log->restored = NULL;
}

// Amid code, only the lines that are not indented tell the index anything, and `# {method}` and `<total for region`.
static const Stops *stops_for(const Log *log) {
  static const Stops in_method = {{IN_SET(' '), IN_SET('\n'), IN_SET('\r')}, '#', {IN_SET('{')}};
  static const Stops in_region = {{IN_SET(' '), IN_SET('\n'), IN_SET('\r')}, '<', {IN_SET('o')}};
  const Method *method = &log->method;
  const Draft *draft = log->region.draft.is_open ? &log->region.draft : &method->draft;
  if (!draft->is_open || draft->is_indented || (draft->traits.arch == ARCH_UNKNOWN && !draft->has_hex)) return NULL;
  if (draft != &method->draft) return log->region.expects == REGION_CODE ? &in_region : NULL;
  return (method->stubs_follow && !method->has_stubs) || draft->follows_stray ? NULL : &in_method;
}

static const char *start_of_line(Text text, const char *at) {
  while (at != text.data && at[-1] != '\n') at--;
  return at;
}

// Skips to the last instruction before the next stop, since a listing may end with it. Returns the stop.
static const char *skip_code(Log *log, Text *text, const Stops *stops) {
  uint64_t lines = 0;
  const char *stop = log->batch->simd->find_stop(text->data, text_end(*text), stops, &lines);
  const char *start = start_of_line(*text, stop);
  for (JvmLine line = {0}; start != text->data && line.kind != JVM_INSTRUCTION && line.kind != JVM_HEX; lines--) {
    const char *end = start - 1;
    start = start_of_line(*text, end);
    jvm_read_line(text_between(start, end), &line);
  }
  log->line += (int64_t)lines;
  *text = text_between(start, text_end(*text));
  return stop; // cppcheck-suppress returnDanglingLifetime ; it points into the text
}

static void read_lines(Log *log, Text text) {
  for (const char *stop = text.data; text.length && !log->batch->error.kind; log->line++) {
    const Stops *stops = text.data > stop && text.data[0] == ' ' ? stops_for(log) : NULL;
    if (stops) stop = skip_code(log, &text, stops);
    Text line = text_take_line(&text);
    (flat_is_log(line) ? read_flat_line : read_line)(log, line);
  }
}

static size_t count_findings(const Batch *batch) {
  return batch->listings.count + batch->records.count + batch->problems.count;
}

static void report_undecoded(Log *log, Arch arch) {
  const HexListings *hex = &log->hex[arch];
  if (!hex->undecoded) return;
  bool is_known = arch != ARCH_UNKNOWN;
  batch_add_problem(log->batch, NULL, hex->first_line, PROBLEM_NO_DISASSEMBLER,
                    "the JVM printed hex, so %lld %s no instructions; %s%s", (long long)hex->undecoded,
                    hex->undecoded == 1 ? "listing has" : "listings have",
                    is_known ? "to have it decoded, install "
                             : "only whole methods for x86 and arm64 are decoded, so give the JVM a disassembler "
                               "plug-in (hsdis) and run it again",
                    is_known ? disassembler_package(arch) : "");
}

static void finish_log(Log *log, size_t findings_before) {
  finish_listing(log);
  for (Arch arch = ARCH_UNKNOWN; arch < COUNT_OF(log->hex); arch++) report_undecoded(log, arch);
  if (count_findings(log->batch) == findings_before) {
    batch_add_problem(log->batch, NULL, UNKNOWN, PROBLEM_UNRECOGNISED,
                      "looks like a JVM's log, but holds no compiled method, hot region or score that can be read");
  }
}

void jvm_index(Batch *batch, Text text) {
  Log log = {.batch = batch, .line = 1};
  size_t findings = count_findings(batch);
  read_lines(&log, text);
  finish_log(&log, findings);
}

void jvm_index_runs(Batch *batch, LineRuns *runs) {
  Log log = {.batch = batch, .line = 1};
  size_t findings = count_findings(batch);
  for (uint64_t keep_from = 0; batch_ok(batch);) {
    Text lines = runs->next(runs, keep_from);
    if (!lines.length) break;
    read_lines(&log, lines);
    const Draft *draft = log.region.draft.is_open ? &log.region.draft : &log.method.draft;
    keep_from = MIN_OF(draft->is_open ? draft->start : UINT64_MAX, overlaps_first_offset(&log));
    if (stray_is_pending(&log)) keep_from = MIN_OF(keep_from, log.stray.start);
  }
  finish_log(&log, findings);
}
