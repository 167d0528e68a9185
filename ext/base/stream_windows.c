#include "base/stream.h"

#include <errno.h>

#include "base/hash.h"
#include "base/paths_windows.h"

// After windows.h, which it needs.
#include <winioctl.h>

enum { MOST_AT_ONCE = 1 << 30, WAIT_MS = 1 };

// By its name, since opening a pipe to ask would use up its writer.
bool os_is_pipe(const char *path, uint64_t *stamp) {
  if (_strnicmp(path, "\\\\.\\pipe\\", 9) != 0 && _strnicmp(path, "//./pipe/", 9) != 0) return false;
  *stamp = hash_text(text_of(path)) | 1;
  return true;
}

int os_open_standard_input(File *file) {
  HANDLE process = GetCurrentProcess();
  HANDLE copy = NULL;
  bool is_open =
      DuplicateHandle(process, GetStdHandle(STD_INPUT_HANDLE), process, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS);
  *file = (File){(intptr_t)copy, is_open};
  return is_open ? 0 : last_errno();
}

int os_read_stream(File file, char *into, size_t wanted, size_t *got) {
  HANDLE handle = (HANDLE)file.handle;
  DWORD count = 0;
  *got = 0;
  bool has_writer = GetFileType(handle) == FILE_TYPE_PIPE && PeekNamedPipe(handle, NULL, 0, NULL, &count, NULL);
  if (has_writer && !count) {
    Sleep(WAIT_MS);
    return EAGAIN;
  }
  if (!ReadFile(handle, into, (DWORD)MIN_OF(wanted, MOST_AT_ONCE), &count, NULL)) {
    return GetLastError() == ERROR_BROKEN_PIPE || GetLastError() == ERROR_HANDLE_EOF ? 0 : last_errno();
  }
  *got = count;
  // A writer may write nothing, which does not end a pipe.
  return !count && has_writer ? EAGAIN : 0;
}

void os_discard(File file, uint64_t offset, uint64_t length) {
  HANDLE handle = (HANDLE)file.handle;
  FILE_ZERO_DATA_INFORMATION range = {.FileOffset.QuadPart = (LONGLONG)offset,
                                      .BeyondFinalZero.QuadPart = (LONGLONG)(offset + length)};
  DWORD ignored;
  if (DeviceIoControl(handle, FSCTL_SET_SPARSE, NULL, 0, NULL, 0, &ignored, NULL)) {
    DeviceIoControl(handle, FSCTL_SET_ZERO_DATA, &range, sizeof range, NULL, 0, &ignored, NULL);
  }
}
