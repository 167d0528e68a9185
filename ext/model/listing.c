#include "model/listing.h"

const char *const extent_names[] = {"whole", "excerpt", "region", "damaged"};
const char *const arch_names[] = {NULL, "x64", "x86", "arm64", "arm", "loongarch64", "riscv64"};
const char *const tag_names[] = {"tier", "target",     "collection", "entry_file", "benchmark", "params",
                                 "job",  "descriptor", "fork",       "side",       "os",        "instruction_set"};

int64_t listing_line(const Listing *listing, size_t index) {
  if (!listing->line) return UNKNOWN;
  const uint32_t *map = listing->extras ? listing->extras->line_map : NULL;
  return (int64_t)listing->line + (int64_t)(map ? map[index] : index);
}

const Listing blank_listing = {.perf_score = NAN,
                               .size = UNKNOWN,
                               .prolog_size = UNKNOWN,
                               .frame_size = UNKNOWN,
                               .osr_entry = UNKNOWN,
                               .instruction_count = NOT_COUNTED};
