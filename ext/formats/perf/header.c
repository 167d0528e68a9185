// What the lines above a symbol's code say.
#include "formats/perf/perf.h"

static Text after_last(Text text, Text needle) {
  Text last = NO_TEXT;
  while ((text = text_after(text, needle)).data) last = text;
  return last;
}

static Text before_last(Text text, Text needle) {
  Text after = after_last(text, needle);
  return after.data ? text_between(text.data, after.data - needle.length) : text;
}

void perf_read_column_heading(Draft *draft, Text line) {
  Text word = text_take_word(&line);
  if (text_is_one_of(word, "Samples Samples|*")) draft->figures = FIGURES_SAMPLES;
  if (text_is_one_of(word, "Period Period|*")) draft->figures = FIGURES_PERIOD;
}

void perf_read_percent_type(Draft *draft, Text line) {
  if (text_contains(line, LITERAL("ercent: global"))) draft->figures = FIGURES_GLOBAL_PERCENT;
}

// `Percent | Source code & Disassembly of BINARY for EVENT (N samples, percent: local period)`. A pager may cut it.
void perf_read_stdio_header(Draft *draft, Text line) {
  perf_read_percent_type(draft, line);
  perf_read_column_heading(draft, line);
  Text events = after_last(text_after(line, STDIO_TITLE), LITERAL(" for "));
  Text count = after_last(events, LITERAL(" ("));
  int64_t samples = text_take_integer(&count);
  if (text_starts(count, LITERAL(" s"))) draft->sample_count = samples;
  if (count.data || text_last(events) != '>') draft->events = before_last(events, LITERAL(" ("));
}

void perf_read_screen_header(Draft *draft, Text line) {
  perf_read_percent_type(draft, line);
  Text events = text_after(line, LITERAL("'"));
  draft->events = text_take_until(&events, '\'');
}

// `NAME() PATH`, or on the screen `NAME  PATH [Percent: local period]`.
Text perf_name_in_title(Text line) {
  return text_trim_end(before_last(line, text_contains(line, LITERAL("  ")) ? LITERAL("  ") : LITERAL("() ")));
}

// The binary is in the first line, or in the title below it.
Origin perf_origin_in(Text head) {
  for (int i = 0; i < 2; i++) {
    Text line = text_take_line(&head);
    if (text_matches(line, LITERAL("*jitted-*.so*"))) return ORIGIN_JIT;
    if (text_contains(line, LITERAL("libjvm.so"))) return ORIGIN_JVM;
    if (text_is_one_of(line, "*libcoreclr.so* *libclrjit.so*")) return ORIGIN_DOTNET;
  }
  return ORIGIN_OTHER;
}

// .NET ends a name with its tier, in words of its own.
void perf_take_tier(Text *name, Traits *traits) {
  static const struct {
    const char *suffix, *tier;
    bool is_optimized;
  } tiers[] = {
      {"[OptimizedTier1]", "Tier1", true},
      {"[OptimizedTier1OSR]", "Tier1-OSR", true},
      {"[QuickJitted]", "Tier0", false},
      {"[InstrumentedTier]", "Instrumented Tier0", false},
      {"[InstrumentedTierOptimized]", "Instrumented Tier1", true},
      {"[Optimized]", "FullOpts", true},
      {"[MinOptJitted]", "MinOpts", false},
      {"[PreJIT]", "ReadyToRun", true},
  };
  for (size_t i = 0; i < COUNT_OF(tiers) && !traits->tags[TAG_TIER].data; i++) {
    if (!text_ends(*name, text_of(tiers[i].suffix))) continue;
    name->length -= strlen(tiers[i].suffix);
    traits->tags[TAG_TIER] = text_of(tiers[i].tier);
    traits->optimized = tiers[i].is_optimized;
  }
}
