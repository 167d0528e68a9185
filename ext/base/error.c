#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

static void set_message(Error *error, bool lacks_dump, const char *format, va_list arguments) {
  if (error->kind) return;
  error->kind = ERROR_INPUT;
  error->lacks_dump = lacks_dump;
  (void)vsnprintf(error->message, sizeof error->message, format, arguments);
}

bool fail(Error *error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  set_message(error, false, format, arguments);
  va_end(arguments);
  return false;
}

bool fail_no_dump(Error *error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  set_message(error, true, format, arguments);
  va_end(arguments);
  return false;
}

bool fail_as(Error *error, const Error *cause) {
  return cause->kind == ERROR_INPUT ? fail(error, "%s", cause->message) : fail_kind(error, cause->kind);
}
