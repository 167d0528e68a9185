// What the index keeps of a listing: where it is, what its header and footer say, and hashes of its text.
#pragma once

#include <stdatomic.h>

#include "base/text.h"

enum { LARGEST_LISTING = 256 << 20 };

typedef enum { EXTENT_WHOLE, EXTENT_EXCERPT, EXTENT_REGION, EXTENT_DAMAGED } Extent;

typedef enum { ARCH_UNKNOWN, ARCH_X64, ARCH_X86, ARCH_ARM64, ARCH_ARM, ARCH_LOONGARCH64, ARCH_RISCV64 } Arch;

// Texts that tell listings of one name apart. Each is a column of `methods`, and can be filtered on.
typedef enum {
  TAG_TIER,
  TAG_TARGET,
  TAG_COLLECTION,
  TAG_ENTRY_FILE,
  TAG_BENCHMARK,
  TAG_PARAMS,
  TAG_JOB,
  TAG_DESCRIPTOR,
  TAG_FORK, // from here on they take no part in pairing
  TAG_SIDE,
  TAG_OS,
  TAG_INSTRUCTION_SET,
  TAG_COUNT
} Tag;

// What many listings have in common, kept once.
typedef struct {
  Text tags[TAG_COUNT];
  const struct Format *format;
  Arch arch;
  int32_t optimized;       // 0, 1 or UNKNOWN
  uint32_t dialect;        // the format's own
  bool recent_target_line; // as from .NET 10, which also spells types differently
} Traits;

// What few listings have.
typedef struct {
  int64_t debug_range_count, debug_var_count;
  int64_t region, compile_id, bytecode_size, sample_count;
  const uint32_t *line_map; // for text that a reader put together: each line's distance in the file from the first
  const void *context;      // the format's own: what parsing the body needs from elsewhere in the file
} Extras;

#define NO_EXTRAS ((Extras){UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, NULL, NULL})

typedef struct {
  uint64_t hash;
  uint32_t length;
  char text[];
} Name;

enum { NOT_COUNTED = -2 };

typedef struct {
  const Name *name; // NULL if the text gives none
  const Traits *traits;
  const Extras *extras; // or NULL
  uint64_t offset;      // in its file, or in the spool
  uint64_t head_hash;   // of the bytes before code_start
  uint64_t code_hash;   // of the bytes from code_start to code_end, which take in the footer's metrics
  double perf_score;
  uint32_t length, code_start, code_end;
  uint32_t file;
  uint32_t line; // 0 past line 4,294,967,295
  uint32_t method_hash;
  int32_t size, prolog_size, frame_size, osr_entry;
  _Atomic int32_t instruction_count; // NOT_COUNTED until first use, unless the index pass found it
  uint16_t mnemonic_digest;          // see have_other_mnemonics; 0 unless the index pass made one
  uint8_t extent;                    // an Extent
  bool has_method_hash : 1;
  bool states_count : 1; // instruction_count is the footer's
  bool in_spool : 1;
  bool checked : 1;         // the index pass has reported its problems
  bool is_sound : 1;        // the index pass has seen that parsing would find no damage
  bool may_hide_others : 1; // it ends as a later listing does, so those between them may be lost
  bool is_superseded : 1;   // a later run follows it in its file
  bool is_example : 1;      // a report chose it from among the changed methods
} Listing;

_Static_assert(sizeof(Listing) <= 104, "the index promises 128 bytes a listing, pairing included");

// Nothing is known of it yet. Copying it is faster than GCC's way to clear a struct of this size.
extern const Listing blank_listing;

extern const char *const extent_names[], *const arch_names[], *const tag_names[];

static inline Text listing_name(const Listing *listing) {
  return listing->name ? (Text){listing->name->text, listing->name->length} : NO_TEXT;
}
static inline Text listing_tag(const Listing *listing, Tag tag) {
  return listing->traits->tags[tag];
}
// True only if the two differ in how often some mnemonic occurs, not counting those that merely go on with the constant
// of the instruction before them. They then have other instructions at every rung. False proves nothing.
static inline bool have_other_mnemonics(const Listing *a, const Listing *b) {
  return a->mnemonic_digest && b->mnemonic_digest && a->mnemonic_digest != b->mnemonic_digest;
}
// The line of the file that holds line `index` of the listing, counted from 0.
int64_t listing_line(const Listing *listing, size_t index);
