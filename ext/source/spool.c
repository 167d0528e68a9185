#include "source/spool.h"

void spool_init(Spool *spool) {
  *spool = (Spool){.size = 0};
  pthread_mutex_init(&spool->lock, NULL);
}

bool spool_append(Spool *spool, Text bytes, uint64_t *offset, Error *error) {
  pthread_mutex_lock(&spool->lock);
  int code = spool->file.is_open ? 0 : os_open_temporary(&spool->file);
  *offset = spool->size;
  spool->size += bytes.length;
  pthread_mutex_unlock(&spool->lock);
  if (!code) code = os_write(spool->file, *offset, bytes);
  return !code || fail(error, "cannot write a temporary file (TMPDIR chooses the place): %s", os_reason(code).text);
}

File spool_take_file(Spool *spool) {
  File file = spool->file;
  spool->file.is_open = false;
  return file;
}

void spool_free(Spool *spool) {
  os_close(&spool->file);
  pthread_mutex_destroy(&spool->lock);
}
