// Standard input and pipes. They can be read only once, so a connection keeps a copy of what came through each.
#pragma once

#include "source/spool.h"

typedef struct {
  size_t references;
  uint64_t serial; // never repeats in a connection
  uint64_t stamp;  // the pipe's, once it had been read
  bool is_whole;
  Spool content;
  char path[];
} Piped;

// A zeroed one is empty.
typedef struct {
  VECTOR(Piped *) read;
  uint64_t last_serial;
} Pipes;

// Whether the path is `-`, names a pipe, or named one that has been read and is gone.
bool pipes_take(const Pipes *pipes, const char *path);
// Returns a reference to its copy, after waiting for the writer to finish if there is none yet. NULL after an error.
Piped *pipes_read(Pipes *pipes, const char *path, Store *store, const Interrupt *interrupt, Error *error);
void pipes_forget(Pipes *pipes, const Piped *piped);
void pipes_free(Pipes *pipes);
void piped_release(Piped *piped); // accepts NULL
