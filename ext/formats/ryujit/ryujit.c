#include "formats/ryujit/ryujit.h"

#include "formats/ryujit/scan.h"
#include "source/decode.h"

static bool recognises(Text text) {
  return text_starts(text_from(text, utf8_mark_length(text)), RYUJIT_HEADER);
}

static void index_file(Batch *batch, Text text) {
  Scan scan = scan_begin(batch, 0, UINT64_MAX);
  scan.is_tidy = true;
  scan.is_in_paste = scan.is_file_pasted = !text_contains(text, RYUJIT_FOOTER);
  scan_window(&scan, text, true);
}

static size_t give_up_window(Scan *scan, Text window) {
  if (scan->is_owner) {
    batch_add_problem(scan->batch, NULL, (int64_t)scan->line, PROBLEM_TOO_LARGE,
                      "a listing or line of over 256 MiB was skipped");
  }
  scan->line += text_count_char(window, '\n');
  return window.length;
}

static bool index_piece(Batch *batch, Windows *windows, uint64_t *lines) {
  Scan scan = scan_begin(batch, windows->start, windows->end);
  scan.may_be_pasted = windows->is_whole_file;
  for (size_t done = 0; !scan.is_done && !scan.needs_tidying && windows->next(windows, done);) {
    done = scan_window(&scan, windows->text, windows->is_last);
    if (!done && !windows->is_last && windows->text.length >= LARGEST_LISTING)
      done = give_up_window(&scan, windows->text);
  }
  *lines = scan.lines_in_piece;
  return !scan.needs_tidying;
}

const Format ryujit_format = {
    .name = "ryujit",
    .is_appended_to = true,
    .overlay_role = OVERLAY_LISTING,
    .recognises = recognises,
    .tidy = ryujit_remove_margins,
    .index = index_file,
    .index_piece = index_piece,
    .list_mnemonics = ryujit_list_mnemonics,
    .read_details = ryujit_read_details,
    .read_locals = ryujit_read_locals,
    .read_code = ryujit_read_code,
    .is_remark = ryujit_is_remark,
    .work_out_layout = ryujit_work_out_layout,
    .uses_frame_pointer = ryujit_uses_frame_pointer,
    .link = ryujit_link,
};
