// Finds a mnemonic's row in the table that table.h describes.
#include "isa/arm64/table.h"

static const Mnemonic *find_row(Text name) {
  static const Mnemonic *const parts[] = {arm64_base_rows, arm64_memory_rows, arm64_neon_rows, arm64_system_rows,
                                          arm64_sve_rows};
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    for (const Mnemonic *row = parts[i]; row->names; row++) {
      if (names_include(row->names, name)) return row;
    }
  }
  return NULL;
}

// For Apple's targets, LLVM moves the arrangement to the mnemonic: `add.4s v0, v1, v2`.
static const Mnemonic *find_arranged_row(Text printed) {
  Text name = text_take_until(&printed, '.');
  const Mnemonic *row = names_include("{,8,16}b {,2,4,8}h {,2,4}s {,1,2}d 1q", printed) ? find_row(name) : NULL;
  return row && !is_transfer(row->category) ? row : NULL;
}

const Mnemonic *arm64_find_mnemonic(Text printed) {
  static const Mnemonic guesses[] = {
      {"b.* bc.*", .category = CATEGORY_BRANCH},   {"reta*", .category = CATEGORY_RETURN},
      {"ld* st* mov*", .category = CATEGORY_MOVE}, {".* pac* aut*", .category = CATEGORY_OTHER},
      {"*", .category = CATEGORY_ARITHMETIC},
  };
  const Mnemonic *row = find_row(printed);
  if (!row) row = find_arranged_row(printed);
  return row ? row : first_row_naming(guesses, printed);
}
