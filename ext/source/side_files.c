#include "source/side_files.h"

static Text last_part(Text name) {
  while (text_find_char(name, '/')) text_take_until(&name, '/');
  return name;
}

bool is_recording_list(Text name) {
  return text_equal(last_part(name), LITERAL(".jitsql-recording"));
}

bool is_litter(Text name) {
  if (text_is_one_of(last_part(name), "._* .DS_Store .localized Thumbs.db ehthumbs.db desktop.ini Desktop.ini "
                                      ".directory *:Zone.Identifier .gitignore .gitattributes .gitkeep .git")) {
    return true;
  }
  while (text_find_char(name, '/')) {
    if (text_is_one_of(text_take_until(&name, '/'), "__MACOSX .AppleDouble .git")) return true;
  }
  return false;
}

bool is_side_file(Text name, bool has_dasm) {
  if (is_litter(name)) return true;
  name = last_part(name);
  // jit-dasm and jit-dasm-pmi, which jit-diff runs, keep the compiler's output for each assembly. Where there is no
  // .dasm file, a log is the dump itself, as a JVM's is.
  if (has_dasm && text_ends(name, LITERAL(".log"))) return true;
  // superpmi.py's logs and its summaries of runs without diffs, and the table of `jit-diff --tsv`.
  return text_is_one_of(name, "superpmi.log superpmi.*.log diff_summary*.md diff_short_summary*.md diffs.tsv");
}

bool has_dasm_files(const Tree *tree) {
  for (size_t i = 0; i < tree->files.count; i++) {
    if (text_ends(tree->files.items[i].name, LITERAL(".dasm"))) return true;
  }
  return false;
}
