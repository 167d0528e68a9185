// libarchive, loaded when an archive is met. Linked in, it would bring libxml2, ICU and the C++ library into every
// process, which takes longer than comparing two small dumps does.
#pragma once

#include <archive.h>
#include <archive_entry.h>

#include "base/os.h"

// clang-format off
#define LIBARCHIVE_FUNCTIONS(X) \
  X(entry_filetype) X(entry_hardlink) X(entry_hardlink_utf8) X(entry_is_encrypted) X(entry_pathname) \
  X(entry_pathname_utf8) X(entry_size) X(entry_symlink) X(entry_symlink_utf8) X(error_string) X(format) \
  X(read_data) X(read_free) X(read_new) X(read_next_header) X(read_open1) X(read_set_callback_data) \
  X(read_set_options) X(read_set_read_callback) X(read_set_seek_callback) X(read_support_filter_bzip2) \
  X(read_support_filter_xz) X(read_support_filter_zstd) X(read_support_format_7zip) X(read_support_format_empty) \
  X(read_support_format_raw) X(read_support_format_tar) X(read_support_format_zip_seekable)
// clang-format on

typedef struct {
  void *library;
#define DECLARE(name) __typeof__(archive_##name) *name; // NOLINT(bugprone-macro-parentheses): a name
  LIBARCHIVE_FUNCTIONS(DECLARE)
#undef DECLARE
} Libarchive;

bool libarchive_load(Libarchive *lib, const char *for_path, Error *error);
void libarchive_unload(Libarchive *lib); // also after a failure
