// What is known of a tree of files once every listing in it has been found. Dumps of the same files share one index.
#pragma once

#include <pthread.h>

#include "base/hash_map.h"
#include "base/sorted.h"
#include "formats/format.h"
#include "model/method_name.h"
#include "source/tree.h"

#define NO_LISTING UINT32_MAX

typedef struct {
  const Format *format;  // NULL if nothing in it was recognised
  uint32_t first, count; // its listings
  bool is_unreadable;
} IndexedFile;

// Values that are known to be addresses, and the cookies that guard frames.
typedef struct {
  SortedNumbers addresses, cookies;
} Regions;

// Any thread may be the first to need them: see analysis/masks/regions.h.
typedef struct {
  pthread_mutex_t lock;
  bool are_found;
  Regions regions;
  Arena arena;
} DumpRegions;

typedef struct {
  size_t references;
  uint64_t serial; // never repeats in a connection
  const Simd *simd;
  bool takes_shortcuts;
  Work *work; // in the arena
  Tree tree;
  IndexedFile *files;       // one for each of the tree's
  VECTOR(Listing) listings; // in the order of files and lines
  VECTOR(Problem) problems;
  VECTOR(Record) records;
  Arena arena;
  Spool spool;
  Spelling spelling;       // as far as its names show
  bool recent_target_line; // see Traits

  // Worked out on first use.
  DumpRegions *regions; // in the arena
  uint32_t *occurrences;
  uint32_t *name_buckets, *next_in_bucket;
  size_t bucket_count;
  HashMap java_members; // see callee_class.c
  Arena members_arena;
} Index;

// How a connection does its long work.
typedef struct {
  size_t threads;
  const Simd *simd;
  bool takes_shortcuts; // false turns every memo and shortcut off, which must change no result
  Interrupt interrupt;
} Engine;

// Takes over the tree. Returns an index with one reference, or NULL.
Index *index_build(Tree *tree, uint64_t serial, const Engine *engine, Error *error);
void index_release(Index *index);

static inline uint32_t index_position(const Index *index, const Listing *listing) {
  return (uint32_t)(listing - index->listings.items);
}
static inline const SourceFile *index_source(const Index *index, const Listing *listing) {
  return &index->tree.files.items[listing->file];
}

static inline const IndexedFile *index_find_file(const Index *index, Text name) {
  const SourceFile *source = tree_find(&index->tree, name);
  return source ? &index->files[source - index->tree.files.items] : NULL;
}

// A hash of the tags that take part in pairing, less those whose bit is set in `left_out`.
uint64_t traits_key(const Traits *traits, unsigned left_out);
// Which of the listings with its name, tier and other tags in its file this one is, from 1. 0 without memory.
uint32_t index_occurrence(Index *index, const Listing *listing);

bool index_prepare_names(Index *index); // false without memory
// The next listing of that name, in order. Start with NO_LISTING, which also marks the end.
uint32_t index_next_named(const Index *index, Text name, uint32_t after);

static inline Spelling index_spelling(const Index *index) {
  return index->spelling ? index->spelling : index->recent_target_line ? SPELLING_NEW : SPELLING_OLD;
}
