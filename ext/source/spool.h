// A nameless temporary file for text that is in no file as it stands, so that memory need not hold it.
#pragma once

#include <pthread.h>

#include "base/os.h"

typedef struct {
  pthread_mutex_t lock;
  File file; // opened by the first append
  uint64_t size;
} Spool;

void spool_init(Spool *spool);
bool spool_append(Spool *spool, Text bytes, uint64_t *offset, Error *error); // from any thread
File spool_take_file(Spool *spool);                                          // for the caller to close
void spool_free(Spool *spool);
