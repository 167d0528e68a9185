// SuperPMI names a collection for its content and its target: `libraries.pmi.linux.x64.checked.mch`.
#pragma once

#include "base/arena.h"

// The last collection that a path names, as in `NAME.mch_details.csv` or `asm.NAME/base/1.dasm`; else unknown.
Text collection_in_path(Arena *arena, Text path);
// `linux x64`, or unknown if the name does not tell.
Text target_of_collection(Arena *arena, Text collection);
bool is_system(Text word);
// Whether the text is a system and an architecture, and nothing else.
bool is_target(Text text);
