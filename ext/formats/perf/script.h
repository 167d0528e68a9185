// The output of `perf script`: a line for each sample, with the fields that were asked for in a fixed order.
//
//     java 13811 [001] 1172.652199:  250000 cpu-clock:   7fe1e4ec7619 int L.mix(int)+0x19 (/tmp/perf-13809.map)
//
// With call chains, the part from the address on comes below instead, once for each frame, innermost first.
#pragma once

#include "formats/sampled_run.h"

// script_lines.c

typedef struct {
  double time, period; // NAN if not printed
  Text event;
  bool has_address, is_inlined;
  uint64_t address;
  int64_t offset;
  SampledSymbol symbol;
} ScriptLine;

void script_read_line(Text text, ScriptLine *line);
void script_read_frame(Text text, ScriptLine *line); // sets only the part from the address on
bool script_read_mapping(Text text, Mapping *mapping);
static inline bool script_has_header(const ScriptLine *line) {
  return line->event.data || !isnan(line->time);
}
static inline bool script_is_remark(Text text) {
  return text_at(text, 0) == '#' || text_contains(text, LITERAL("PERF_RECORD_")) || text_starts(text, LITERAL("```"));
}
bool script_recognises(Text text);
