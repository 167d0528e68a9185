#include "formats/batch.h"

#include "base/utf8.h"

static bool same_traits(const Traits *a, const Traits *b) {
  for (size_t tag = 0; tag < TAG_COUNT; tag++) {
    if (!text_equal(a->tags[tag], b->tags[tag])) return false;
  }
  return a->format == b->format && a->arch == b->arch && a->optimized == b->optimized && a->dialect == b->dialect &&
         a->recent_target_line == b->recent_target_line;
}

const Traits *batch_traits(Batch *batch, const Traits *traits) {
  enum { MOST_COMPARED = 16 };
  for (size_t back = 1; back <= MIN_OF(batch->traits.count, MOST_COMPARED); back++) {
    const Traits *earlier = batch->traits.items[batch->traits.count - back];
    if (same_traits(earlier, traits)) return earlier;
  }
  Traits *copy = arena_array(&batch->kept, Traits, 1);
  if (!copy) return NULL;
  *copy = *traits;
  for (size_t tag = 0; tag < TAG_COUNT; tag++) {
    copy->tags[tag] = traits->tags[tag].length ? arena_copy(&batch->kept, traits->tags[tag]) : NO_TEXT;
  }
  if (!vector_push(&batch->traits, copy)) fail_memory(&batch->error);
  return copy;
}

const Extras *batch_extras(Batch *batch, const Extras *extras) {
  Extras *copy = arena_array(&batch->kept, Extras, 1);
  if (copy) *copy = *extras;
  return copy;
}

static const Name *make_name(Batch *batch, Text text) {
  if (!text.length) return NULL;
  Buffer repaired = {0};
  if (!utf8_is_valid(text)) {
    utf8_repair(text, &repaired);
    batch->names.failed |= repaired.failed;
    text = buffer_text(&repaired);
  }
  Name *name = arena_alloc(&batch->names, 1, offsetof(Name, text) + text.length);
  if (name) {
    name->hash = batch->simd->hash(text);
    name->length = (uint32_t)text.length;
    memcpy(name->text, text.data, text.length);
  }
  if (repaired.data) buffer_free(&repaired);
  return name;
}

static Listing *add(Batch *batch, const Listing *listing, Text name, Text text) {
  if (text.length > LARGEST_LISTING) {
    batch_add_problem(batch, NULL, listing->line, PROBLEM_TOO_LARGE, "the listing of %.*s is over 256 MiB",
                      TEXT_ARGS(name));
    return NULL;
  }
  if (!listing->traits || !vector_push(&batch->listings, *listing)) {
    fail_memory(&batch->error);
    return NULL;
  }
  Listing *added = vector_last(&batch->listings);
  added->name = make_name(batch, name);
  added->file = batch->file;
  added->length = (uint32_t)text.length;
  added->head_hash = batch->simd->hash(text_head(text, added->code_start));
  added->code_hash = batch->simd->hash(text_from(text_head(text, added->code_end), added->code_start));
  return added;
}

Listing *batch_add_listing(Batch *batch, const Listing *listing, Text name, Text text) {
  Listing *added = add(batch, listing, name, text);
  if (added) added->offset = batch->text_offset + (uint64_t)(text.data - batch->text_start);
  return added;
}

Listing *batch_add_made_listing(Batch *batch, const Listing *listing, Text name, Text text) {
  Listing *added = add(batch, listing, name, text);
  if (!added || !spool_append(batch->spool, text, &added->offset, &batch->error)) return NULL;
  added->in_spool = true;
  return added;
}

void mark_damaged(Listing *listing) {
  listing->extent = EXTENT_DAMAGED;
  listing->checked = true;
  listing->size = listing->prolog_size = UNKNOWN;
  listing->perf_score = NAN;
  atomic_store_explicit(&listing->instruction_count, UNKNOWN, memory_order_relaxed);
}

void batch_add_problem(Batch *batch, const Listing *listing, int64_t line, const char *kind, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Problem problem = {kind, arena_vformat(&batch->kept, format, arguments), line,
                     listing ? listing - batch->listings.items : UNKNOWN, batch->file};
  va_end(arguments);
  if (!vector_push(&batch->problems, problem)) fail_memory(&batch->error);
}

void *batch_add_record(Batch *batch, const void *kind, size_t size) {
  void *row = arena_zeroed(&batch->kept, 1, size);
  if (row && vector_push(&batch->records, (Record){kind, row, batch->file})) return row;
  fail_memory(&batch->error);
  return NULL;
}

bool batch_ok(Batch *batch) {
  if (batch->kept.failed || batch->names.failed || (batch->scratch && batch->scratch->failed))
    fail_memory(&batch->error);
  return !batch->error.kind;
}

void batch_clear(Batch *batch) {
  batch->listings.count = batch->problems.count = batch->records.count = batch->traits.count = 0;
  batch->error.kind = ERROR_NONE;
  arena_free(&batch->kept);
  arena_reset(&batch->names);
}

void batch_free(Batch *batch) {
  vector_free(&batch->listings);
  vector_free(&batch->problems);
  vector_free(&batch->records);
  vector_free(&batch->traits);
  arena_free(&batch->kept);
  arena_free(&batch->names);
}
