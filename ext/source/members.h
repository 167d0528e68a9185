// What was unpacked of one archive. The trees of its folders share it, so that a .tar.zst which holds both sides of a
// comparison is decompressed once.
#pragma once

#include "source/spool.h"

typedef struct {
  Text path, link; // from the archive's root
  size_t order;
  const char *trouble;
  uint64_t offset, size; // in the store
} Member;

typedef struct {
  size_t references;
  uint64_t archive;    // changes when the archive does
  Text scope;          // the folder, file or pattern whose content was kept
  VECTOR(Member) list; // all of them, in scope or not
  Spool content;
  Arena arena;
} Members;

// Of members with one name the last counts, as it does when they are extracted.
void members_sort(Members *members);
const Member *members_find(const Members *members, Text path);
const Member *members_follow_links(const Members *members, const Member *member); // NULL if they lead to no member
void members_release(Members *members);                                           // accepts NULL
