// A value is a number in groups of seven bits, the lowest first. Its lowest two bits are a Form.
#include "tables/driver/value_log.h"

#include "base/hash.h"

typedef enum {
  FORM_NULL,
  FORM_SMALL, // the other bits are an integer
  FORM_TEXT,  // they are a text's number
  FORM_WIDE,  // they are a Type, and the eight bytes of an integer or a real follow
} Form;

enum { FORM_BITS = 2, FORM_MASK = 3, GROUP_BITS = 7, MORE_GROUPS = 1 << GROUP_BITS, LONGEST_CODE = 10 };

static void append_code(ValueLog *log, Form form, uint64_t rest) {
  unsigned char *bytes = (unsigned char *)buffer_space(&log->codes, LONGEST_CODE);
  if (!bytes) return;
  size_t length = 0;
  uint64_t code = rest << FORM_BITS | form;
  for (; code >= MORE_GROUPS; code >>= GROUP_BITS) bytes[length++] = (unsigned char)(code | MORE_GROUPS);
  bytes[length++] = (unsigned char)code;
  log->codes.length += length;
}

static void append_text(ValueLog *log, Text text) {
  uint32_t number = growing_map_add(&log->text_numbers, hash_text(text));
  if (!number || (number > log->texts.count && !vector_push(&log->texts, arena_copy(&log->arena, text))))
    log->codes.failed = true;
  append_code(log, FORM_TEXT, number);
}

void value_log_append(ValueLog *log, Value value) {
  if (value.type == TYPE_NULL) {
    append_code(log, FORM_NULL, 0);
  } else if (value.type == TYPE_TEXT) {
    append_text(log, value.text);
  } else if (value.type == TYPE_INTEGER && (uint64_t)value.integer <= UINT64_MAX >> FORM_BITS) {
    append_code(log, FORM_SMALL, (uint64_t)value.integer);
  } else {
    append_code(log, FORM_WIDE, value.type);
    buffer_append(&log->codes, (Text){(const char *)&value.integer, sizeof value.integer});
  }
}

Value value_log_read(const ValueLog *log, size_t *offset) {
  uint64_t code = 0;
  for (unsigned shift = 0; shift < 64; shift += GROUP_BITS) {
    unsigned char byte = (unsigned char)log->codes.data[(*offset)++];
    code |= (uint64_t)(byte % MORE_GROUPS) << shift;
    if (byte < MORE_GROUPS) break;
  }
  Form form = code & FORM_MASK;
  uint64_t rest = code >> FORM_BITS;
  if (form == FORM_NULL) return NULL_VALUE;
  if (form == FORM_SMALL) return signed_value((int64_t)rest);
  if (form == FORM_TEXT) return text_value(log->texts.items[rest - 1]);
  Value wide = {.type = (Type)rest};
  memcpy(&wide.integer, log->codes.data + *offset, sizeof wide.integer);
  *offset += sizeof wide.integer;
  return wide;
}

void value_log_free(ValueLog *log) {
  buffer_free(&log->codes);
  vector_free(&log->texts);
  growing_map_free(&log->text_numbers);
  arena_free(&log->arena);
  *log = (ValueLog){0};
}
