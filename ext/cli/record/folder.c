// The user's folder. A list in it names each file of the last recording, with a hash of its content. Only a file that
// still agrees with that list is ever removed, and nothing is written over.
#include <errno.h>
#include <inttypes.h>

#include "base/hash.h"
#include "base/replacement.h"
#include "cli/record/record.h"

#define LIST_HEAD "The files that jitsql record wrote here, and will replace.\n"

enum { CHUNK_BYTES = 1 << 20, HASH_DIGITS = 16 };

typedef struct {
  TextList own, foreign;
} Contents;

typedef struct {
  Text printed_name, stem, extension;
  int64_t number;
  Replacement place;
} NewFile;

typedef VECTOR(NewFile) NewFiles;

static int cannot_write(const Recording *recording, int code) {
  return complain("cannot record into '%s': %s", recording->folder, os_reason(code).text);
}

// Copies it too, if `copy` is open.
static int hash_file(const char *path, File copy, uint64_t *hash) {
  char *chunk = malloc(CHUNK_BYTES);
  File file = {0};
  int code = chunk ? os_open(path, &file) : ENOMEM;
  *hash = 0;
  size_t got = CHUNK_BYTES;
  for (uint64_t offset = 0; !code && got == CHUNK_BYTES; offset += got) {
    code = os_read(file, offset, chunk, CHUNK_BYTES, &got);
    if (!code && copy.is_open) code = os_write(copy, offset, (Text){chunk, got});
    if (!code) *hash = hash_mix(*hash, hash_text((Text){chunk, got}));
  }
  os_close(&file);
  free(chunk);
  return code;
}

static Text list_entry(const Recording *recording, Text name, uint64_t hash) {
  return arena_format(recording->arena, "%0*" PRIx64 " %s\n", HASH_DIGITS, hash, name.data);
}

static bool is_listed(const Recording *recording, Text list, Text name) {
  const char *path = path_in(recording, recording->folder, name.data);
  uint64_t hash;
  return text_contains(list, text_from(list_entry(recording, name, 0), HASH_DIGITS)) &&
         hash_file(path, (File){0}, &hash) == 0 && text_contains(list, list_entry(recording, name, hash)) &&
         !recording->arena->failed;
}

static int read_contents(const Recording *recording, Contents *contents) {
  TextList names = {0};
  Text list = LITERAL(LIST_HEAD);
  int code = os_list_directory(recording->folder, recording->arena, &names);
  if (!code) code = read_whole_file(recording->arena, path_in(recording, recording->folder, LIST_NAME), &list);
  if (code && code != ENOENT) return cannot_write(recording, code);
  if (!text_starts(list, LITERAL(LIST_HEAD)))
    return complain("cannot record into '%s': its " LIST_NAME " is not one that jitsql wrote", recording->folder);
  for (size_t i = 0; i < names.count; i++) {
    if (text_equal(names.items[i], LITERAL(LIST_NAME))) continue;
    TextList *kind = is_listed(recording, list, names.items[i]) ? &contents->own : &contents->foreign;
    arena_push(recording->arena, kind, names.items[i]);
  }
  return recording->arena->failed ? complain("out of memory") : 0;
}

static bool holds(const TextList *names, Text name) {
  for (size_t i = 0; i < names->count; i++) {
    if (sqlite3_stricmp(names->items[i].data, name.data) == 0) return true; // as some file systems compare
  }
  return false;
}

static int find_files_with_listings(const Recording *recording, const char *folder, TextList *names) {
  sqlite3 *db = recording->invocation->db;
  sqlite3_stmt *statement = NULL;
  int code = sqlite3_prepare_v2(db, "SELECT file FROM jit_files(?) WHERE listings", -1, &statement, NULL);
  if (code == SQLITE_OK) code = sqlite3_bind_text(statement, 1, folder, -1, SQLITE_STATIC);
  while ((code == SQLITE_OK || code == SQLITE_ROW) && (code = sqlite3_step(statement)) == SQLITE_ROW) {
    Text name = text_of((const char *)sqlite3_column_text(statement, 0));
    arena_push(recording->arena, names, arena_copy(recording->arena, name));
  }
  bool is_read = code == SQLITE_DONE || sqlite3_extended_errcode(db) == RESULT_NO_DUMP;
  int status = is_read ? 0 : complain("%s", sqlite3_errmsg(db));
  sqlite3_finalize(statement);
  return status || !recording->arena->failed ? status : complain("out of memory");
}

// Other listings would be taken for part of the recording.
static int require_no_other_dump(const Recording *recording, const Contents *contents) {
  TextList dumps = {0};
  int status = contents->foreign.count ? find_files_with_listings(recording, recording->folder, &dumps) : 0;
  for (size_t i = 0; !status && i < dumps.count; i++) {
    if (holds(&contents->own, dumps.items[i])) continue;
    status = complain("cannot record into '%s': it holds listings in '%s', which record did not write or which has "
                      "changed since; choose another folder",
                      recording->folder, dumps.items[i].data);
  }
  return status;
}

static int create_with_parents(const Recording *recording, Text path) { // NOLINT(misc-no-recursion): a level a call
  while (path.length > 1 && os_is_separator(text_last(path))) path.length--;
  const char *name = arena_copy(recording->arena, path).data;
  FileStatus status;
  int code = name ? os_status(name, &status) : ENOMEM;
  if (code != ENOENT) return code || status.kind == FILE_DIRECTORY ? code : ENOTDIR;
  Text parent = os_directory_of(path);
  code = parent.length && parent.length < path.length ? create_with_parents(recording, parent) : 0;
  if (!code) code = os_create_directory(name);
  return code == EEXIST ? 0 : code;
}

int folder_check(const Recording *recording) {
  int code = create_with_parents(recording, text_of(recording->folder));
  if (!code) code = os_may_write(recording->folder);
  if (code) return cannot_write(recording, code);
  Contents contents = {0};
  int status = read_contents(recording, &contents);
  return status ? status : require_no_other_dump(recording, &contents);
}

static Text take_last_part(Text *name) {
  size_t start = name->length;
  while (start && name->data[start - 1] != '.') start--;
  Text part = text_from(*name, start);
  name->length = start ? start - 1 : 0;
  return part;
}

static NewFile describe(Text printed_name) {
  NewFile file = {printed_name, .stem = printed_name};
  file.extension = take_last_part(&file.stem);
  Text number = take_last_part(&file.stem);
  while (number.length && !is_digit(number.data[0])) number = text_from(number, 1);
  file.number = text_take_integer(&number);
  return file;
}

static int by_number(const void *a, const void *b) {
  const NewFile *left = a;
  const NewFile *right = b;
  return left->number != right->number ? (left->number > right->number) - (left->number < right->number)
                                       : strcmp(left->printed_name.data, right->printed_name.data);
}

// App.dasm, App-2.dasm and so on. With no process id in them, the files of two recordings pair.
static Text choose_name(const Recording *recording, const NewFile *file, TextList *taken) {
  Arena *arena = recording->arena;
  Text name = arena_format(arena, "%.*s.%.*s", TEXT_ARGS(file->stem), TEXT_ARGS(file->extension));
  for (int number = 2; name.data && holds(taken, name); number++)
    name = arena_format(arena, "%.*s-%d.%.*s", TEXT_ARGS(file->stem), number, TEXT_ARGS(file->extension));
  arena_push(arena, taken, name);
  return name;
}

static int begin_file(const Recording *recording, const char *name, Replacement *place, File *file) {
  int code = replacement_find(place, path_in(recording, recording->folder, name), recording->arena);
  if (!code && !place->target.data) code = EEXIST;
  return code ? code : replacement_begin(place, is_long_untouched, recording->arena, file);
}

// A copy, since a process that outlives the command may go on writing.
static int copy_file(const Recording *recording, NewFile *file, TextList *taken, Buffer *list) {
  Text name = choose_name(recording, file, taken);
  File copy = {0};
  uint64_t hash = 0;
  int code = recording->arena->failed ? ENOMEM : begin_file(recording, name.data, &file->place, &copy);
  if (!code) code = hash_file(path_in(recording, recording->printed, file->printed_name.data), copy, &hash);
  if (!code) code = os_flush(copy);
  os_close(&copy);
  if (!code) buffer_append(list, list_entry(recording, name, hash));
  return code;
}

static int write_list(const Recording *recording, const Buffer *list, Replacement *place) {
  File file = {0};
  int code = list->failed || recording->arena->failed ? ENOMEM : begin_file(recording, LIST_NAME, place, &file);
  if (!code) code = os_write(file, 0, buffer_text(list));
  if (!code) code = os_flush(file);
  os_close(&file);
  return code;
}

// All is on the disk before the earlier recording goes, and at no time is a file of ours missing from the list.
static int swap_files(const Recording *recording, Contents *contents, NewFiles *files) {
  Buffer list = {0};
  Replacement list_place = {0};
  buffer_append(&list, LITERAL(LIST_HEAD));
  int code = 0;
  for (size_t i = 0; !code && i < files->count; i++)
    code = copy_file(recording, &files->items[i], &contents->foreign, &list);
  Text uncompiled = NO_TEXT; // the driver's lines, each with UNCOMPILED_MARK
  if (read_whole_file(recording->arena, path_in(recording, recording->scratch, "uncompiled.txt"), &uncompiled) == 0)
    buffer_append(&list, uncompiled);
  if (!code) code = write_list(recording, &list, &list_place);
  for (size_t i = 0; !code && i < contents->own.count; i++)
    code = os_remove(path_in(recording, recording->folder, contents->own.items[i].data));
  if (!code) code = replacement_commit(&list_place);
  for (size_t i = 0; i < files->count; i++) {
    if (!code) code = replacement_commit(&files->items[i].place);
    replacement_cancel(&files->items[i].place);
  }
  replacement_cancel(&list_place);
  buffer_free(&list);
  return code ? cannot_write(recording, code) : 0;
}

int folder_replace(const Recording *recording, size_t *count) {
  TextList printed = {0};
  Contents contents = {0};
  int status = find_files_with_listings(recording, recording->printed, &printed);
  if (!status) status = read_contents(recording, &contents);
  if (status) return status;
  NewFiles files = {0};
  for (size_t i = 0; i < printed.count; i++) arena_push(recording->arena, &files, describe(printed.items[i]));
  if (files.count) qsort(files.items, files.count, sizeof *files.items, by_number);
  *count = files.count;
  return swap_files(recording, &contents, &files);
}
