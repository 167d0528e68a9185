// The first error sticks. Setting one allocates nothing, so that running out of memory can be reported too.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __MINGW32__ // where plain `printf` means Microsoft's dialect
#define PRINTF_LIKE(format_index) __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#else
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#endif

typedef enum { ERROR_NONE, ERROR_INPUT, ERROR_MEMORY, ERROR_INTERRUPTED } ErrorKind;

typedef struct {
  ErrorKind kind;
  bool lacks_dump; // an ERROR_INPUT that says only that there is no dump to work on
  char message[2048];
} Error;

// How such an error reaches the command: an extended result code, whose low byte is a plain SQLITE_ERROR to all others.
enum { RESULT_NO_DUMP = 'J' << 8 | 1 };

// These return false, for `return fail(...)`.
PRINTF_LIKE(2) bool fail(Error *error, const char *format, ...);
PRINTF_LIKE(2) bool fail_no_dump(Error *error, const char *format, ...);
bool fail_as(Error *error, const Error *cause);
static inline bool fail_kind(Error *error, ErrorKind kind) {
  if (!error->kind) error->kind = kind;
  return false;
}
static inline bool fail_memory(Error *error) {
  return fail_kind(error, ERROR_MEMORY);
}

typedef struct {
  const char *doing;
  const char *path; // or NULL
  uint64_t done, total;
} Progress;

// Lets long work on the calling thread notice Ctrl-C, and tell how far it is.
typedef struct {
  bool (*requested)(void *context, const Progress *progress);
  void *context;
} Interrupt;

static inline bool may_continue_after(const Interrupt *interrupt, const Progress *progress, Error *error) {
  return !interrupt->requested(interrupt->context, progress) || fail_kind(error, ERROR_INTERRUPTED);
}
static inline bool may_continue(const Interrupt *interrupt, Error *error) {
  return may_continue_after(interrupt, &(Progress){0}, error);
}
