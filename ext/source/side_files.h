// Files that are known to lie beside dumps. They are read like any other, but it is no damage if they hold nothing.
#pragma once

#include "source/tree.h"

// What a file manager, an archiver or version control leaves in any folder. The name is relative to the tree.
bool is_litter(Text name);
// That, or what a tool that makes dumps writes beside them. `has_dasm` is has_dasm_files of its tree.
bool is_side_file(Text name, bool has_dasm);
bool has_dasm_files(const Tree *tree);
// What `jitsql record` notes about a dump, which is no part of it.
bool is_recording_list(Text name);
