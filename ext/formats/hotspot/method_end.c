// Where a compiled method ends, and whether all of it is there.
#include "formats/hotspot/log.h"
#include "formats/native_code.h"

// From the first instruction to the last one so far.
int32_t method_printed_bytes(const Method *method) {
  uint64_t bytes = (uint64_t)method->last_address - (uint64_t)method->first_address;
  return method->first_address != UNKNOWN && bytes < INT32_MAX ? (int32_t)bytes : UNKNOWN;
}

// The most bytes that the last line so far can hold.
static uint64_t last_line_bytes(const Method *method) {
  enum { LONGEST_INSTRUCTION = 15, LONGEST_HEX_LINE = 32 };
  return method->ends_in_hex ? LONGEST_HEX_LINE : LONGEST_INSTRUCTION;
}

// Old JDKs print no end. Compiled code has stubs there, and the wrapper of a native method is padded.
static bool has_ending(const Method *method) {
  if (method->is_closed || method->is_bracketed) return method->is_closed;
  return method->has_stubs || method->draft.size != UNKNOWN || method->ends_in_padding;
}

// The bytes at either end of the range in the header that no line holds. A disassembler that gives up at a byte that
// it cannot decode says nothing, and the JVM then closes the listing as usual.
static uint64_t missing_bytes(const Method *method) {
  if (method->draft.size == UNKNOWN || method->last_address == UNKNOWN) return 0;
  uint64_t first = (uint64_t)method->first_address;
  uint64_t start = method->code_start == UNKNOWN ? first : (uint64_t)method->code_start;
  uint64_t last = (uint64_t)method->last_address;
  bool knows_stubs = method->has_stubs && method->is_closed && method->stubs_end != UNKNOWN;
  uint64_t end = knows_stubs ? (uint64_t)method->stubs_end : start + (uint64_t)method->draft.size;
  bool stops_early = last < end && end - last > last_line_bytes(method) && (knows_stubs || !method->has_stubs);
  return (first > start && first < end ? first - start : 0) + (stops_early ? end - last : 0);
}

// After a method that has no closing mark, the JVM may print code of its own under a heading that we do not know.
bool method_ends_before(const Method *method, const JvmLine *line) {
  if (!method->draft.follows_stray || !line->address.data || method->last_address == UNKNOWN) return false;
  uint64_t step = (uint64_t)jvm_address(line, method->code_start) - (uint64_t)method->last_address;
  return step > last_line_bytes(method) && has_ending(method) && !missing_bytes(method);
}

static void report_cut(Log *log, const Listing *listing, bool is_cut) {
  const Method *method = &log->method;
  const Draft *draft = &method->draft;
  Batch *batch = log->batch;
  bool has_header = draft->name.data || method->address != UNKNOWN;
  if (method->failure_line) {
    batch_add_problem(batch, listing, method->failure_line, PROBLEM_CUT_OFF,
                      "the disassembler gave up here, so the rest of the %s is missing",
                      is_cut ? "method" : "method's stubs");
  } else if (is_cut && (method->is_closed || method->has_stubs) && missing_bytes(method)) {
    batch_add_problem(batch, listing, draft->line, PROBLEM_CUT_OFF,
                      "about %llu of the bytes that the header states are not listed: the disassembler gave up at an "
                      "instruction that it does not know, or lines were lost",
                      (unsigned long long)missing_bytes(method));
  } else if (!draft->has_code && method->is_closed) {
    batch_add_problem(batch, listing, draft->line, PROBLEM_NO_CODE,
                      "no line of the method has an address; leave show-pc and print-raw out of PrintAssemblyOptions");
  } else if (is_cut || !draft->has_code) {
    batch_add_problem(batch, listing, draft->line, PROBLEM_CUT_OFF, "%s",
                      is_cut ? "the method's code stops before its end" : "no code follows the method's header");
  } else if (!has_header) {
    batch_add_problem(batch, listing, draft->line, PROBLEM_NO_HEADER,
                      "this code has no header, so its method is unknown");
  }
}

void method_finish(Log *log) {
  Method *method = &log->method;
  Draft *draft = &method->draft;
  if (!draft->is_open) return;
  bool has_header = draft->name.data || method->address != UNKNOWN;
  bool is_cut = has_header && draft->has_code && (!has_ending(method) || missing_bytes(method));
  if (has_header && !is_cut && draft->size == UNKNOWN && method->ends_in_padding &&
      method_printed_bytes(method) != UNKNOWN)
    draft->size = method_printed_bytes(method) + (draft->traits.arch == ARCH_ARM64 ? 4 : 1);
  if (has_header) draft_choose_disassembler(log, draft);
  bool has_lost_code = !draft->has_code && method->is_closed && method->code_start != UNKNOWN;
  Extent extent = is_cut || !draft->has_code || method->failure_line ? EXTENT_DAMAGED
                  : has_header && draft_has_instructions(draft)      ? EXTENT_WHOLE
                                                                     : EXTENT_EXCERPT;
  bool is_listing = draft->has_code || !method->is_closed || has_lost_code;
  const Listing *listing = is_listing ? draft_add(log, draft, draft->end, extent) : NULL;
  if (listing) report_cut(log, listing, is_cut);
  draft->is_open = false;
}
