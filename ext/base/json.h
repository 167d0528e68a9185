// Writing JSON's strings. Bytes that are not UTF-8 pass as they are.
#pragma once

#include "base/buffer.h"

void json_append_escape(Buffer *into, uint16_t character);
void json_append_text(Buffer *into, Text text);   // what stands between the quotes
void json_append_string(Buffer *into, Text text); // with the quotes
