// All that jitsql asks of the operating system. Paths are UTF-8. A function that returns int gives 0 or an errno.
#pragma once

#include "base/arena.h"

// How coarse the times of files are, and the file that discards what it gets.
#ifdef _WIN32
enum { FILE_CLOCK_TICK_NS = 16000000 };
#define NULL_DEVICE "NUL"
#else
enum { FILE_CLOCK_TICK_NS = 10000000 };
#define NULL_DEVICE "/dev/null"
#endif

typedef enum { FILE_REGULAR, FILE_DIRECTORY, FILE_SPECIAL } FileKind;

typedef struct {
  FileKind kind;
  uint64_t size;
  uint64_t identity;  // the same for every path to one file
  int64_t changed_ns; // on the clock of os_now_ns
} FileStatus;

typedef struct {
  intptr_t handle;
  bool is_open;
} File;

typedef VECTOR(Text) TextList;

int os_status(const char *path, FileStatus *status); // follows links; ENOTDIR if the path goes on past a file
int os_list_directory(const char *path, Arena *arena, TextList *names);
int os_glob(const char *pattern, Arena *arena, TextList *paths);
int os_absolute_path(const char *path, Arena *arena, Text *absolute); // with `/` between its parts
// The same for a file that need not exist, though its directory must: where writing to the path would land.
int os_final_path(const char *path, Arena *arena, Text *final);
bool os_is_separator(char c);
// With its last separator; empty if the path has none.
static inline Text os_directory_of(Text path) {
  while (path.length && !os_is_separator(text_last(path))) path.length--;
  return path;
}
int os_may_write(const char *path);
int os_rename(const char *from, const char *to); // replaces `to`, in one step
int os_remove(const char *path);                 // a file
int os_create_directory(const char *path);
int os_create_temporary_directory(Arena *arena, Text *path); // a new one, by its absolute path
int os_remove_directory(const char *path);                   // an empty one

int os_open(const char *path, File *file); // for reading; never waits, as opening a FIFO would
int os_open_temporary(File *file);         // has no name, and is gone once closed
// A new file, for writing. If `model` exists, it gets its permissions and, where that is allowed, its owner.
int os_create(const char *path, const char *model, File *file);
// Reads, never maps: a mapped file that the JIT truncates would kill the host. Falls short only at the end of the file.
int os_read(File file, uint64_t offset, char *into, size_t wanted, size_t *got);
int os_write(File file, uint64_t offset, Text bytes);
int os_flush(File file);        // to the disk
void os_start_flush(File file); // without waiting, so that a later flush has less to do; only on Linux
void os_close(File *file);

typedef struct {
  char text[128];
} Reason;
Reason os_reason(int code);

typedef void AnyFunction(void);
void *os_load_library(const char *name); // NULL if it cannot be loaded
AnyFunction *os_find_function(void *library, const char *name);
void os_unload_library(void *library);

// Has the C library take this thread's text as UTF-8, until what this returns is handed to os_leave_locale.
void *os_enter_utf8_locale(void);
void os_leave_locale(void *previous);

// A hint that all of a large allocation will be used, so that it may get large pages, which fault far less often.
void os_expect_dense_use(void *memory, size_t size);

size_t os_processor_count(void);
int64_t os_now_ns(void);
void os_sleep_ns(int64_t duration);
