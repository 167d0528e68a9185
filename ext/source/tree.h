// The files that a path stands for: one file, a directory searched recursively, or what a glob matches.
#pragma once

#include "base/os.h"

enum { DEEPEST_DIRECTORY = 100 };

typedef struct {
  Text name;           // relative to the tree, and valid UTF-8
  const char *path;    // absolute
  const char *trouble; // why it cannot be read, or NULL
  uint64_t size;
} SourceFile;

typedef struct {
  Arena arena;
  VECTOR(SourceFile) files; // ordered by name
  Text root;                // absolute
  bool is_single_file;
  uint64_t fingerprint; // changes when any file does
  int64_t newest_ns;
} Tree;

// Fills a zeroed tree, which is to be freed even on failure. Reads no file.
bool tree_walk(Tree *tree, const char *path, const Interrupt *interrupt, Error *error);
// Waits until any further write would change the fingerprint: file times are only as fine as the kernel's tick.
void tree_settle(const Tree *tree);
const SourceFile *tree_find(const Tree *tree, Text name);
int tree_compare_names(Text a, Text b);
void tree_free(Tree *tree);
