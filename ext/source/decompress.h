// Compressed files among others, as in a directory of .dasm.gz files.
#pragma once

#include "source/tree.h"

// Has threads put the content of each in its place, under the name that `gunzip` would give it. They are picked by
// their suffix, so that no other file need be opened. One that is damaged gets a `trouble`; a tar is left as it is.
bool tree_decompress(Tree *tree, size_t threads, const Interrupt *interrupt, Error *error);
