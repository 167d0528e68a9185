// What an edit is known by in any method.
#pragma once

#include "analysis/diff/hunks.h"

// For the hunk of that run. The text is a constant, or lies in `into`.
Text signature_of(const Hunks *hunks, const Run *run, Buffer *scratch, Buffer *into);
