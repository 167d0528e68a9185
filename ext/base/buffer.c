#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/vector.h"

char *buffer_space(Buffer *buffer, size_t bytes) {
  size_t needed = buffer->length + bytes + 1;
  if (!buffer->failed && needed > buffer->capacity) {
    buffer->data = vector_grow(buffer->data, &buffer->capacity, needed, 1);
    buffer->failed = needed > buffer->capacity;
  }
  return buffer->failed ? NULL : buffer->data + buffer->length;
}

void buffer_append(Buffer *buffer, Text text) {
  char *space = text.length ? buffer_space(buffer, text.length) : NULL;
  if (!space) return;
  memcpy(space, text.data, text.length);
  buffer->length += text.length;
}

void buffer_append_char(Buffer *buffer, char c) {
  buffer_append(buffer, (Text){&c, 1});
}

void buffer_format(Buffer *buffer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  char *space = length > 0 ? buffer_space(buffer, (size_t)length) : NULL;
  if (!space) return;
  va_start(arguments, format);
  buffer->length += (size_t)vsnprintf(space, (size_t)length + 1, format, arguments);
  va_end(arguments);
}

const char *buffer_string(Buffer *buffer) {
  char *end = buffer_space(buffer, 0);
  if (!end) return NULL;
  *end = '\0';
  return buffer->data;
}

void buffer_free(Buffer *buffer) {
  free(buffer->data);
  *buffer = (Buffer){0};
}
