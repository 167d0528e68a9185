// Copies the members of an archive to the store. A member's name is only ever text: no file is made under it.
#pragma once

#include "source/tree.h"

// Fills in the files of a tree that tree_walk found to be in an archive. Does nothing to any other tree.
// `last` is the caller's reference to what was unpacked before, or NULL; that serves again if it can, or is replaced.
bool tree_unpack(Tree *tree, Members **last, const Interrupt *interrupt, Error *error);
