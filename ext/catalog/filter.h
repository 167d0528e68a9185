// Which listings of an index a dump keeps: terms such as `tier=Tier1`, separated by semicolons, which all must hold.
// In a value, `*` stands for any text, and nothing at all for NULL.
#pragma once

#include "catalog/index.h"

// The columns that can be filtered on: the tags, then these.
enum { FILTER_NAME = TAG_COUNT, FILTER_CLASS, FILTER_MEMBER, FILTER_FILE, FILTER_FORMAT, FILTER_ARCH, FILTER_COLUMNS };

typedef struct {
  unsigned columns; // a bit for each that has a term
  Text values[FILTER_COLUMNS];
} Filter;

bool filter_parse(Filter *filter, Text text, Error *error); // the filter points into the text
bool filter_keeps(const Filter *filter, const Index *index, const Listing *listing);
// Fails with a message that shows some of the values that there are.
bool filter_fail_unmatched(const Filter *filter, const Index *index, Text path, Error *error);
