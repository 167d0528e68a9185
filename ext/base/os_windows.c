// os.h for Windows; paths_windows.c has the rest.
#include <errno.h>

#include "base/hash.h"
#include "base/paths_windows.h"

enum { MOST_AT_ONCE = 1 << 30, MILLISECOND_NS = 1000000 };
// An open dump must not keep the JIT from writing it anew, nor the user from deleting it.
enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

static uint64_t join_halves(DWORD high, DWORD low) {
  return (uint64_t)high << 32 | low;
}

// From tenths of a microsecond since 1601.
static int64_t nanoseconds(uint64_t time) {
  return (int64_t)((time - 116444736000000000) * 100);
}

static int keep_handle(HANDLE handle, File *file) {
  *file = (File){(intptr_t)handle, handle != INVALID_HANDLE_VALUE};
  return file->is_open ? 0 : last_errno();
}

static int open_path(const char *path, DWORD access, DWORD creation, DWORD flags, File *file) {
  *file = (File){0};
  wchar_t *wide;
  int code = wide_path(path, &wide);
  if (!code) code = keep_handle(CreateFileW(wide, access, SHARE_ALL, NULL, creation, flags, NULL), file);
  free(wide);
  return code;
}

static int find_status(const char *path, FileStatus *status) {
  File file;
  int code = open_path(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, &file);
  if (code) return code;
  HANDLE handle = (HANDLE)file.handle;
  BY_HANDLE_FILE_INFORMATION found;
  FILE_BASIC_INFO times;
  if (GetFileType(handle) != FILE_TYPE_DISK) {
    *status = (FileStatus){.kind = FILE_SPECIAL};
  } else if (GetFileInformationByHandle(handle, &found) &&
             GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof times)) {
    // FAT keeps no change time.
    int64_t changed = times.ChangeTime.QuadPart ? times.ChangeTime.QuadPart : times.LastWriteTime.QuadPart;
    uint64_t number = join_halves(found.nFileIndexHigh, found.nFileIndexLow);
    // Some network drives number no file, and each directory would seem to be its own parent.
    if (!number) number = hash_text(text_of(path));
    *status = (FileStatus){found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_DIRECTORY : FILE_REGULAR,
                           join_halves(found.nFileSizeHigh, found.nFileSizeLow),
                           hash_mix(hash_mix(0, found.dwVolumeSerialNumber), number), nanoseconds((uint64_t)changed)};
  } else {
    code = last_errno();
  }
  os_close(&file);
  return code;
}

// Windows does not tell a path that goes on past a file from one that is missing.
static int explain_missing(const char *path) {
  char *outer = _strdup(path);
  if (!outer) return ENOMEM;
  FileStatus status = {.kind = FILE_DIRECTORY};
  for (size_t length = strlen(outer); length-- > 1;) {
    if (!os_is_separator(outer[length])) continue;
    outer[length] = '\0';
    if (find_status(outer, &status) == 0) break;
  }
  free(outer);
  return status.kind == FILE_REGULAR ? ENOTDIR : ENOENT;
}

int os_status(const char *path, FileStatus *status) {
  int code = find_status(path, status);
  return code == ENOENT ? explain_missing(path) : code;
}

int os_open(const char *path, File *file) {
  return open_path(path, GENERIC_READ, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, file);
}

int os_open_temporary(File *file) {
  *file = (File){0};
  wchar_t directory[MAX_PATH + 1];
  wchar_t path[MAX_PATH + 1];
  if (!GetTempPathW(COUNT_OF(directory), directory) || !GetTempFileNameW(directory, L"jit", 0, path)) {
    return last_errno();
  }
  int code = keep_handle(CreateFileW(path, GENERIC_READ | GENERIC_WRITE, 0, NULL, CREATE_ALWAYS,
                                     FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL),
                         file);
  if (code) DeleteFileW(path);
  return code;
}

// It takes its permissions from its directory, as most files on Windows do.
int os_create(const char *path, const char *model, File *file) {
  return open_path(path, GENERIC_WRITE, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, file);
}

static OVERLAPPED place(uint64_t offset) {
  return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

int os_read(File file, uint64_t offset, char *into, size_t wanted, size_t *got) {
  *got = 0;
  for (DWORD count = 1; count && *got < wanted; *got += count) {
    OVERLAPPED at = place(offset + *got);
    if (!ReadFile((HANDLE)file.handle, into + *got, (DWORD)MIN_OF(wanted - *got, MOST_AT_ONCE), &count, &at)) {
      return GetLastError() == ERROR_HANDLE_EOF ? 0 : last_errno();
    }
  }
  return 0;
}

int os_write(File file, uint64_t offset, Text bytes) {
  DWORD count;
  for (size_t done = 0; done < bytes.length; done += count) {
    OVERLAPPED at = place(offset + done);
    DWORD wanted = (DWORD)MIN_OF(bytes.length - done, MOST_AT_ONCE);
    if (!WriteFile((HANDLE)file.handle, bytes.data + done, wanted, &count, &at)) return last_errno();
  }
  return 0;
}

void os_start_flush(File file) {}

int os_flush(File file) {
  return FlushFileBuffers((HANDLE)file.handle) ? 0 : last_errno();
}

void os_close(File *file) {
  if (file->is_open) CloseHandle((HANDLE)file->handle);
  file->is_open = false;
}

Reason os_reason(int code) {
  Reason reason = {"unknown error"};
  (void)strerror_s(reason.text, sizeof reason.text, code);
  return reason;
}

// Beside the program or on the PATH, but not in the current directory, which may hold a stranger's download.
void *os_load_library(const char *name) {
  HMODULE library = LoadLibraryExA(name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  wchar_t wide_name[MAX_PATH];
  wchar_t found[MAX_PATH];
  const wchar_t *directories = _wgetenv(L"PATH");
  if (library || !directories || !MultiByteToWideChar(CP_UTF8, 0, name, -1, wide_name, MAX_PATH)) return library;
  DWORD length = SearchPathW(directories, wide_name, NULL, MAX_PATH, found, NULL);
  if (!length || length >= MAX_PATH) return NULL;
  return LoadLibraryExW(found, NULL, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

AnyFunction *os_find_function(void *library, const char *name) {
  return (AnyFunction *)GetProcAddress(library, name);
}

void os_unload_library(void *library) {
  FreeLibrary(library);
}

// On Windows, libarchive keeps names in UTF-16 whatever the locale.
void *os_enter_utf8_locale(void) {
  return NULL;
}

void os_leave_locale(void *previous) {}

// Windows gives large pages only to privileged processes.
void os_expect_dense_use(void *memory, size_t size) {}

size_t os_processor_count(void) {
  SYSTEM_INFO system;
  GetSystemInfo(&system);
  return system.dwNumberOfProcessors;
}

int64_t os_now_ns(void) {
  FILETIME now;
  GetSystemTimeAsFileTime(&now);
  return nanoseconds(join_halves(now.dwHighDateTime, now.dwLowDateTime));
}

void os_sleep_ns(int64_t duration) {
  Sleep((DWORD)((duration + MILLISECOND_NS - 1) / MILLISECOND_NS));
}
