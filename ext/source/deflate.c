#include "source/deflate.h"

#include "base/os.h"

enum { LEVEL = 5 }; // on a page's data, 6 takes two thirds longer to save 3%

typedef int Compress2(unsigned char *to, unsigned long *room, const unsigned char *from, unsigned long size, int level);

bool deflate_append(Buffer *into, Text bytes) {
  void *zlib = os_load_library(ZLIB_FILE);
  if (!zlib) return false;
  Compress2 *compress2 = (Compress2 *)os_find_function(zlib, "compress2");
  unsigned long length = (unsigned long)(bytes.length + bytes.length / 4 + 64); // more than any zlib's compressBound
  unsigned char *room = compress2 ? (unsigned char *)buffer_space(into, length) : NULL;
  if (room && compress2(room, &length, (const unsigned char *)bytes.data, (unsigned long)bytes.length, LEVEL) == 0) {
    into->length += length;
  } else if (room) {
    into->failed = true;
  }
  os_unload_library(zlib);
  return compress2 != NULL;
}
