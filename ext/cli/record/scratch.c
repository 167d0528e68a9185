// The temporary folder of a recording.
#include <errno.h>

#include "cli/record/record.h"

const char *path_in(const Recording *recording, const char *folder, const char *name) {
  const char *path = arena_format(recording->arena, "%s/%s", folder, name).data;
  return path ? path : "";
}

int scratch_create(Recording *recording) {
  Text scratch = NO_TEXT;
  int code = os_create_temporary_directory(recording->arena, &scratch);
  recording->scratch = scratch.data;
  if (!code) recording->printed = path_in(recording, recording->scratch, "printed");
  if (!code) code = os_create_directory(recording->printed);
  return code ? complain("cannot create a temporary folder: %s", os_reason(code).text) : 0;
}

// A link goes as a file does, and so is never followed.
static void remove_tree(const Recording *recording, const char *path) { // NOLINT(misc-no-recursion): a few levels
  TextList names = {0};
  if (os_remove(path) == 0 || os_remove_directory(path) == 0 || os_list_directory(path, recording->arena, &names) != 0)
    return;
  for (size_t i = 0; i < names.count; i++) remove_tree(recording, path_in(recording, path, names.items[i].data));
  (void)os_remove_directory(path);
}

void scratch_remove(const Recording *recording) {
  if (recording->scratch) remove_tree(recording, recording->scratch);
}

int unpack_files(const Recording *recording, const char *prefix) {
  for (const Resource *resource = record_files; resource->name; resource++) {
    Text name = text_of(resource->name);
    if (!text_starts(name, text_of(prefix))) continue;
    const char *path = path_in(recording, recording->scratch, resource->name + os_directory_of(name).length);
    File file;
    int code = os_create(path, "", &file);
    if (!code) code = os_write(file, 0, (Text){resource->text, resource->size});
    os_close(&file);
    if (code) return complain("cannot write '%s': %s", path, os_reason(code).text);
  }
  return 0;
}

int read_whole_file(Arena *arena, const char *path, Text *text) {
  FileStatus status;
  File file = {0};
  int code = os_status(path, &status);
  if (code) return code;
  char *bytes = arena_array(arena, char, status.size + 1);
  *text = (Text){bytes, 0};
  code = bytes ? os_open(path, &file) : ENOMEM;
  if (!code) code = os_read(file, 0, bytes, status.size, &text->length);
  os_close(&file);
  return code;
}
