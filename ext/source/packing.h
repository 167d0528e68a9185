// Tells archives and compressed files by their first bytes, so that no other file costs the loading of libarchive.
#pragma once

#include "base/text.h"

enum { PACKING_HEAD = 512 };

typedef enum {
  PACKING_NONE,
  PACKING_ARCHIVE,    // zip, 7z or tar
  PACKING_EMPTY_ZIP,  // which libarchive takes for damaged
  PACKING_GZIP,       // of a tar, or of one file
  PACKING_COMPRESSED, // the same, by zstd, xz or bzip2
} Packing;

Packing packing_of(Text head);
// What `gunzip` and its kin would call the content; the name itself if it has no such suffix.
Text name_without_packing(Text name);
