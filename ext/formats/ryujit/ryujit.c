#include "formats/ryujit/ryujit.h"

#include "formats/ryujit/scan.h"

// Undoes the indentation or quoting of Markdown: each listing loses what stands before its header.
static bool remove_margins(Buffer *text) {
  Text rest = buffer_text(text);
  size_t length = text->length;
  size_t margin = 0;
  for (buffer_clear(text); rest.length;) {
    const char *start = rest.data;
    Text line = text_take_line(&rest);
    size_t indent = ryujit_margin(line);
    Text content = text_from(line, indent);
    if (text_starts(content, RYUJIT_HEADER) || text_starts(content, DISASMO_HEADER)) margin = indent;
    Text kept = text_between(start + MIN_OF(margin, indent), rest.data);
    memmove(text->data + text->length, kept.data, kept.length);
    text->length += kept.length;
  }
  return text->length != length;
}

static void index_file(Batch *batch, Text text) {
  Scan scan = scan_begin(batch, 0, UINT64_MAX);
  scan.is_tidy = true;
  scan_window(&scan, text, true);
}

const Format ryujit_format = {
    .name = "ryujit",
    .tidy = remove_margins,
    .index = index_file,
    .take_census = ryujit_take_census,
    .read_details = ryujit_read_details,
    .read_locals = ryujit_read_locals,
    .read_code = ryujit_read_code,
    .work_out_layout = ryujit_work_out_layout,
    .uses_frame_pointer = ryujit_uses_frame_pointer,
    .link = ryujit_link,
};
