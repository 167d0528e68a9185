// Reads a listing's text again, and makes sure that it is still what was indexed.
#pragma once

#include "catalog/index.h"

enum { OPEN_FILES = 4 };

// One thread's means of reading bodies. A zeroed one is ready.
typedef struct {
  struct {
    uint64_t index_serial;
    uint32_t number;
    OpenSource source;
  } open[OPEN_FILES];
  size_t next_to_close;
  MeaningMemo memo;
} Loader;

// Starts a body that has only its text.
bool loader_read(Loader *loader, const Index *index, const Listing *listing, Arena *arena, Body *body, Error *error);
// The same for the text from the first label to the end of the footer, which is followed by TEXT_PADDING line feeds.
bool loader_read_code(Loader *loader, const Index *index, const Listing *listing, Arena *arena, Text *code,
                      Error *error);
void loader_close_files(Loader *loader);
