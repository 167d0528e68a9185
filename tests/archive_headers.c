// Compiles only if what source/libarchive.h declares agrees with the libraries' own headers.
#include <archive.h>
#include <archive_entry.h>
#include <assert.h>
#include <zlib.h>

#include "source/libarchive.h"

#define SAME_TYPE(function, result, ...)                                                                               \
  static_assert(__builtin_types_compatible_p(__typeof__(function), result(__VA_ARGS__)), #function);
#define IN_LIBARCHIVE(result, name, ...) SAME_TYPE(archive_##name, result, __VA_ARGS__)
#define IN_ZLIB(result, name, ...) SAME_TYPE(name, result, __VA_ARGS__)
LIBARCHIVE_FUNCTIONS(IN_LIBARCHIVE)
ZLIB_FUNCTIONS(IN_ZLIB)

#define SAME(ours, theirs) static_assert((ours) == (theirs), #ours)
SAME(LA_EOF, ARCHIVE_EOF);
SAME(LA_OK, ARCHIVE_OK);
SAME(LA_WARN, ARCHIVE_WARN);
SAME(LA_FATAL, ARCHIVE_FATAL);
SAME(LA_FORMAT_RAW, ARCHIVE_FORMAT_RAW);
SAME(LA_IFREG, AE_IFREG);
SAME(LA_IFDIR, AE_IFDIR);
SAME(LA_IFLNK, AE_IFLNK);
SAME(ZLIB_OK, Z_OK);
SAME(ZLIB_STREAM_END, Z_STREAM_END);
SAME(ZLIB_MEM_ERROR, Z_MEM_ERROR);
SAME(ZLIB_NO_FLUSH, Z_NO_FLUSH);
SAME(sizeof(ZlibStream), sizeof(z_stream));

#define SAME_PLACE(field) SAME(offsetof(ZlibStream, field), offsetof(z_stream, field))
SAME_PLACE(next_in);
SAME_PLACE(avail_in);
SAME_PLACE(next_out);
SAME_PLACE(avail_out);
SAME_PLACE(msg);
SAME_PLACE(state);
