// Growing text. A zeroed buffer is empty. Failure sticks, and later appends do nothing.
#pragma once

#include "base/error.h"
#include "base/text.h"

typedef struct {
  char *data;
  size_t length, capacity;
  bool failed;
} Buffer;

char *buffer_space(Buffer *buffer, size_t bytes); // room at the end, for the caller to fill and add to `length`
void buffer_append(Buffer *buffer, Text text);
void buffer_append_char(Buffer *buffer, char c);
PRINTF_LIKE(2) void buffer_format(Buffer *buffer, const char *format, ...);
const char *buffer_string(Buffer *buffer); // ends in a NUL; NULL after a failure
void buffer_free(Buffer *buffer);

static inline Text buffer_text(const Buffer *buffer) {
  return (Text){buffer->data ? buffer->data : "", buffer->length};
}
static inline void buffer_clear(Buffer *buffer) {
  buffer->length = 0;
}
