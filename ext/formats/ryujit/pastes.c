// Listings as people paste them: in a post's fences, from Compiler Explorer, or as a few groups.
//
// A listing without a footer was cut off if those around it have one. Where none has, in the fence or else in the file,
// it is an excerpt.
#include "formats/ryujit/lines.h"
#include "formats/ryujit/scan.h"

bool is_fence(Text line) {
  line = text_from(line, ryujit_margin(line));
  return text_starts(line, LITERAL("```")) || text_starts(line, LITERAL("~~~"));
}

void scan_pass_fence(Scan *scan, Text rest) {
  scan->is_fenced = !scan->is_fenced;
  scan->is_in_paste = scan->is_fenced || scan->is_file_pasted;
  if (!scan->is_fenced) return;
  scan->has_listing = scan->was_unfinished = scan->was_interrupting = false;
  for (Text line; scan->is_in_paste && rest.length && !is_fence(line = text_take_line(&rest));) {
    scan->is_in_paste = !text_contains(line, RYUJIT_FOOTER);
  }
}

size_t length_without_prose(Text code) {
  size_t length = 0;
  for (Text rest = code; rest.length;) {
    Text line = text_take_line(&rest);
    if (text_starts(text_trim_start(line), LITERAL(";;")) || may_be_code(line)) length = code.length - rest.length;
  }
  return length;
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
