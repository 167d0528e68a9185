// The lines of a listing's code that its reader left out. They are found here, not by the reader, so that a syntax
// which no reader foresaw cannot vanish from a comparison.
#pragma once

#include "model/body.h"

void find_unread_lines(Body *body); // the body has PART_CODE
