// libarchive and zlib, loaded when an archive is met. Linked in, they would bring libxml2, ICU and the C++ library into
// every process, which takes longer than comparing two small dumps does.
//
// What we call is declared here, so that building needs neither library, on any platform. tests/archive_headers.c holds
// these declarations to the libraries' own.
#pragma once

#include <sys/types.h>

#include "base/os.h"

typedef struct archive Archive;
typedef struct archive_entry ArchiveHeader;
typedef ssize_t ArchiveRead(Archive *archive, void *context, const void **block);
typedef int64_t ArchiveSeek(Archive *archive, void *context, int64_t offset, int whence);

enum { LA_EOF = 1, LA_OK = 0, LA_WARN = -20, LA_FATAL = -30 };
enum { LA_FORMAT_RAW = 0x90000, LA_IFREG = 0100000, LA_IFDIR = 0040000, LA_IFLNK = 0120000 };

// clang-format off
#define LIBARCHIVE_FUNCTIONS(X) \
  X(mode_t, entry_filetype, ArchiveHeader *) \
  X(const char *, entry_hardlink, ArchiveHeader *) \
  X(const char *, entry_hardlink_utf8, ArchiveHeader *) \
  X(int, entry_is_encrypted, ArchiveHeader *) \
  X(const char *, entry_pathname, ArchiveHeader *) \
  X(const char *, entry_pathname_utf8, ArchiveHeader *) \
  X(int64_t, entry_size, ArchiveHeader *) \
  X(const char *, entry_symlink, ArchiveHeader *) \
  X(const char *, entry_symlink_utf8, ArchiveHeader *) \
  X(const char *, error_string, Archive *) \
  X(int, format, Archive *) \
  X(ssize_t, read_data, Archive *, void *, size_t) \
  X(int, read_free, Archive *) \
  X(Archive *, read_new, void) \
  X(int, read_next_header, Archive *, ArchiveHeader **) \
  X(int, read_open1, Archive *) \
  X(int, read_set_callback_data, Archive *, void *) \
  X(int, read_set_options, Archive *, const char *) \
  X(int, read_set_read_callback, Archive *, ArchiveRead *) \
  X(int, read_set_seek_callback, Archive *, ArchiveSeek *) \
  X(int, read_support_filter_bzip2, Archive *) \
  X(int, read_support_filter_xz, Archive *) \
  X(int, read_support_filter_zstd, Archive *) \
  X(int, read_support_format_7zip, Archive *) \
  X(int, read_support_format_empty, Archive *) \
  X(int, read_support_format_raw, Archive *) \
  X(int, read_support_format_tar, Archive *) \
  X(int, read_support_format_zip_seekable, Archive *)

#define ZLIB_FUNCTIONS(X) \
  X(int, inflate, struct z_stream_s *, int) \
  X(int, inflateEnd, struct z_stream_s *) \
  X(int, inflateInit2_, struct z_stream_s *, int, const char *, int) \
  X(int, inflateReset, struct z_stream_s *)
// clang-format on

enum { ZLIB_OK = 0, ZLIB_STREAM_END = 1, ZLIB_MEM_ERROR = -4, ZLIB_NO_FLUSH = 0 };

struct z_stream_s;
typedef struct {
  const char *next_in;
  unsigned avail_in;
  unsigned long total_in;
  char *next_out;
  unsigned avail_out;
  unsigned long total_out;
  const char *msg;
  void *state, *zalloc, *zfree, *opaque;
  int data_type;
  unsigned long adler, reserved;
} ZlibStream;

typedef struct {
  void *libarchive, *zlib;
#define DECLARE(result, name, ...) result (*name)(__VA_ARGS__); // NOLINT(bugprone-macro-parentheses): a declaration
  LIBARCHIVE_FUNCTIONS(DECLARE)
  ZLIB_FUNCTIONS(DECLARE)
#undef DECLARE
} Libarchive;

bool libarchive_load(Libarchive *lib, const char *for_path, Error *error);
void libarchive_unload(Libarchive *lib); // also after a failure
