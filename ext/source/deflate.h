// Compression by zlib, which is loaded when it is wanted, since jitsql runs without it.
#pragma once

#include "base/buffer.h"

#if defined _WIN32
#define ZLIB_FILE "zlib.dll"
#elif defined __APPLE__
#define ZLIB_FILE "libz.1.dylib"
#else
#define ZLIB_FILE "libz.so.1"
#endif

// Appends the bytes in the format of RFC 1950. False if there is no zlib; a want of memory sticks in the buffer.
bool deflate_append(Buffer *into, Text bytes);
