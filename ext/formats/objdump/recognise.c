// The lines that give objdump away, and the margin that a post puts before them.
#include "formats/objdump/objdump.h"

static size_t margin_of(Text line) {
  size_t length = 0;
  while (is_blank(text_at(line, length)) || text_at(line, length) == '>') length++;
  return length;
}

static bool is_instruction(Text line, uint32_t dialect, bool needs_bytes) {
  ObjdumpLine read;
  objdump_read_line(line, &(Traits){.dialect = dialect}, &read);
  return read.kind == OBJDUMP_INSTRUCTION && (read.size || !needs_bytes);
}

// A header alone might be a line of any other tool that runs objdump. Its code comes after a few lines of source.
static bool code_follows(const ObjdumpHeader *header, size_t margin, Text rest) {
  enum { MOST_LINES = 60 };
  bool has_address = header->address != UNKNOWN;
  for (int i = 0; i < (has_address ? MOST_LINES : 1) && rest.length; i++) {
    Text line = text_take_line(&rest);
    line = text_from(line, MIN_OF(margin, margin_of(line)));
    if (is_instruction(line, has_address ? 0 : OBJDUMP_NO_ADDRESSES, !has_address)) return true;
  }
  return false;
}

// The first line that only objdump prints, margin included; unknown if there is none.
static Text find_landmark(Text text) {
  for (Text rest = text; rest.length;) {
    Text line = text_take_line(&rest);
    char last = text_last(text_trim_end(line));
    if (last != ':' && text_contains(line, LITERAL("file format "))) {
      Text file;
      if (objdump_file_format(line, &file).data) return line;
    }
    if (last != ':') continue;
    size_t margin = margin_of(line);
    ObjdumpHeader header;
    if (objdump_read_header(text_from(line, margin), &header) && code_follows(&header, margin, rest)) return line;
  }
  return NO_TEXT;
}

// A paste may start anywhere. Then its first lines must have bytes, and addresses that agree with them.
static bool starts_with_code(Text text) {
  enum { MOST_LINES = 8, ENOUGH = 3 };
  int in_step = 0;
  uint64_t next = 0;
  for (int i = 0; i < MOST_LINES && text.length && in_step < ENOUGH; i++) {
    ObjdumpLine line;
    objdump_read_line(text_take_line(&text), &(Traits){0}, &line);
    if (line.kind == OBJDUMP_OTHER || !line.size) continue;
    in_step = (uint64_t)line.address == next ? in_step + 1 : 1;
    next = (uint64_t)line.address + (uint64_t)line.size;
  }
  return in_step == ENOUGH;
}

bool objdump_recognises(Text text) {
  enum { FARTHEST = 1 << 20 };
  text = text_head(text, FARTHEST);
  return (starts_with_code(text) || find_landmark(text).data) &&
         !text_contains(text, LITERAL("; Assembly listing for method "));
}

bool objdump_remove_margin(Buffer *text) {
  size_t margin = margin_of(find_landmark(buffer_text(text)));
  if (!margin) return false;
  char *to = text->data;
  for (Text rest = buffer_text(text); rest.length;) {
    const char *start = rest.data;
    Text line = text_take_line(&rest);
    Text kept = text_between(start + MIN_OF(margin, margin_of(line)), rest.data);
    memmove(to, kept.data, kept.length);
    to += kept.length;
  }
  text->length = (size_t)(to - text->data);
  return true;
}
