#include "base/os.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/syscall.h>
#endif

#include "base/hash.h"

#ifdef __APPLE__
#include <xlocale.h>
#define st_ctim st_ctimespec
#define UTF8_LOCALE "UTF-8"
#else
#define UTF8_LOCALE "C.UTF-8"
#endif

enum { SECOND_NS = 1000000000 };

static int64_t nanoseconds(struct timespec time) {
  return (int64_t)((uint64_t)time.tv_sec * SECOND_NS + (uint64_t)time.tv_nsec);
}

int os_status(const char *path, FileStatus *status) {
  struct stat found;
  if (stat(path, &found) != 0) return errno;
  FileKind kind = S_ISREG(found.st_mode) ? FILE_REGULAR : S_ISDIR(found.st_mode) ? FILE_DIRECTORY : FILE_SPECIAL;
  // The change time, unlike the modification time, cannot be put back by `cp -p`.
  *status = (FileStatus){kind, (uint64_t)found.st_size, hash_mix(hash_mix(0, (uint64_t)found.st_dev), found.st_ino),
                         nanoseconds(found.st_ctim)};
  return 0;
}

int os_list_directory(const char *path, Arena *arena, TextList *names) {
  DIR *directory = opendir(path);
  if (!directory) return errno;
  for (const struct dirent *entry; errno = 0, (entry = readdir(directory)) != NULL;) {
    if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
      arena_push(arena, names, arena_copy(arena, text_of(entry->d_name)));
    }
  }
  int code = errno;
  closedir(directory);
  return arena->failed ? ENOMEM : code;
}

int os_glob(const char *pattern, Arena *arena, TextList *paths) {
  glob_t found = {0};
  int result = glob(pattern, GLOB_NOSORT, NULL, &found);
  for (size_t i = 0; result == 0 && i < found.gl_pathc; i++) {
    arena_push(arena, paths, arena_copy(arena, text_of(found.gl_pathv[i])));
  }
  globfree(&found);
  if (arena->failed || result == GLOB_NOSPACE) return ENOMEM;
  return result == 0 ? 0 : ENOENT;
}

int os_absolute_path(const char *path, Arena *arena, Text *absolute) {
  char resolved[PATH_MAX];
  if (!realpath(path, resolved)) return errno;
  *absolute = arena_copy(arena, text_of(resolved));
  return absolute->data ? 0 : ENOMEM;
}

int os_final_path(const char *path, Arena *arena, Text *final) {
  enum { MOST_LINKS = 40 };
  for (int links = 0; links < MOST_LINKS; links++) {
    int code = os_absolute_path(path, arena, final);
    if (code != ENOENT) return code;
    Text given = os_directory_of(text_of(path));
    Text directory = arena_format(arena, "%.*s.", (int)given.length, given.data);
    code = directory.data ? os_absolute_path(directory.data, arena, &directory) : ENOMEM;
    if (code) return code;
    if (text_last(directory) == '/') directory.length--;
    char link[PATH_MAX] = "";
    bool is_link = readlink(path, link, sizeof link - 1) > 0; // to a file that is missing
    *final = link[0] == '/' ? arena_copy(arena, text_of(link))
                            : arena_format(arena, "%.*s/%s", (int)directory.length, directory.data,
                                           is_link ? link : path + given.length);
    if (!final->data) return ENOMEM;
    if (!is_link) return 0;
    path = final->data;
  }
  return ELOOP;
}

int os_may_write(const char *path) {
  return access(path, W_OK) == 0 ? 0 : errno;
}

bool os_is_separator(char c) {
  return c == '/';
}

int os_rename(const char *from, const char *to) {
  return rename(from, to) == 0 ? 0 : errno;
}

int os_remove(const char *path) {
  return unlink(path) == 0 ? 0 : errno;
}

int os_create_directory(const char *path) {
  return mkdir(path, 0777) == 0 ? 0 : errno;
}

static void name_temporary(char path[PATH_MAX]) {
  const char *directory = getenv("TMPDIR");
  (void)snprintf(path, PATH_MAX, "%s/jitsql-XXXXXX", directory && *directory ? directory : "/tmp");
}

int os_create_temporary_directory(Arena *arena, Text *path) {
  char name[PATH_MAX];
  name_temporary(name);
  return mkdtemp(name) ? os_absolute_path(name, arena, path) : errno;
}

int os_remove_directory(const char *path) {
  return rmdir(path) == 0 ? 0 : errno;
}

int os_open(const char *path, File *file) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  *file = (File){descriptor, descriptor >= 0};
  return file->is_open ? 0 : errno;
}

int os_open_temporary(File *file) {
  char path[PATH_MAX];
  name_temporary(path);
  int descriptor = mkstemp(path);
  *file = (File){descriptor, descriptor >= 0};
  if (!file->is_open) return errno;
  unlink(path);
  fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  return 0;
}

int os_create(const char *path, const char *model, File *file) {
  struct stat old;
  bool has_model = stat(model, &old) == 0;
  int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, has_model ? 0600 : 0666);
  *file = (File){descriptor, descriptor >= 0};
  if (!file->is_open) return errno;
  if (!has_model) return 0;
  // The rights of the old group must not pass to another, which is given those of everyone else.
  bool keeps_group = fchown(descriptor, old.st_uid, old.st_gid) == 0 || fchown(descriptor, (uid_t)-1, old.st_gid) == 0;
  mode_t mode = keeps_group ? old.st_mode & 0777 : (old.st_mode & 0707) | (old.st_mode & 07) << 3;
  (void)fchmod(descriptor, mode); // some file systems have no permissions
  return 0;
}

int os_read(File file, uint64_t offset, char *into, size_t wanted, size_t *got) {
  for (*got = 0; *got < wanted;) {
    ssize_t count = pread((int)file.handle, into + *got, wanted - *got, (off_t)(offset + *got));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) return errno;
    if (count > 0) *got += (size_t)count;
  }
  return 0;
}

int os_write(File file, uint64_t offset, Text bytes) {
  for (size_t done = 0; done < bytes.length;) {
    ssize_t count = pwrite((int)file.handle, bytes.data + done, bytes.length - done, (off_t)(offset + done));
    if (count < 0 && errno != EINTR) return errno;
    if (count > 0) done += (size_t)count;
  }
  return 0;
}

int os_flush(File file) {
  return fsync((int)file.handle) == 0 || errno == EINVAL ? 0 : errno; // some file systems cannot
}

void os_start_flush(File file) {
#ifdef SYS_sync_file_range
  enum { START_WRITING = 2 };
  (void)syscall(SYS_sync_file_range, (int)file.handle, 0L, 0L, START_WRITING);
#endif
}

void os_close(File *file) {
  if (file->is_open) close((int)file->handle);
  file->is_open = false;
}

Reason os_reason(int code) {
  Reason reason = {"unknown error"};
  (void)strerror_r(code, reason.text, sizeof reason.text);
  return reason;
}

void *os_load_library(const char *name) {
  return dlopen(name, RTLD_LAZY | RTLD_LOCAL);
}

AnyFunction *os_find_function(void *library, const char *name) {
  return (AnyFunction *)dlsym(library, name);
}

void os_unload_library(void *library) {
  dlclose(library);
}

void *os_enter_utf8_locale(void) {
  locale_t utf8 = newlocale(LC_CTYPE_MASK, UTF8_LOCALE, NULL);
  return utf8 ? uselocale(utf8) : NULL;
}

void os_leave_locale(void *previous) {
  if (previous) freelocale(uselocale(previous));
}

void os_expect_dense_use(void *memory, size_t size) {
#ifdef MADV_HUGEPAGE
  enum { PAGE = 4096 };
  // Whole pages from the first, for realloc can move an allocation without copying only while it is one mapping.
  size_t before = (uintptr_t)memory % PAGE;
  if (size >= 2 << 20) madvise((char *)memory - before, before + size, MADV_HUGEPAGE);
#endif
}

size_t os_processor_count(void) {
  long count = sysconf(_SC_NPROCESSORS_ONLN);
  return count > 0 ? (size_t)count : 1;
}

int64_t os_now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  return nanoseconds(now);
}

void os_sleep_ns(int64_t duration) {
  nanosleep(&(struct timespec){duration / SECOND_NS, duration % SECOND_NS}, NULL);
}
