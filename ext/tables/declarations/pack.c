// `jit_pack`, with which a report makes a large JSON value small.
#include "source/deflate.h"
#include "tables/driver/functions.h"

enum { SHORTEST_PACKED = 2 << 10 };

static void append_base64(Buffer *into, Text bytes) {
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  for (size_t at = 0; at < bytes.length; at += 3) {
    size_t count = MIN_OF(bytes.length - at, 3);
    uint32_t bits = 0;
    for (size_t i = 0; i < count; i++) bits |= (uint32_t)(uint8_t)bytes.data[at + i] << (16 - 8 * i);
    char group[] = "====";
    for (size_t i = 0; i <= count; i++) group[i] = digits[bits >> (18 - 6 * i) & 63];
    buffer_append(into, (Text){group, 4});
  }
}

static bool write_packed(Connection *connection, int count, sqlite3_value **values, Buffer *text, Error *error) {
  Text json = value_text(values[0]);
  Buffer packed = {0};
  if (json.length >= SHORTEST_PACKED && deflate_append(&packed, json)) {
    buffer_append(text, LITERAL("{\"deflate\":\""));
    append_base64(text, buffer_text(&packed));
    buffer_append(text, LITERAL("\"}"));
    text->failed |= packed.failed;
  } else {
    buffer_append(text, json);
  }
  buffer_free(&packed);
  return json.data != NULL;
}

// clang-format off
const Function jit_pack_function = {
  "jit_pack", "JSON compressed by zlib, as `{\"deflate\":\"BASE64\"}`. Under 2 KiB, or where zlib is not installed, it stays as it is.", write_packed, .is_pure = true,
  .arguments = {{"json", "NULL gives NULL.", true}}};
// clang-format on
