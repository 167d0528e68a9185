#include "base/json.h"

static bool needs_escape(char c) {
  return c == '"' || c == '\\' || (uint8_t)c < ' ';
}

void json_append_escape(Buffer *into, uint16_t character) {
  if (character == '\n') {
    buffer_append(into, LITERAL("\\n"));
  } else if (character == '"' || character == '\\') {
    buffer_format(into, "\\%c", character);
  } else {
    buffer_format(into, "\\u%04x", character);
  }
}

void json_append_text(Buffer *into, Text text) {
  while (text.length) {
    size_t plain = 0;
    while (plain < text.length && !needs_escape(text.data[plain])) plain++;
    buffer_append(into, text_head(text, plain));
    if (plain < text.length) json_append_escape(into, (uint8_t)text.data[plain]);
    text = text_from(text, plain + 1);
  }
}

void json_append_string(Buffer *into, Text text) {
  buffer_append_char(into, '"');
  json_append_text(into, text);
  buffer_append_char(into, '"');
}
