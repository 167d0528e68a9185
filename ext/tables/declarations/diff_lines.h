// What the tables and functions that print a diff share.
#pragma once

#include "analysis/diff/normalise.h"

#define IGNORE_DOC "What to leave out: `nothing`, `comments`, `addresses` (the default), `stack` or `registers`."

bool parse_rung(Text word, Rung *rung, Error *error); // an unknown text is the default
