// A nameless temporary file for text that is in no file as it stands, so that memory need not hold it.
#pragma once

#include <pthread.h>

#include "base/os.h"

// The file. All dumps of a connection share one, so that any number of them needs one descriptor.
typedef struct {
  pthread_mutex_t lock;
  File file; // open while any spool has bytes in it
  uint64_t size;
  size_t spools;
} Store;

void store_init(Store *store);
void store_free(Store *store); // after its spools

// One owner's stretch of a store. A zeroed one is empty, and can only be freed.
typedef struct {
  Store *store;
  File file; // the store's, after the first append
  uint64_t start, end;
  bool is_mingled; // another spool has bytes inside its stretch
} Spool;

void spool_start(Spool *spool, Store *store);
bool spool_append(Spool *spool, Text bytes, uint64_t *offset, Error *error); // from any thread; the offset in `file`
void spool_free(Spool *spool);                                               // gives its disk space back
