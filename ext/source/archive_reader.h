// Steps through the members of an archive, within a limit on how far it may expand. A compressed file that holds no
// tar is an archive of one member.
#pragma once

#include "source/tree.h"

typedef struct ArchiveReader ArchiveReader;

// Its texts are good until the next call.
typedef struct {
  Text name;           // as stored; unknown for the content of a compressed file
  Text link;           // what it is a link to, if it is one
  bool is_symbolic;    // then `link` starts at the member's own folder
  const char *trouble; // why it has no content to read, or NULL
} ArchiveEntry;

// Returns NULL after an error. Later errors go to `error` too.
ArchiveReader *archive_reader_open(const Tree *tree, const SourceFile *source, Packing packing,
                                   const Interrupt *interrupt, Error *error);
bool archive_reader_next(ArchiveReader *reader, ArchiveEntry *entry); // leaves out folders; false at the end too
// The next part of the member. False at its end, after an error, and when only this member is damaged, which sets
// entry->trouble.
bool archive_reader_read(ArchiveReader *reader, ArchiveEntry *entry, Text *part);
void archive_reader_close(ArchiveReader *reader); // accepts NULL

// Fails if so many bytes are more than may come out of `packed` bytes.
bool check_expansion(const char *path, uint64_t expanded, uint64_t packed, Error *error);
