// Listings as people paste them: in a post's fences, from Compiler Explorer, or as a few groups.
//
// A listing without a footer was cut off if those around it have one. Where none has, in the fence or else in the file,
// it is an excerpt.
#include "formats/ryujit/lines.h"
#include "formats/ryujit/scan.h"

bool is_fence(Text line) {
  line = text_from(line, ryujit_margin(line));
  if (!text_starts(line, LITERAL("```"))) return text_starts(line, LITERAL("~~~"));
  while (text_take(&line, LITERAL("`"))) continue;
  return !text_find_char(line, '`'); // else it quotes a few words
}

void scan_pass_fence(Scan *scan, Text rest) {
  scan->is_fenced = !scan->is_fenced;
  scan->is_in_paste = scan->is_fenced || scan->is_file_pasted;
  if (!scan->is_fenced) return;
  scan->has_listing = scan->was_unfinished = scan->was_interrupting = false;
  while (scan->is_in_paste && rest.length) {
    Text line = text_take_line(&rest);
    if (is_fence(line)) return;
    scan->is_in_paste = !text_contains(line, RYUJIT_FOOTER);
  }
  if (!scan->is_in_paste) return;
  // The file stops inside the fence, which then does not vouch for the end of its listing.
  scan->is_fenced = false;
  scan->is_in_paste = scan->is_file_pasted;
}

// A label of another method starts one, and so does this fragment's first label again.
static bool starts_other_fragment(Bounds *bounds, Text line) {
  Text rest = line;
  if (ryujit_take_label(&rest) == UNKNOWN) return false;
  Text label = text_between(line.data, rest.data);
  Text first = text_between(bounds->text.data, line.data);
  if (!bounds->first_label.data && ryujit_take_label(&first) != UNKNOWN)
    bounds->first_label = text_between(bounds->text.data, first.data);
  if (!bounds->first_label.data) {
    bounds->first_label = label;
    return false;
  }
  Text method = text_between(label.data, text_find(label, LITERAL("IG")));
  return text_equal(label, bounds->first_label) || !text_starts(bounds->first_label, method);
}

bool ends_before(const Scan *scan, Bounds *bounds, Text line) {
  if (bounds->has_header && !bounds->has_bare_header) return (scan->is_fenced || scan->is_in_paste) && is_fence(line);
  if (is_fence(line) || ryujit_is_bare_header(line)) return true;
  if (bounds->has_header) return false;
  if (!scan->is_in_paste && !scan->is_fenced) return !ryujit_is_code_line(line);
  return starts_other_fragment(bounds, line);
}

void judge_missing_footer(const Scan *scan, Bounds *bounds) {
  bounds->is_pasted = scan->is_in_paste && bounds->code && !bounds->ends_mid_line && !bounds->is_jitdump;
  // The JIT's own header, outside a fence, may as well start a dump that was cut off in its first listing.
  bounds->may_be_cut = bounds->is_pasted && bounds->has_header && !bounds->has_bare_header && !scan->is_fenced;
}

static bool is_surely_code(Text line) {
  if (ryujit_is_code_line(line) || text_starts(line, LITERAL("RWD"))) return true;
  size_t indent = line.length - text_trim_start(line).length;
  if ((indent == X86_INDENT || indent == ARM_INDENT) && may_be_code(line)) return true;
  Text mnemonic = text_take_word(&line);
  return is_lower(text_at(mnemonic, 0)) && starts_with_register(line);
}

size_t length_without_prose(Text code) {
  size_t length = 0;
  bool is_after_prose = false;
  for (Text rest = code; rest.length;) {
    Text line = text_take_line(&rest);
    Text content = text_trim(line);
    if (!content.length || (content.data[0] == ';' && text_at(content, 1) != ';')) continue;
    is_after_prose = !is_surely_code(line) && (is_after_prose || (content.data[0] != ';' && !may_be_code(line)));
    if (!is_after_prose) length = code.length - rest.length;
  }
  return length;
}

bool stops_inside_line(Text text) {
  Text before = text;
  while (before.length && text_last(before) != '\n') before.length--;
  Text line = text_from(text, before.length);
  return line.length && !text_is_one_of(text_take_word(&line), "ret int3 brk* bkpt");
}

bool is_closed(const Body *body) {
  if (!body->instructions.count) return false;
  for (size_t i = 0; i < body->instructions.count; i++) {
    const Target *target = &body->meanings[i].target;
    if (target->spelling.data && target->block == UNKNOWN && target->data == UNKNOWN) return false;
    if (!target->spelling.data && text_contains(body->instructions.items[i].operands, LITERAL("@RWD"))) return false;
  }
  Category last = body->meanings[body->instructions.count - 1].category;
  return vector_last(&body->blocks)->count &&
         (last == CATEGORY_RETURN || last == CATEGORY_JUMP || last == CATEGORY_TRAP);
}

static bool starts_listing(Text content, bool is_in_listing) {
  if (text_starts(content, RYUJIT_HEADER) || text_starts(content, DISASMO_HEADER)) return true;
  if (is_in_listing) return false;
  return text_starts(content, LITERAL("G_M")) ? ryujit_is_code_line(content) : ryujit_is_bare_header(content);
}

bool ryujit_remove_margins(Buffer *text) {
  Text rest = buffer_text(text);
  size_t length = text->length;
  size_t margin = 0;
  bool is_in_listing = false;
  for (buffer_clear(text); rest.length;) {
    const char *start = rest.data;
    Text line = text_take_line(&rest);
    size_t indent = ryujit_margin(line);
    Text content = text_from(line, indent);
    if (starts_listing(content, is_in_listing)) {
      margin = indent;
      is_in_listing = true;
    }
    is_in_listing &= !text_starts(content, RYUJIT_FOOTER) && !is_fence(content);
    Text kept = text_between(start + MIN_OF(margin, indent), rest.data);
    memmove(text->data + text->length, kept.data, kept.length);
    text->length += kept.length;
  }
  return text->length != length;
}
