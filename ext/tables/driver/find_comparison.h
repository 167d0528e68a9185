// The comparison that a cursor covers: that of its arguments, or the one of jit_compare. A table without arguments that
// looks up the ids of other dumps takes the comparison of the table that it is joined to.
#pragma once

#include "tables/driver/table.h"

Comparison *find_comparison(Cursor *cursor); // NULL after an error
bool comparison_parse_options(Text words, unsigned *options, Error *error);
