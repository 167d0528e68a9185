#include "formats/ryujit/ryujit.h"

#include "formats/ryujit/scan.h"

static void index_file(Batch *batch, Text text) {
  Scan scan = scan_begin(batch, 0, UINT64_MAX);
  scan.is_tidy = true;
  scan.is_in_paste = scan.is_file_pasted = !text_contains(text, RYUJIT_FOOTER);
  scan_window(&scan, text, true);
}

const Format ryujit_format = {
    .name = "ryujit",
    .is_appended_to = true,
    .overlay_role = OVERLAY_LISTING,
    .tidy = ryujit_remove_margins,
    .index = index_file,
    .list_mnemonics = ryujit_list_mnemonics,
    .read_details = ryujit_read_details,
    .read_locals = ryujit_read_locals,
    .read_code = ryujit_read_code,
    .is_remark = ryujit_is_remark,
    .work_out_layout = ryujit_work_out_layout,
    .uses_frame_pointer = ryujit_uses_frame_pointer,
    .link = ryujit_link,
};
