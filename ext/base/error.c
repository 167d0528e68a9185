#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

bool fail(Error *error, const char *format, ...) {
  if (error->kind) return false;
  error->kind = ERROR_INPUT;
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
  return false;
}

bool fail_as(Error *error, const Error *cause) {
  return cause->kind == ERROR_INPUT ? fail(error, "%s", cause->message) : fail_kind(error, cause->kind);
}
