// The profiles that JMH's `-prof perfasm` prints: a listing for each hot region.
#include "formats/hotspot/log.h"
#include "formats/line_breaks.h"
#include "formats/native_code.h"
#include "isa/tokens.h"

#define REGION_HEADING LITERAL("[Hottest Region ")
#define PROFILE_START LITERAL("PrintAssembly processed: ")

static bool is_heading(Text content) {
  return text_at(content, 0) == '.' && text_contains(content, REGION_HEADING);
}

// `...` alone is someone's mark for lines that they left out.
static bool is_rule(Text content) {
  return text_starts(content, LITERAL("........"));
}

static bool is_java_title(Text content) {
  return starts_like(content, "c1,|c2,|C1,|C2,|jvmci,|JVMCI,") && text_matches(content, LITERAL("*::*, version *"));
}

static Region *begin_region(Log *log, Text text) {
  method_finish(log);
  log->region = (Region){.expects = REGION_CODE, .lowest = UINT64_MAX};
  draft_begin(log, &log->region.draft, &perfasm_format, text);
  draft_give_figures(log, &log->region.draft, 0);
  return &log->region;
}

// ` [0x7fb5e00e5e4e:0x7fb5e00e5edf] in NAME`, to which Zing adds `[Falcon]`.
static void read_range_title(Log *log, Draft *draft, Text title) {
  int64_t first = text_take_address(&title);
  text_take(&title, LITERAL(":"));
  uint64_t bytes = (uint64_t)text_take_address(&title) - (uint64_t)first;
  if (bytes <= INT32_MAX) draft->size = (int32_t)bytes;
  draft->name = text_after(title, LITERAL("] in "));
  if (!text_matches(draft->name, LITERAL("*::*[*]"))) return;
  Text compiler = text_head(draft->name, draft->name.length - 1);
  draft->name = text_take_until(&compiler, '[');
  draft_set_tier(log, draft, compiler, UNKNOWN);
}

static int32_t take_size(Text *title) {
  if (!text_ends(*title, LITERAL(" bytes)"))) return UNKNOWN;
  size_t start = title->length;
  while (start && title->data[start - 1] != '(') start--;
  Text size = text_from(*title, start);
  if (start) *title = text_trim_end(text_head(*title, start - 1));
  return text_take_int32(&size);
}

// `c2, level 4, NAME, version 2, compile id 483`, or `libjvm.so, NAME`. Older versions add `(121 bytes)`.
static void read_title(Log *log, Draft *draft, Text title) {
  if (text_starts(title, LITERAL("[0x"))) {
    read_range_title(log, draft, text_from(title, 1));
    return;
  }
  draft->size = take_size(&title);
  Text source = text_find_char(title, ',') ? text_take_until(&title, ',') : NO_TEXT;
  int64_t level = text_take(&title, LITERAL(" level ")) ? text_take_integer(&title) : UNKNOWN;
  text_take(&title, LITERAL(","));
  draft->name = text_trim(title);
  Text version = text_after(title, LITERAL(", version "));
  if (!version.data) return;
  draft->name = text_trim(text_take_until(&title, ','));
  // Before it printed both, JMH called the id a version.
  Text id = text_after(version, LITERAL(", compile id "));
  draft->extras.compile_id = text_take_integer(id.data ? &id : &version);
  if (source.length) draft_set_tier(log, draft, source, level);
}

static void add_region(Log *log, uint64_t code_end, bool has_end) {
  Region *region = &log->region;
  Draft *draft = &region->draft;
  Text *benchmark = &draft->traits.tags[TAG_BENCHMARK];
  if (!benchmark->data) *benchmark = jmh_benchmark_of_stub(log->batch->scratch, draft->name);
  bool has_code = draft->has_instructions || draft->has_hex;
  bool is_cut = region->has_heading && !has_end && !region->excuse.data;
  const Listing *listing = draft_add(log, draft, code_end, is_cut ? EXTENT_DAMAGED : EXTENT_REGION);
  if (listing && draft->figures && draft->extras.region != UNKNOWN) {
    overlaps_add(log, &(PrintedRegion){log->restored, draft->start, draft->end, region->lowest, region->highest,
                                       draft->extras.region, draft->figures});
  }
  if (listing && is_cut) {
    batch_add_problem(log->batch, listing, draft->line, PROBLEM_CUT_OFF,
                      "the region stops before its total, so instructions may be missing");
  } else if (listing && !has_code) {
    Text why = region->excuse.data ? region->excuse : LITERAL("none follows its title");
    batch_add_problem(log->batch, listing, draft->line, PROBLEM_NO_CODE, "the region has no code: %.*s",
                      TEXT_ARGS(why));
  }
  draft->is_open = false;
}

void region_finish(Log *log) {
  if (log->region.draft.is_open) add_region(log, log->region.draft.end, log->region.expects == REGION_FOOTER);
}

static bool read_footer(Log *log, Text text, const JvmLine *line) {
  Draft *draft = &log->region.draft;
  bool is_total = text_starts(line->text, REGION_TOTAL);
  uint64_t code_end = draft->end;
  // The rule ends the code, unless more follows it, or the total of a table.
  bool has_end = line->kind == JVM_OTHER && !line->figure_count;
  if (is_total) {
    draft_extend(log, draft, text);
    double count = line->figure_count ? jvm_sample_count(log->profile, 0, line->figures[0]) : NAN;
    if (count < 1e18) draft->extras.sample_count = (int64_t)count;
    Text rest = text_trim_start(text_from(line->text, REGION_TOTAL.length));
    int64_t rank = text_take_integer(&rest);
    if (draft->extras.region == UNKNOWN) draft->extras.region = rank;
    has_end = rank == UNKNOWN || rank == draft->extras.region;
  }
  add_region(log, code_end, has_end);
  return is_total;
}

static bool interrupts_region(Text content) {
  return is_heading(content) || is_java_title(content) ||
         starts_like(content, "```|....[|# JMH |# Benchmark|# Fork:|# Run |Benchmark (|Benchmark Mode ");
}

static void add_line(Log *log, Text text, const JvmLine *line) {
  Region *region = &log->region;
  draft_watch_line(log, &region->draft, text, line);
  draft_add_code(log, &region->draft, text, line);
  if (line->kind != JVM_INSTRUCTION || !line->address.data) return;
  uint64_t address = (uint64_t)jvm_address(line, UNKNOWN);
  region->lowest = MIN_OF(region->lowest, address);
  region->highest = MAX_OF(region->highest, address);
}

bool region_continue(Log *log, Text text, const JvmLine *line) {
  Region *region = &log->region;
  Draft *draft = &region->draft;
  Text content = text_trim_end(jvm_without_gutter(text));
  if (!content.length) return true;
  if (region->expects == REGION_FOOTER || text_starts(line->text, REGION_TOTAL)) return read_footer(log, text, line);
  bool is_title = region->expects == REGION_TITLE && line->kind == JVM_OTHER && !is_heading(content);
  region->expects = REGION_CODE;
  if (is_rule(content)) {
    region->expects = REGION_FOOTER;
  } else if (is_title) {
    read_title(log, draft, log_keep(log, content));
    draft_extend(log, draft, text);
  } else if (line->kind == JVM_OTHER &&
             (interrupts_region(content) || (!region->has_heading && hotspot_is_header(content)))) {
    region_finish(log);
    return false;
  } else {
    add_line(log, text, line);
    if (text_take(&content, LITERAL("<")) && starts_like(content, "region is|no assembly"))
      region->excuse = log_keep(log, text_take_until(&content, '>'));
  }
  return true;
}

// `Column 1: cycles (6900 events)`, or with a modifier `Column 1: cycles (cycles:ppp) (6900 events)`
static void read_column(Log *log, Text rest) {
  Arena *kept = &log->batch->kept;
  if (text_take_integer(&rest) == 1) {
    log->profile = arena_zeros(kept, JvmProfile, 1);
    log->printed.count = 0;
  }
  JvmProfile *profile = log->profile;
  if (!profile || profile->event_count == MOST_JVM_EVENTS) return;
  rest = text_from(rest, 1);
  Text name = text_trim(text_take_until(&rest, '('));
  while (text_find_char(rest, '(')) text_take_until(&rest, '(');
  profile->events[profile->event_count++] = (JvmEvent){arena_copy(kept, name), text_take_integer(&rest), NAN};
}

// With showCounts=norm, the figures are counts for each operation, and only the table of totals gives their scale.
static void read_totals(JvmProfile *profile, const JvmLine *line) {
  if (!profile || !line->figure_count || line->figure_count != profile->event_count ||
      text_last(line->figures[0]) == '%')
    return;
  for (size_t i = 0; i < line->figure_count; i++) profile->events[i].total = jvm_number(line->figures[i]);
}

static bool is_sampled_code(const JvmLine *line) {
  return line->kind == JVM_INSTRUCTION && line->figure_count && text_last(line->figures[0]) == '%';
}

// Code with figures, pasted without its heading, is a region too. So are the lines before the first figure.
static void begin_untitled_region(Log *log, Text text, const JvmLine *line) {
  Draft before = log->method.draft;
  log->method.draft.is_open = false;
  Draft *draft = &begin_region(log, text)->draft;
  if (before.is_open) {
    *draft = before;
    draft_give_figures(log, draft, 0);
  }
  region_continue(log, text, line);
  if (line->address.data) stray_adopt(log, draft, jvm_address(line, UNKNOWN));
}

bool region_read_line(Log *log, Text text, const JvmLine *line) {
  bool begins_region = is_sampled_code(line) && !method_is_in_saved_log(log);
  if (begins_region) begin_untitled_region(log, text, line);
  if (line->kind != JVM_OTHER) return begins_region;
  Text content = text_trim_end(line->text);
  if (is_heading(content)) {
    Region *region = begin_region(log, text);
    Text rank = text_after(content, REGION_HEADING);
    region->draft.extras.region = text_take_integer(&rank);
    region->expects = REGION_TITLE;
    region->has_heading = true;
  } else if (!line->figure_count && text_find_char(text_head(content, 6), ',') && is_java_title(content)) {
    read_title(log, &begin_region(log, text)->draft, log_keep(log, content));
  } else if (text_starts(content, LITERAL("Column ")) && starts_like(content, "Column #:")) {
    read_column(log, text_from(content, LITERAL("Column ").length));
  } else if (text_starts(content, LITERAL("<totals>"))) {
    read_totals(log->profile, line);
    log->printed.count = 0;
  } else if (text_starts(content, LITERAL("WARNING: No hottest code region"))) {
    batch_add_problem(log->batch, NULL, log->line, PROBLEM_NO_CODE,
                      "no region of this profile was above perfasm's threshold; lower its hotThreshold");
  } else if (text_starts(content, LITERAL("ERROR: No address lines"))) {
    batch_add_problem(log->batch, NULL, log->line, PROBLEM_NO_DISASSEMBLER,
                      "perfasm got no code from the JVM, which lacks a disassembler plug-in (hsdis)");
  } else if (text_starts(content, LITERAL("ERROR: No perf data"))) {
    batch_add_problem(log->batch, NULL, log->line, PROBLEM_NO_CODE,
                      "perfasm got no samples: perf does not work there, or its delay is longer than the benchmark");
  } else {
    return false;
  }
  return true;
}

static bool holds_heading(const JvmLine *line) {
  return text_contains(line->text, LITERAL("..[Hottest Region"));
}

static bool starts_profile(const JvmLine *line) {
  return text_starts(line->text, LITERAL("# Preparing profilers: "));
}

static bool is_title_line(const JvmLine *line) {
  return is_java_title(line->text);
}

static bool is_score_header(const JvmLine *line) {
  return jmh_is_score_header(text_trim_end(line->text)) || flat_is_log(line->text);
}

// A result table alone counts too, but not beside code of another kind.
static bool recognises(Text text) {
  return jvm_has_line(text, LITERAL("Hottest Region"), holds_heading) ||
         jvm_has_line(text, LITERAL("PerfAsmProfiler"), starts_profile) || text_contains(text, PROFILE_START) ||
         jvm_has_line(text, LITERAL("% "), is_sampled_code) || jvm_has_line(text, LITERAL("version "), is_title_line) ||
         (jvm_has_line(text, LITERAL("Units"), is_score_header) && !hotspot_has_code(text) &&
          !text_contains(text, LITERAL("; Total bytes of code")));
}

const Format perfasm_format = {
    .name = "perfasm",
    .runtime = RUNTIME_JVM,
    .recognises = recognises,
    .index = jvm_index,
    .index_runs = jvm_index_runs,
    .read_code = jvm_read_code,
    .is_remark = jvm_is_remark,
    .read_source = jvm_read_frames,
    .work_out_layout = native_work_out_layout,
    .uses_frame_pointer = native_uses_frame_pointer,
    .link = jvm_link,
};
