#include "formats/ryujit/scan.h"

#include "formats/log_prefix.h"
#include "formats/ryujit/lines.h"
#include "source/decode.h"

#define COMMENT_MARKS .lead = ';', .marks = {IN_SET('A'), IN_SET('T'), IN_SET('M')}

static const Stops in_head = {{IN_SET(';'), IN_SET('\n'), IN_SET('\r')}, COMMENT_MARKS};
static const Stops in_code = {
    {IN_SET(';'), IN_SET('\n'), IN_SET('\r'), IN_SET(' '), IN_SET('\t'), IN_SET('G'), IN_SET('R')}, COMMENT_MARKS};
// A bare header may start with any letter.
static const Stops in_pasted_code = {{IN_SET(';'), IN_SET('\n'), IN_SET('\r'), IN_SET(' '), IN_SET('\t')},
                                     COMMENT_MARKS};

Scan scan_begin(Batch *batch, uint64_t start, uint64_t end) {
  return (Scan){
      .batch = batch, .end = end, .line = 1, .is_seeking = start > 0, .is_owner = start == 0, .has_listing = start > 0};
}

size_t ryujit_margin(Text line) {
  size_t length = 0;
  while (is_blank(text_at(line, length)) || text_at(line, length) == '>') length++;
  return length;
}

static Text line_at(const char *at, const char *end) {
  Text rest = text_between(at, end);
  return text_take_until(&rest, '\n');
}

static const char *start_of_line(const Scan *scan, const char *at) {
  while (at > scan->batch->text_start && at[-1] != '\n') at--;
  return at;
}

static bool starts_line(const Scan *scan, const char *at) {
  return at > scan->batch->text_start ? at[-1] == '\n' : !scan->is_mid_line;
}

static bool is_header(const Scan *scan, const char *at, const char *end) {
  Text rest = text_between(at, end);
  if (text_starts(rest, RYUJIT_HEADER)) return true;
  bool is_other_kind = text_starts(rest, DISASMO_HEADER) || text_starts(rest, JITDUMP_HEADER);
  return is_other_kind && starts_line(scan, at) && ryujit_header_name(line_at(at, end)).data;
}

// A time stamp, a margin or a colour code before a header or footer means that all of the file needs cleaning.
static void notice_decoration(Scan *scan, const char *at) {
  if (scan->is_tidy || starts_line(scan, at)) return;
  Text before = text_between(start_of_line(scan, at), at);
  if (!before.length) return;
  scan->needs_tidying |=
      ryujit_margin(before) == before.length || time_stamp_length(before) || text_find_char(before, ESCAPE);
}

static bool starts_code(const Bounds *bounds, Text line) {
  if (bounds->is_jitdump) return text_starts(line, LITERAL("Instructions as they come out"));
  Text content = text_trim(line);
  bool is_indented = text_starts(line, LITERAL("    ")) || text_at(line, 0) == '\t';
  if (!content.length || content.data[0] == ';') return false;
  return is_indented || ryujit_is_code_line(line) || (may_be_code(line) && !text_find_char(line, '('));
}

// Returns the last byte that the scan need not look at again.
static const char *survey_code(Scan *scan, Bounds *bounds, const char *end) {
  ryujit_survey(text_between(bounds->code, end), scan->batch, &scan->indent, &bounds->survey);
  if (!bounds->survey.code.data) return bounds->code;
  bounds->last_line += bounds->survey.lines;
  return text_end(bounds->survey.code) - 1;
}

// Finds where the listing that starts at bounds->text ends. False if the window ends first.
static bool find_end(Scan *scan, Bounds *bounds, const char *end) {
  const Simd *simd = scan->batch->simd;
  const char *start = bounds->text.data;
  const char *at = start + bounds->has_header;
  const Stops *stops_in_code = bounds->has_header && !bounds->has_bare_header ? &in_code : &in_pasted_code;
  for (; (at = simd->find_stop(at, end, bounds->code ? stops_in_code : &in_head, &bounds->last_line)) < end; at++) {
    if (*at == ';' && text_starts(text_between(at, end), RYUJIT_FOOTER)) {
      bounds->footer = at;
      bounds->ends_mid_line = !starts_line(scan, at);
      at = text_end(line_at(at, end));
      bounds->lacks_line_end = at == end;
      // The next writer's header may stand on the footer's own line.
      const char *header = text_find(text_between(bounds->footer + 1, at), RYUJIT_HEADER);
      bounds->ends_mid_line |= header != NULL;
      bounds->text = text_between(start, header ? header : at + (at < end));
      bounds->last_line += !header && at < end;
      return at < end;
    }
    if ((*at == ';' || *at == '*') && is_header(scan, at, end)) break;
    if (*at == ESCAPE) scan->needs_tidying |= !scan->is_tidy;
    if (*at == ';' || at[-1] != '\n') continue;
    bool is_label = *at == 'G' && !bounds->is_jitdump && text_starts(text_between(at, end), LITERAL("G_M"));
    if (is_label && !bounds->code) {
      bounds->code = at;
      at = survey_code(scan, bounds, end);
    } else if (ends_before(scan, bounds, line_at(at, end))) {
      break;
    } else if (!bounds->code && starts_code(bounds, line_at(at, end))) {
      bounds->code = at;
      bounds->has_odd_line |= !bounds->is_jitdump && !is_blank(*at) && !ryujit_is_code_line(line_at(at, end));
    } else if (!is_label) {
      bounds->has_odd_line |= bounds->code || text_trim(line_at(at, end)).length;
    }
  }
  bounds->text = text_between(start, at);
  bounds->ends_mid_line = at < end && !starts_line(scan, at);
  return text_end(line_at(at, end)) < end;
}

// Keeps the books of the piece at a header. False if the header is not to be read.
static bool pass_header(Scan *scan, const char *at) {
  bool is_past_end = scan->batch->text_offset + (uint64_t)(at - scan->batch->text_start) >= scan->end;
  if (scan->is_seeking) scan->line = 1;
  scan->is_done = scan->is_last_owned || (scan->is_seeking && is_past_end);
  if (scan->is_done) return false;
  scan->is_owner = !scan->is_seeking;
  scan->is_seeking = false;
  scan->is_last_owned = is_past_end;
  if (is_past_end) scan->lines_in_piece = scan->line - 1;
  return true;
}

// Returns where the listing ends, or NULL if it needs a longer window.
static const char *read_listing(Scan *scan, const char *at, const char *end, bool has_header, bool is_last) {
  Bounds bounds = blank_bounds;
  bounds.text.data = at;
  bounds.has_header = has_header;
  bounds.is_jitdump = *at == '*';
  bounds.has_bare_header = has_header && *at != ';' && !bounds.is_jitdump;
  bounds.starts_mid_line = !starts_line(scan, at);
  if (!has_header) bounds.code = at;
  if (!find_end(scan, &bounds, end) && !is_last) return NULL;
  if (bounds.starts_mid_line && !scan->is_tidy)
    scan->needs_tidying |= has_log_prefix(text_between(start_of_line(scan, at), end));
  if (text_starts(bounds.text, RYUJIT_HEADER) && !pass_header(scan, at)) return at;
  if (!bounds.footer) judge_missing_footer(scan, &bounds);
  bounds.line = scan->line;
  bounds.last_line += scan->line;
  scan->line = bounds.last_line;
  // A newer JitDump prints an ordinary listing of the method, which then stands for it.
  bool is_superseded =
      bounds.is_jitdump && !bounds.footer && text_starts(text_between(text_end(bounds.text), end), RYUJIT_HEADER);
  if (!is_superseded) scan_add_listing(scan, &bounds);
  if (has_header) scan->was_jitdump = bounds.is_jitdump;
  return text_end(bounds.text);
}

// The marker in a line between listings, if it has one.
static const char *find_marker(Scan *scan, Text line) {
  for (const char *at; (at = text_find_char(line, ';')) != NULL; line = text_from(line, 1)) {
    line = text_between(at, text_end(line));
    if (text_starts(line, RYUJIT_HEADER)) return at;
    if (text_starts(line, RYUJIT_FOOTER) || text_starts(line, DISASMO_HEADER)) notice_decoration(scan, at);
  }
  return NULL;
}

// Passes the blank lines and the rule that stand between most listings.
static const char *skip_separator(Scan *scan, const char *at, const char *end) {
  const Text rule = LITERAL("; ============================================================\n");
  for (; at < end; scan->line++) {
    if (*at != '\n' && !text_starts(text_between(at, end), rule)) break;
    at += *at == '\n' ? 1 : rule.length;
  }
  return at;
}

// Returns where the line, or the listing that it starts, ends; NULL if that needs a longer window.
static const char *read_line(Scan *scan, const char *at, const char *end, bool is_last) {
  if (text_starts(text_between(at, end), RYUJIT_HEADER)) {
    notice_decoration(scan, at);
    if (scan->is_last_owned) scan->is_done = true;
    return scan->is_done ? at : read_listing(scan, at, end, true, is_last);
  }
  Text line = line_at(at, end);
  if (text_end(line) == end && !is_last) return NULL;
  const char *header = find_marker(scan, line);
  if (header) return header;
  if (scan->is_tidy && is_fence(line)) scan_pass_fence(scan, text_from(text_between(at, end), line.length + 1));
  if (!scan->is_tidy) scan->needs_tidying |= find_wide_text(line) != NULL;
  if (scan->is_owner && line.length > 1 && !text_starts(line, LITERAL("; ="))) {
    if (ryujit_header_name(line).data) return read_listing(scan, at, end, true, is_last);
    if (text_starts(line, LITERAL("; Variable debug info:"))) scan_read_debug_info(scan, line);
    // What a JitDump prints after the footer repeats the code.
    bool is_echo = scan->was_jitdump || text_contains(line, LITERAL(" offs=")) || text_starts(line, LITERAL("IN"));
    if (!scan->is_tidy && !scan->has_listing) {
      scan->needs_tidying |=
          text_find_char(line, ESCAPE) || (line.data[0] == ';' && has_odd_spacing(text_trim_end(line)));
    }
    if (text_starts(line, RYUJIT_FOOTER) || (!is_echo && ryujit_is_code_line(line))) {
      return read_listing(scan, at, end, false, is_last);
    }
  }
  scan->line += text_end(line) < end;
  return text_end(line) + (text_end(line) < end);
}

// Skips to the first header of the piece, or gives up at the piece's end.
static const char *seek_header(Scan *scan, const char *at, const char *end) {
  const char *header = text_find(text_between(at, end), RYUJIT_HEADER);
  const char *reached =
      header ? header : end - MIN_OF(RYUJIT_HEADER.length, (size_t)(end - at)); // it may be cut in two
  scan->is_done = scan->batch->text_offset + (uint64_t)(reached - scan->batch->text_start) >= scan->end;
  return reached;
}

size_t scan_window(Scan *scan, Text window, bool is_last) {
  const char *at = window.data;
  const char *end = text_end(window);
  if (scan->is_seeking) at = seek_header(scan, at, end);
  if (scan->is_seeking && !text_starts(text_between(at, end), RYUJIT_HEADER)) return (size_t)(at - window.data);
  while (at < end && !scan->is_done && !scan->needs_tidying) {
    const char *next = read_line(scan, at, end, is_last);
    if (!next) break;
    at = skip_separator(scan, next, end);
  }
  if (at > window.data) scan->is_mid_line = at[-1] != '\n';
  return (size_t)(at - window.data);
}
