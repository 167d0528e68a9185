// Learning the form of a log's prefix from one line, and finding it in the others.
#pragma once

#include "base/text.h"

// One prefix, which stands for all that have other names and numbers in the same places.
typedef struct {
  Text sample;        // without the spaces after it; unknown if the text has no prefix
  size_t gap;         // those spaces
  bool names_writers; // its words stay the same from one line of a writer to the next
} PrefixForm;

typedef struct {
  size_t length;   // 0 if the line lacks the prefix
  bool is_loggers; // it lacks it, but starts much like it: the logger speaks for itself, as in `#8 DONE`
  uint64_t writer; // equal for the lines of one service or step: a hash of the prefix without its times and counters
} Prefix;

// None if any landmark stands without one.
PrefixForm find_prefix_form(Text text);
Prefix match_prefix(const PrefixForm *form, Text line);
bool starts_with_landmark(Text line);
