#include "formats/format.h"

#include "formats/unread.h"

extern const Format superpmi_details_format, perfasm_format, perf_annotate_format, perf_script_format,
    benchmarkdotnet_diff_format, benchmarkdotnet_format, hotspot_format, report_format, objdump_format, sharplab_format,
    ryujit_format;

// The first that recognises a file reads it.
static const Format *const formats[] = {
    &superpmi_details_format, &perfasm_format,  &perf_annotate_format, &benchmarkdotnet_diff_format,
    &benchmarkdotnet_format,  &hotspot_format,  &report_format,        &objdump_format,
    &perf_script_format,      &sharplab_format, &ryujit_format,
};

const Format *format_fallback(void) {
  return formats[COUNT_OF(formats) - 1];
}

const Format *format_recognise(Text text) {
  for (size_t i = 0; i < COUNT_OF(formats); i++) {
    if (formats[i]->recognises(text)) return formats[i];
  }
  return format_fallback();
}

bool format_read(Body *body, unsigned parts, MeaningMemo *memo) {
  if (parts & PART_OPERANDS) parts |= PART_MEANING;
  if (parts & (PART_LAYOUT | PART_MEANING | PART_SOURCE | PART_UNREAD)) parts |= PART_CODE;
  unsigned missing = (parts | PART_TEXT) & ~body->parts;
  const Format *format = body->listing->traits->format;
  if ((missing & PART_TEXT) && format->read_text) format->read_text(body, memo);
  if (body->arena->failed) return false;
  if ((missing & PART_DETAILS) && format->read_details) format->read_details(body);
  if ((missing & PART_LOCALS) && format->read_locals) format->read_locals(body);
  if (missing & PART_CODE) {
    if (body->work) atomic_fetch_add_explicit(&body->work->parses, 1, memory_order_relaxed);
    body->runtime = format->runtime;
    format->read_code(body, memo);
    if (body->arch == ARCH_UNKNOWN) body->arch = isa_guess_arch(body);
    body->has_groups = body->syntax == SYNTAX_RYUJIT;
  }
  if ((missing & PART_SOURCE) && format->read_source && !body->arena->failed) format->read_source(body);
  if ((missing & PART_UNREAD) && !body->arena->failed) find_unread_lines(body);
  if ((missing & PART_LAYOUT) && format->work_out_layout) format->work_out_layout(body);
  if (missing & PART_MEANING) {
    body->has_frame_pointer = format->uses_frame_pointer && format->uses_frame_pointer(body);
    isa_describe(memo, body);
    if (format->link && !body->arena->failed) format->link(body);
  }
  for (size_t i = 0; (missing & PART_OPERANDS) && !body->arena->failed && i < body->instructions.count; i++)
    body_decoded(body, i);
  body->parts |= missing;
  return !body->arena->failed;
}

bool format_reconcile(Body *a, Body *b, unsigned parts, MeaningMemo *memo) {
  const Format *format = a->listing->traits->format;
  bool starts_on_code = (parts & ~(unsigned)(PART_TEXT | PART_DETAILS | PART_LOCALS)) && !(a->parts & PART_CODE);
  if (!starts_on_code || !format->reconcile || b->listing->traits->format != format) return true;
  if (format_read(a, PART_CODE, memo) && format_read(b, PART_CODE, memo)) format->reconcile(a, b, memo);
  return !a->arena->failed && !b->arena->failed;
}
