// Passes a large file through a small window, for a format that can be indexed a run of lines at a time. That spares
// the memory for the whole file, and the time that the system takes to provide it.
#pragma once

#include "formats/format.h"
#include "source/tree.h"

// The file's format, after indexing it. NULL if the file must be loaded instead, and then whatever was added to the
// batch is void. Loading also reports a file that cannot be read.
const Format *index_in_runs(const Tree *tree, const SourceFile *source, Batch *batch);

// Whether the format reads in runs, and can do so with a file that starts like this.
bool can_index_in_runs(const Format *format, Text head);
// For a format with index_runs_of_piece. `window` is memory to use. False if the file must be read as a whole.
bool index_piece_in_runs(const Format *format, OpenSource file, uint64_t size, RunPiece *piece, Buffer *window,
                         Batch *batch);
