// The files that a path stands for: one file, a directory searched recursively, what a glob matches, the same
// inside an archive, or what came through a pipe.
#pragma once

#include "source/members.h"
#include "source/packing.h"
#include "source/piped.h"

enum { DEEPEST_DIRECTORY = 100 };

typedef struct {
  Text name;           // relative to the tree, and valid UTF-8
  const char *path;    // absolute; for a member, the archive's
  const char *trouble; // why it cannot be read, or NULL
  uint64_t size;
  uint64_t offset; // of its copy in the store
  bool is_copied;
} SourceFile;

typedef struct {
  Arena arena;
  VECTOR(SourceFile) files; // ordered by name
  Text root;                // absolute
  bool is_single_file;
  uint64_t fingerprint; // changes when any file does
  int64_t newest_ns;
  Store *store;
  Piped *piped;       // if the root is a pipe
  Spool decompressed; // the content of the compressed files among `files`

  // If the root is an archive.
  Packing packing;
  Text inner_path;
  uint64_t archive; // changes when it does
  SourceFile packed;
  Members *members;
} Tree;

// Fills a zeroed tree, which is to be freed even on failure. An archive's files are left to tree_unpack.
bool tree_walk(Tree *tree, const char *path, Store *store, Pipes *pipes, const Interrupt *interrupt, Error *error);
// Waits until any further write would change the fingerprint: file times are only as fine as the kernel's tick.
void tree_settle(const Tree *tree);
bool tree_add(Tree *tree, SourceFile file); // copies only its trouble; false without memory
void tree_sort(Tree *tree);
const SourceFile *tree_find(const Tree *tree, Text name);
int tree_compare_names(Text a, Text b);
void tree_free(Tree *tree);

// One of a tree's files, on disk or unpacked, open for reading. A zeroed one is closed.
typedef struct {
  File file;
  uint64_t start;
  bool is_borrowed;
} OpenSource;

int source_open(const Tree *tree, const SourceFile *source, OpenSource *opened);
static inline int source_read(OpenSource source, uint64_t offset, char *into, size_t wanted, size_t *got) {
  return os_read(source.file, source.start + offset, into, wanted, got);
}
void source_close(OpenSource *source);
int source_find_packing(const Tree *tree, const SourceFile *source, Packing *packing);
