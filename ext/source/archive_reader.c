// Decompressing is a stage apart from finding members, because libarchive by itself stops at a tar's last member,
// before the stream's checksum. Gzip goes through zlib, because libarchive never looks at that checksum.
#include "source/archive_reader.h"

#include <stdio.h>

#include "source/libarchive.h"

enum { BLOCK = 128 << 10, MIB = 1 << 20, GZIP_WINDOW = 16 + 15 };
// Real dumps shrink to between a tenth and a sixtieth.
enum { MOST_EXPANSION = 250, ALWAYS_ALLOWED = 256 * MIB };

struct ArchiveReader {
  const char *path;
  Packing packing;
  const Interrupt *interrupt;
  Error *error;
  Libarchive lib;
  void *locale;
  OpenSource file;
  uint64_t file_size, position, bytes_read;
  uint64_t decompressed, declared, extracted; // each is held to the limit
  ZlibStream gzip;
  bool is_inside_gzip;
  Archive *decompressor, *members;
  char packed[BLOCK], plain[BLOCK], content[BLOCK];
};

static bool fail_damaged(ArchiveReader *reader, const char *why) {
  // libarchive cannot be told to allow zstd a larger window.
  if (why && strstr(why, "Frame requires too much memory")) {
    return fail(reader->error,
                "cannot read '%s': its zstd window is larger than 128 MiB, as with --long=28 or more; unpack it with "
                "zstd -d --long=31, to a file or into a pipe",
                reader->path);
  }
  return fail(reader->error, "cannot read '%s': the archive is damaged or cut off (%s)", reader->path,
              why ? why : "it ends too soon");
}

static bool may_go_on(ArchiveReader *reader) {
  Progress progress = {"unpacking", reader->path, reader->bytes_read, reader->file_size};
  return may_continue_after(reader->interrupt, &progress, reader->error);
}

bool check_expansion(const char *path, uint64_t expanded, uint64_t packed, Error *error) {
  Text setting = text_of(getenv("JITSQL_UNPACK_LIMIT"));
  int32_t chosen_mib = text_take_int32(&setting);
  uint64_t limit =
      chosen_mib > 0 ? (uint64_t)chosen_mib * MIB : MAX_OF(packed * MOST_EXPANSION, (uint64_t)ALWAYS_ALLOWED);
  return expanded <= limit || fail(error,
                                   "will not unpack '%s': it expands to more than the limit of %llu MiB; if you trust "
                                   "it, set JITSQL_UNPACK_LIMIT to a larger number of MiB",
                                   path, (unsigned long long)(limit / MIB));
}

static ssize_t read_packed(Archive *archive, void *context, const void **block) {
  ArchiveReader *reader = context;
  size_t got = 0;
  uint64_t left = reader->file_size - MIN_OF(reader->position, reader->file_size);
  int code = source_read(reader->file, reader->position, reader->packed, (size_t)MIN_OF(left, BLOCK), &got);
  if (code) fail(reader->error, "cannot read '%s': %s", reader->path, os_reason(code).text);
  reader->position += got;
  reader->bytes_read = MIN_OF(reader->bytes_read + got, reader->file_size);
  *block = reader->packed;
  return code || !may_go_on(reader) ? LA_FATAL : (ssize_t)got;
}

static int64_t seek_packed(Archive *archive, void *context, int64_t offset, int whence) {
  ArchiveReader *reader = context;
  uint64_t position = (uint64_t)offset;
  if (whence != SEEK_SET) position += whence == SEEK_CUR ? reader->position : reader->file_size;
  if (position > INT64_MAX) return LA_FATAL;
  reader->position = position;
  return (int64_t)position;
}

// A gzip file may be several streams, one after another, and may be padded with zeros.
static ssize_t inflate_block(ArchiveReader *reader) {
  ZlibStream *gzip = &reader->gzip;
  gzip->next_out = reader->plain;
  for (gzip->avail_out = BLOCK; gzip->avail_out == BLOCK && !reader->error->kind;) {
    if (!gzip->avail_in) {
      const void *block;
      ssize_t got = read_packed(NULL, reader, &block);
      if (!got && reader->is_inside_gzip) fail_damaged(reader, NULL);
      if (got <= 0) break;
      gzip->next_in = block;
      gzip->avail_in = (unsigned)got;
    }
    if (!reader->is_inside_gzip && !*gzip->next_in) {
      gzip->next_in++;
      gzip->avail_in--;
      continue;
    }
    int code = reader->lib.inflate((void *)gzip, ZLIB_NO_FLUSH);
    reader->is_inside_gzip = code != ZLIB_STREAM_END;
    if (code == ZLIB_STREAM_END) code = reader->lib.inflateReset((void *)gzip);
    if (code == ZLIB_MEM_ERROR) fail_memory(reader->error);
    if (code != ZLIB_OK) fail_damaged(reader, gzip->msg);
  }
  return (ssize_t)(BLOCK - gzip->avail_out);
}

static ssize_t read_decompressed(Archive *archive, void *context, const void **block) {
  ArchiveReader *reader = context;
  ssize_t got =
      reader->decompressor ? reader->lib.read_data(reader->decompressor, reader->plain, BLOCK) : inflate_block(reader);
  if (got < 0) fail_damaged(reader, reader->lib.error_string(reader->decompressor));
  if (got > 0) reader->decompressed += (uint64_t)got;
  *block = reader->plain;
  check_expansion(reader->path, reader->decompressed, reader->bytes_read, reader->error);
  return reader->error->kind || !may_go_on(reader) ? LA_FATAL : got;
}

static bool start(ArchiveReader *reader, Archive *archive, ArchiveRead *source) {
  const Libarchive *lib = &reader->lib;
#ifdef _WIN32
  // Where an archive does not say how its names are encoded, Windows would assume its own code page.
  if (archive == reader->members) lib->read_set_options(archive, "hdrcharset=UTF-8");
#endif
  lib->read_set_callback_data(archive, reader);
  lib->read_set_read_callback(archive, source);
  return lib->read_open1(archive) == LA_OK || fail_damaged(reader, lib->error_string(archive));
}

static bool start_decompressing(ArchiveReader *reader) {
  if (reader->packing == PACKING_GZIP) {
    int code = reader->lib.inflateInit2_((void *)&reader->gzip, GZIP_WINDOW, "1", sizeof reader->gzip);
    return code == ZLIB_OK || fail_memory(reader->error);
  }
  const Libarchive *lib = &reader->lib;
  Archive *archive = reader->decompressor = lib->read_new();
  if (!archive) return fail_memory(reader->error);
  // With a warning here, libarchive would run another program in place of the missing library.
  if (lib->read_support_filter_zstd(archive) || lib->read_support_filter_xz(archive) ||
      lib->read_support_filter_bzip2(archive)) {
    return fail(reader->error, "cannot read '%s': this libarchive was built without zstd, xz or bzip2", reader->path);
  }
  if (lib->read_support_format_raw(archive) || lib->read_support_format_empty(archive)) {
    return fail_memory(reader->error);
  }
  ArchiveHeader *entry;
  return start(reader, archive, read_packed) &&
         (lib->read_next_header(archive, &entry) == LA_OK || fail_damaged(reader, lib->error_string(archive)));
}

static bool start_members(ArchiveReader *reader) {
  const Libarchive *lib = &reader->lib;
  Archive *archive = reader->members = lib->read_new();
  if (!archive || lib->read_support_format_tar(archive)) return fail_memory(reader->error);
  if (reader->packing != PACKING_ARCHIVE) {
    if (lib->read_support_format_raw(archive) || lib->read_support_format_empty(archive)) {
      return fail_memory(reader->error);
    }
    return start_decompressing(reader) && start(reader, archive, read_decompressed);
  }
  if (lib->read_support_format_zip_seekable(archive) || lib->read_support_format_7zip(archive)) {
    return fail_memory(reader->error);
  }
  lib->read_set_seek_callback(archive, seek_packed);
  return start(reader, archive, read_packed);
}

// Loading a library takes a descriptor too, and does not say so when there is none; opening the file then does.
static bool open_file(ArchiveReader *reader, const Tree *tree, const SourceFile *source) {
  Error unloaded = {ERROR_NONE};
  bool is_loaded = libarchive_load(&reader->lib, reader->path, &unloaded);
  int code = source_open(tree, source, &reader->file);
  reader->file_size = source->size;
  if (code) return fail(reader->error, "cannot read '%s': %s", reader->path, os_reason(code).text);
  return is_loaded || fail_as(reader->error, &unloaded);
}

ArchiveReader *archive_reader_open(const Tree *tree, const SourceFile *source, Packing packing,
                                   const Interrupt *interrupt, Error *error) {
  ArchiveReader *reader = calloc(1, sizeof *reader);
  if (!reader) {
    fail_memory(error);
    return NULL;
  }
  reader->path = source->path;
  reader->packing = packing;
  reader->interrupt = interrupt;
  reader->error = error;
  // libarchive converts names to the locale's encoding, and drops those that do not fit it.
  reader->locale = os_enter_utf8_locale();
  if (open_file(reader, tree, source) && start_members(reader)) return reader;
  archive_reader_close(reader);
  return NULL;
}

static void describe(const Libarchive *lib, ArchiveHeader *header, ArchiveEntry *entry) {
  const char *name = lib->entry_pathname_utf8(header);
  if (!name) name = lib->entry_pathname(header);
  bool is_symbolic = lib->entry_filetype(header) == LA_IFLNK;
  const char *link = (is_symbolic ? lib->entry_symlink_utf8 : lib->entry_hardlink_utf8)(header);
  if (!link) link = (is_symbolic ? lib->entry_symlink : lib->entry_hardlink)(header);
  *entry = (ArchiveEntry){text_of(name), text_of(link), is_symbolic, NULL};
  if (!link && lib->entry_filetype(header) != LA_IFREG) entry->trouble = "a pipe, socket or device, not a file";
  if (lib->entry_is_encrypted(header)) entry->trouble = "it is encrypted";
}

static void read_to_checksum(ArchiveReader *reader) {
  const void *block;
  while (reader->packing != PACKING_ARCHIVE && read_decompressed(NULL, reader, &block) > 0) continue;
}

bool archive_reader_next(ArchiveReader *reader, ArchiveEntry *entry) {
  const Libarchive *lib = &reader->lib;
  while (!reader->error->kind && may_go_on(reader)) {
    ArchiveHeader *header;
    int code = lib->read_next_header(reader->members, &header);
    if (code == LA_EOF) {
      read_to_checksum(reader);
      break;
    }
    if (code != LA_OK && code != LA_WARN) return fail_damaged(reader, lib->error_string(reader->members));
    // Going by the stated size refuses most bombs before a byte of them is written.
    reader->declared += (uint64_t)MAX_OF(lib->entry_size(header), 0);
    if (!check_expansion(reader->path, reader->declared, reader->file_size, reader->error)) break;
    if (lib->entry_filetype(header) == LA_IFDIR) continue;
    describe(lib, header, entry);
    if (!entry->name.data) return fail(reader->error, "cannot read '%s': a name in it is not UTF-8", reader->path);
    if (lib->format(reader->members) == LA_FORMAT_RAW) entry->name = NO_TEXT;
    return true;
  }
  return false;
}

bool archive_reader_read(ArchiveReader *reader, ArchiveEntry *entry, Text *part) {
  ssize_t got = reader->lib.read_data(reader->members, reader->content, BLOCK);
  if (got < 0) {
    const char *why = reader->lib.error_string(reader->members);
    if (got == LA_FATAL) return fail_damaged(reader, why);
    entry->trouble = why ? why : "it is damaged";
  }
  if (got <= 0) return false;
  *part = (Text){reader->content, (size_t)got};
  reader->extracted += part->length;
  return check_expansion(reader->path, reader->extracted, reader->file_size, reader->error) && may_go_on(reader);
}

void archive_reader_close(ArchiveReader *reader) {
  if (!reader) return;
  if (reader->members) reader->lib.read_free(reader->members);
  if (reader->decompressor) reader->lib.read_free(reader->decompressor);
  if (reader->gzip.state) reader->lib.inflateEnd((void *)&reader->gzip);
  libarchive_unload(&reader->lib);
  os_leave_locale(reader->locale);
  source_close(&reader->file);
  free(reader);
}
