// Passes a large file through a small window, for a format that can be indexed a run of lines at a time. That spares
// the memory for the whole file, and the time that the system takes to provide it.
#pragma once

#include "formats/format.h"
#include "source/tree.h"

// The file's format, after indexing it. NULL if the file must be loaded instead, and then whatever was added to the
// batch is void. Loading also reports a file that cannot be read.
const Format *index_in_runs(const Tree *tree, const SourceFile *source, Batch *batch);
