// What the text of a statement does with the ids of listings.
#pragma once

#include "base/text.h"

// True only if no id can be compared with another: ids are at most among the results, or go to functions such as
// diff_text, which take any listing.
bool only_shows_ids(Text sql);
