#include "tables/declarations/methods.h"

#include "model/java_name.h"
#include "tables/driver/listing_walk.h"

Value get_file(Cursor *cursor, const Column *column) {
  return text_value(index_source(cursor->dump->index, cursor->listing)->name);
}

Value get_name(Cursor *cursor, const Column *column) {
  return text_value(listing_name(cursor->listing));
}

Value get_class(Cursor *cursor, const Column *column) {
  return text_value(name_class(listing_name(cursor->listing)));
}

static Value get_member(Cursor *cursor, const Column *column) {
  return text_value(name_member(listing_name(cursor->listing)));
}

Value get_tag(Cursor *cursor, const Column *column) {
  return text_value(listing_tag(cursor->listing, (Tag)column->field));
}

Value get_fork(Cursor *cursor, const Column *column) {
  Text fork = listing_tag(cursor->listing, TAG_FORK);
  return count_value(text_take_integer(&fork));
}

static Value get_occurrence(Cursor *cursor, const Column *column) {
  uint32_t occurrence = index_occurrence(cursor->dump->index, cursor->listing);
  if (!occurrence) fail_memory(&cursor->error);
  return signed_value(occurrence);
}

Value get_method_key(Cursor *cursor, const Column *column) {
  const Listing *listing = cursor->listing;
  Buffer *key = &cursor->text;
  buffer_append(key, index_source(cursor->dump->index, listing)->name);
  buffer_append(key, LITERAL(" - "));
  Buffer scratch = {0};
  buffer_append(key, java_name_without(NUMBERS_OF_RUN, listing_name(listing), &scratch));
  key->failed |= scratch.failed;
  buffer_free(&scratch);
  for (Tag tag = TAG_TIER; tag < TAG_FORK; tag++) {
    if (!listing_tag(listing, tag).length) continue;
    buffer_append(key, LITERAL(" ("));
    buffer_append(key, listing_tag(listing, tag));
    buffer_append_char(key, ')');
  }
  if (listing->osr_entry != UNKNOWN) buffer_format(key, " @0x%x", (unsigned)listing->osr_entry);
  int64_t occurrence = get_occurrence(cursor, column).integer;
  if (occurrence > 1) buffer_format(key, " #%u", (unsigned)occurrence);
  if (listing->is_superseded) buffer_append(key, LITERAL(" (superseded)"));
  return text_value(buffer_text(key));
}

static Value get_line(Cursor *cursor, const Column *column) {
  return count_value(listing_line(cursor->listing, 0));
}

static Value get_format(Cursor *cursor, const Column *column) {
  return string_value(cursor->listing->traits->format->name);
}

static Value get_extent(Cursor *cursor, const Column *column) {
  return string_value(extent_names[cursor->listing->extent]);
}

static Value get_is_superseded(Cursor *cursor, const Column *column) {
  return signed_value(cursor->listing->is_superseded);
}

static Value get_is_example(Cursor *cursor, const Column *column) {
  return signed_value(cursor->listing->is_example);
}

static Value get_optimized(Cursor *cursor, const Column *column) {
  return count_value(cursor->listing->traits->optimized);
}

static Value get_arch(Cursor *cursor, const Column *column) {
  Arch arch = cursor->listing->traits->arch;
  const Body *body = arch == ARCH_UNKNOWN ? cursor_body(cursor, PART_CODE) : NULL;
  return string_value(arch_names[body ? body->arch : arch]);
}

static Value get_method_hash(Cursor *cursor, const Column *column) {
  if (!cursor->listing->has_method_hash) return NULL_VALUE;
  buffer_format(&cursor->text, "%08x", (unsigned)cursor->listing->method_hash);
  return text_value(buffer_text(&cursor->text));
}

static Value get_instruction_count(Cursor *cursor, const Column *column) {
  const Body *body = known_instruction_count(cursor->listing) == NOT_COUNTED ? cursor_body(cursor, PART_CODE) : NULL;
  if (body) remember_instruction_count(body);
  return count_value(known_instruction_count(cursor->listing));
}

static Value get_detail(Cursor *cursor, const Column *column) {
  cursor->item = &cursor->body->details;
  Value value = (column->type == TYPE_TEXT   ? get_text
                 : column->type == TYPE_REAL ? get_real
                                             : get_int32)(cursor, column);
  cursor->item = cursor->listing;
  return value;
}

static Value get_extra(Cursor *cursor, const Column *column) {
  const char *extras = (const char *)cursor->listing->extras;
  return extras ? count_value(*(const int64_t *)(const void *)(extras + column->field)) : NULL_VALUE;
}

static Value get_listing_text(Cursor *cursor, const Column *column) {
  for (Text rest = cursor->body->text; rest.length;) {
    buffer_append(&cursor->text, text_take_line(&rest));
    buffer_append_char(&cursor->text, '\n');
  }
  return text_value(buffer_text(&cursor->text));
}

#define DETAIL(member)                                                                                                 \
#member, FIELD_TYPE(Details, member), get_detail, offsetof(Details, member), .needs = PART_DETAILS
#define EXTRA(member) #member, TYPE_INTEGER, get_extra, offsetof(Extras, member)

// clang-format off
static const Column columns[] = {
  DUMP_COLUMN,
  METHOD_ID_COLUMN,
  {"method_key", TYPE_TEXT, get_method_key, .doc = "Names the same listing from one run to the next."},
  {"file", TYPE_TEXT, get_file, .key = KEY_FILE, .doc = "The file, relative to the dump."},
  {"line", TYPE_INTEGER, get_line, .doc = "The line on which the listing starts."},
  {"format", TYPE_TEXT, get_format, .doc = "The format that it was read as."},
  {"extent", TYPE_TEXT, get_extent, .doc = "`whole`, `excerpt` (part of the body), `region` (a hot part) or `damaged`."},
  {"name", TYPE_TEXT, get_name, .key = KEY_NAME, .doc = "The method's name as printed, without the tier."},
  {"class", TYPE_TEXT, get_class, .doc = "The class in the name."},
  {"member", TYPE_TEXT, get_member, .doc = "The name without class, parameters and return type."},
  {"tier", TYPE_TEXT, get_tag, TAG_TIER, .doc = "The tier; for .NET, as version 8 spells it."},
  {"osr_entry", FIELD(Listing, osr_entry), .doc = "For on-stack replacement, the bytecode offset of the entry."},
  {"optimized", TYPE_INTEGER, get_optimized, .doc = "Whether the code is optimized."},
  {"occurrence", TYPE_INTEGER, get_occurrence, .doc = "Counts the listings of one file that share name (less the address of a hidden class) and tier, from 1. The last run counts anew."},
  {"method_hash", TYPE_TEXT, get_method_hash, .doc = "The JIT's hash of the method, in hex."},
  {"arch", TYPE_TEXT, get_arch, .doc = "`x64`, `x86`, `arm64`, `arm`, `loongarch64` or `riscv64`."},
  {"os", TYPE_TEXT, get_tag, TAG_OS, .doc = "The target system, as printed."},
  {"size", FIELD(Listing, size), .doc = "Bytes of code."},
  {"perf_score", FIELD(Listing, perf_score), .doc = "The JIT's estimate of the cost of a call."},
  {"instruction_count", TYPE_INTEGER, get_instruction_count, .needs = NEED_COUNT, .doc = "The footer's figure, else the number of rows in `instructions`."},
  {"prolog_size", FIELD(Listing, prolog_size), .doc = "Bytes of prolog."},
  {"frame_size", FIELD(Listing, frame_size), .doc = "Bytes of locals on the stack, as a Checked build states it."},
  {DETAIL(alloc_size), .doc = "Bytes allocated for the code."},
  {DETAIL(spill_count), .doc = "Spills by the register allocator."},
  {DETAIL(spill_weight), .doc = "The spills, weighted by block."},
  {DETAIL(resolution_count), .doc = "Moves that the register allocator added between blocks."},
  {DETAIL(resolution_weight), .doc = "Those moves, weighted by block."},
  {EXTRA(debug_range_count), .doc = "Live ranges in the debug information."},
  {EXTRA(debug_var_count), .doc = "Variables in the debug information."},
  {DETAIL(pgo_kind), .doc = "The kind of profile used, such as `Dynamic` or `Synthesized`."},
  {DETAIL(pgo_called_count), .doc = "Calls of the method in that profile."},
  {DETAIL(inlinees_pgo), .doc = "Inlined methods with profile data."},
  {DETAIL(inlinees_single_block), .doc = "Inlined methods of one block."},
  {DETAIL(inlinees_no_pgo), .doc = "Inlined methods without profile data."},
  {"side", TYPE_TEXT, get_tag, TAG_SIDE, .doc = "In a posted diff, `base` or `diff`."},
  TAG_COLUMNS,
  {EXTRA(region), .doc = "The rank of a hot region in its profile."},
  {"descriptor", TYPE_TEXT, get_tag, TAG_DESCRIPTOR, .doc = "A Java method's parameter and return types, such as `([B)I`, which tell overloads apart."},
  {EXTRA(compile_id), .doc = "HotSpot's number for the compilation."},
  {EXTRA(bytecode_size), .doc = "The bytes of bytecode that HotSpot says the method has."},
  {EXTRA(sample_count), .doc = "Samples of the first event that fell in the listing."},
  {"is_example", TYPE_INTEGER, get_is_example, .doc = "Whether a posted report shows it under a title, as one of the methods that changed."},
  {"is_superseded", TYPE_INTEGER, get_is_superseded, .doc = "Whether a later run follows it in its file. Such a listing is in no row of `diff`."},
  {"instruction_set", TYPE_TEXT, get_tag, TAG_INSTRUCTION_SET, .doc = "By the target line, however it is spelt: `SSE`, `AVX` or `AVX-512`, perhaps with ` + APX`; `NEON` or `SVE`."},
  {"text", TYPE_TEXT, get_listing_text, .needs = PART_TEXT, .is_hidden = true, .doc = "The whole listing. `SELECT *` leaves it out."},
};
// clang-format on

static bool start(Cursor *cursor) {
  return listing_walk_start(cursor->state, cursor, 0);
}

static bool next(Cursor *cursor) {
  if (!listing_walk_next(cursor->state, cursor)) return false;
  cursor->item = cursor->listing;
  cursor->rowid = dump_id_of(cursor->dump, cursor->listing);
  return true;
}

static void stop(Cursor *cursor) {
  listing_walk_stop(cursor->state, cursor);
}

const Table methods_table = {"methods",
                             "A row for each listing. Names repeat, and nothing is summed or dropped.",
                             COLUMNS(columns),
                             .arguments = {DUMP_ARGUMENT},
                             .rows_per_listing = 1,
                             .state_size = sizeof(ListingWalk),
                             .start = start,
                             .next = next,
                             .stop = stop,
                             .primary_key = "method_id"};

// An export's tables can hide no column, so a query that must work there too reads the text from this one.
static const Column text_columns[] = {
    DUMP_COLUMN,
    METHOD_ID_COLUMN,
    {"text", TYPE_TEXT, get_listing_text, .needs = PART_TEXT, .doc = "The whole listing."}};

const Table methods_text_table = {"methods_text",        "The hidden `text` of `methods`, as an export has it.",
                                  COLUMNS(text_columns), .arguments = {DUMP_ARGUMENT},
                                  .rows_per_listing = 1, .state_size = sizeof(ListingWalk),
                                  .start = start,        .next = next,
                                  .stop = stop};
