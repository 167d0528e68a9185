#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): for fallocate
#include "base/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"

enum { WAIT_MS = 20 };

bool os_is_pipe(const char *path, uint64_t *stamp) {
  struct stat found;
  FileStatus status;
  if (stat(path, &found) != 0 || !S_ISFIFO(found.st_mode) || os_status(path, &status) != 0) return false;
  *stamp = hash_mix(status.identity, (uint64_t)status.changed_ns) | 1;
  return true;
}

int os_open_standard_input(File *file) {
  int descriptor = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
  *file = (File){descriptor, descriptor >= 0};
  return file->is_open ? 0 : errno;
}

// Reading a FIFO that has had no writer yet would look like its end; polling waits for one.
int os_read_stream(File file, char *into, size_t wanted, size_t *got) {
  *got = 0;
  int ready = poll(&(struct pollfd){.fd = (int)file.handle, .events = POLLIN}, 1, WAIT_MS);
  if (!ready) return EAGAIN;
  ssize_t count = ready < 0 ? -1 : read((int)file.handle, into, wanted);
  if (count < 0) return errno == EINTR ? EAGAIN : errno;
  *got = (size_t)count;
  return 0;
}

void os_discard(File file, uint64_t offset, uint64_t length) {
#if defined FALLOC_FL_PUNCH_HOLE
  (void)fallocate((int)file.handle, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)offset, (off_t)length);
#elif defined F_PUNCHHOLE
  enum { BLOCK = 4096 }; // macOS takes whole blocks only
  off_t start = (off_t)((offset + BLOCK - 1) / BLOCK * BLOCK);
  off_t end = (off_t)((offset + length) / BLOCK * BLOCK);
  struct fpunchhole hole = {.fp_offset = start, .fp_length = end - start};
  if (end > start) (void)fcntl((int)file.handle, F_PUNCHHOLE, &hole);
#endif
}
