// The part of os.h that deals in paths.
#include "base/paths_windows.h"

#include <errno.h>
#include <wchar.h>

int last_errno(void) {
  switch (GetLastError()) {
  case ERROR_FILE_NOT_FOUND:
  case ERROR_PATH_NOT_FOUND:
  case ERROR_INVALID_NAME:
  case ERROR_INVALID_DRIVE:
  case ERROR_BAD_NETPATH:
  case ERROR_BAD_NET_NAME: return ENOENT;
  case ERROR_ALREADY_EXISTS:
  case ERROR_FILE_EXISTS: return EEXIST;
  case ERROR_DIRECTORY: return ENOTDIR;
  case ERROR_ACCESS_DENIED:
  case ERROR_WRITE_PROTECT: return EACCES;
  case ERROR_SHARING_VIOLATION:
  case ERROR_LOCK_VIOLATION: return EBUSY;
  case ERROR_NOT_ENOUGH_MEMORY:
  case ERROR_OUTOFMEMORY: return ENOMEM;
  case ERROR_DISK_FULL:
  case ERROR_HANDLE_DISK_FULL: return ENOSPC;
  case ERROR_TOO_MANY_OPEN_FILES: return EMFILE;
  case ERROR_FILENAME_EXCED_RANGE: return ENAMETOOLONG;
  case ERROR_NO_UNICODE_TRANSLATION: return EILSEQ;
  default: return EIO;
  }
}

// Leaves `room` characters free before it.
static int full_path(const char *path, size_t room, wchar_t **full) {
  *full = NULL;
  int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, NULL, 0);
  if (!length) return last_errno();
  wchar_t *given = calloc((size_t)length, sizeof *given);
  if (!given) return ENOMEM;
  MultiByteToWideChar(CP_UTF8, 0, path, -1, given, length);
  DWORD capacity = GetFullPathNameW(given, 0, NULL, NULL);
  if (capacity) *full = calloc(room + capacity, sizeof **full);
  int code = !capacity ? last_errno() : *full ? 0 : ENOMEM;
  if (!code) GetFullPathNameW(given, capacity, *full + room, NULL);
  free(given);
  return code;
}

int wide_path(const char *path, wchar_t **wide) {
  enum { ROOM = 8 };
  int code = full_path(path, ROOM, wide);
  if (code) return code;
  const wchar_t *full = *wide + ROOM;
  bool is_remote = full[0] == '\\' && full[1] == '\\';
  bool has_prefix = is_remote && (full[2] == '?' || full[2] == '.');
  const wchar_t *prefix = has_prefix ? L"" : is_remote ? L"\\\\?\\UNC" : L"\\\\?\\";
  full += is_remote && !has_prefix;
  wmemmove(*wide + wcslen(prefix), full, wcslen(full) + 1);
  wmemcpy(*wide, prefix, wcslen(prefix));
  return 0;
}

// With `/` between its parts.
static Text narrow_path(Arena *arena, const wchar_t *wide) {
  size_t capacity = wcslen(wide) * 3 + 1;
  char *path = arena_zeros(arena, char, capacity);
  if (!path) return NO_TEXT;
  WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, (int)capacity, NULL, NULL);
  for (char *slash = path; (slash = strchr(slash, '\\')) != NULL;) *slash = '/';
  return text_of(path);
}

int os_absolute_path(const char *path, Arena *arena, Text *absolute) {
  FileStatus status;
  wchar_t *full = NULL;
  int code = os_status(path, &status);
  if (!code) code = full_path(path, 0, &full);
  if (code) return code;
  size_t length = wcslen(full);
  if (length > sizeof "C:" && full[length - 1] == '\\') full[length - 1] = 0;
  *absolute = narrow_path(arena, full);
  free(full);
  return absolute->data ? 0 : ENOMEM;
}

// Unknown if the drive cannot tell, as some virtual ones cannot.
static Text follow_links(const char *path, Arena *arena) {
  enum { LONGEST_PATH = 32768 };
  wchar_t *wide = arena_array(arena, wchar_t, LONGEST_PATH);
  File file;
  if (!wide || os_open(path, &file) != 0) return NO_TEXT;
  DWORD length = GetFinalPathNameByHandleW((HANDLE)file.handle, wide, LONGEST_PATH, 0);
  os_close(&file);
  Text final = length && length < LONGEST_PATH ? narrow_path(arena, wide) : NO_TEXT;
  if (text_take(&final, LITERAL("//?/UNC"))) return arena_format(arena, "/%s", final.data);
  text_take(&final, LITERAL("//?/"));
  return final;
}

int os_final_path(const char *path, Arena *arena, Text *final) {
  *final = follow_links(path, arena);
  if (final->data) return 0;
  wchar_t *full;
  int code = full_path(path, 0, &full);
  if (!code) *final = narrow_path(arena, full);
  free(full);
  if (code) return code;
  const char *directory = arena_copy(arena, os_directory_of(*final)).data;
  FileStatus status;
  return directory ? os_status(directory, &status) : ENOMEM;
}

// On a directory, the attribute does not mean read-only.
int os_may_write(const char *path) {
  wchar_t *wide;
  int code = wide_path(path, &wide);
  DWORD attributes = code ? 0 : GetFileAttributesW(wide);
  if (attributes == INVALID_FILE_ATTRIBUTES) code = last_errno();
  if (!code && (attributes & (FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_DIRECTORY)) == FILE_ATTRIBUTE_READONLY)
    code = EACCES;
  free(wide);
  return code;
}

bool os_is_separator(char c) {
  return c == '/' || c == '\\';
}

// Only the pattern's last part may hold wildcards.
static int list_matches(const char *pattern, Arena *arena, TextList *names) {
  wchar_t *wide;
  int code = pattern ? wide_path(pattern, &wide) : ENOMEM;
  if (code) return code;
  WIN32_FIND_DATAW found;
  HANDLE search = FindFirstFileExW(wide, FindExInfoBasic, &found, FindExSearchNameMatch, NULL, 0);
  for (bool has_one = search != INVALID_HANDLE_VALUE; has_one; has_one = FindNextFileW(search, &found)) {
    if (wcscmp(found.cFileName, L".") != 0 && wcscmp(found.cFileName, L"..") != 0) {
      arena_push(arena, names, narrow_path(arena, found.cFileName));
    }
  }
  if (GetLastError() != ERROR_NO_MORE_FILES && GetLastError() != ERROR_FILE_NOT_FOUND) code = last_errno();
  if (search != INVALID_HANDLE_VALUE) FindClose(search);
  free(wide);
  return arena->failed ? ENOMEM : code;
}

int os_list_directory(const char *path, Arena *arena, TextList *names) {
  return list_matches(arena_format(arena, "%s/*", path).data, arena, names);
}

// Expands the first part that holds a wildcard at `from` or later, and then the rest.
static void expand(const char *pattern, size_t from, Arena *arena, TextList *paths) {
  if (!pattern) return;
  const char *start = strpbrk(pattern + from, "*?");
  FileStatus status;
  if (!start && os_status(pattern, &status) == 0) arena_push(arena, paths, text_of(pattern));
  if (!start) return;
  const char *end = start + strcspn(start, "/\\");
  while (start > pattern && !os_is_separator(start[-1])) start--;
  TextList names = {0};
  arena->failed |= list_matches(arena_copy(arena, text_between(pattern, end)).data, arena, &names) == ENOMEM;
  for (size_t i = 0; !arena->failed && i < names.count; i++) {
    Text path = arena_format(arena, "%.*s%s%s", (int)(start - pattern), pattern, names.items[i].data, end);
    expand(path.data, (size_t)(start - pattern) + names.items[i].length, arena, paths);
  }
}

int os_glob(const char *pattern, Arena *arena, TextList *paths) {
  char *slashed = (char *)arena_copy(arena, text_of(pattern)).data;
  for (char *slash = slashed; slash && (slash = strchr(slash, '\\')) != NULL;) *slash = '/';
  expand(slashed, 0, arena, paths);
  return arena->failed ? ENOMEM : paths->count ? 0 : ENOENT;
}

int os_rename(const char *from, const char *to) {
  wchar_t *wide_from = NULL;
  wchar_t *wide_to = NULL;
  int code = wide_path(from, &wide_from);
  if (!code) code = wide_path(to, &wide_to);
  if (!code && !MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) {
    code = last_errno();
  }
  free(wide_from);
  free(wide_to);
  return code;
}

static int apply_to_path(BOOL(WINAPI *function)(const wchar_t *), const char *path) {
  wchar_t *wide;
  int code = wide_path(path, &wide);
  if (!code && !function(wide)) code = last_errno();
  free(wide);
  return code;
}

int os_remove(const char *path) {
  return apply_to_path(DeleteFileW, path);
}

static BOOL WINAPI create_directory(const wchar_t *path) {
  return CreateDirectoryW(path, NULL);
}

int os_create_directory(const char *path) {
  return apply_to_path(create_directory, path);
}

int os_create_temporary_directory(Arena *arena, Text *path) {
  wchar_t wide[MAX_PATH + 1];
  if (!GetTempPathW(COUNT_OF(wide), wide)) return last_errno();
  const char *parent = narrow_path(arena, wide).data;
  int code = parent ? EEXIST : ENOMEM;
  for (DWORD number = GetCurrentProcessId(); code == EEXIST; number++) {
    Text name = arena_format(arena, "%sjitsql-%lu", parent, number);
    code = name.data ? os_create_directory(name.data) : ENOMEM;
    if (!code) *path = name;
  }
  return code;
}

int os_remove_directory(const char *path) {
  return apply_to_path(RemoveDirectoryW, path);
}
