#include "source/spool.h"

#include "base/stream.h"

void store_init(Store *store) {
  *store = (Store){.size = 0};
  pthread_mutex_init(&store->lock, NULL);
}

void store_free(Store *store) {
  pthread_mutex_destroy(&store->lock);
}

void spool_start(Spool *spool, Store *store) {
  *spool = (Spool){.store = store};
}

// Called with the lock held.
static int reserve(Spool *spool, size_t length, uint64_t *offset) {
  Store *store = spool->store;
  int code = store->file.is_open ? 0 : os_open_temporary(&store->file);
  if (code) return code;
  if (!spool->file.is_open) {
    spool->file = store->file;
    spool->start = spool->end = store->size;
    store->spools++;
  }
  spool->is_mingled |= spool->end != store->size;
  *offset = store->size;
  spool->end = store->size += length;
  return 0;
}

bool spool_append(Spool *spool, Text bytes, uint64_t *offset, Error *error) {
  pthread_mutex_lock(&spool->store->lock);
  int code = reserve(spool, bytes.length, offset);
  pthread_mutex_unlock(&spool->store->lock);
  if (!code) code = os_write(spool->file, *offset, bytes);
  return !code || fail(error, "cannot write a temporary file (TMPDIR chooses the place): %s", os_reason(code).text);
}

static void leave_store(const Spool *spool) {
  Store *store = spool->store;
  if (!--store->spools) {
    os_close(&store->file);
    store->size = 0;
  } else if (!spool->is_mingled) {
    os_discard(store->file, spool->start, spool->end - spool->start);
    if (spool->end == store->size) store->size = spool->start;
  }
}

void spool_free(Spool *spool) {
  if (spool->file.is_open) leave_store(spool);
  *spool = (Spool){0};
}
