// Between our UTF-8 and errno, and Windows' UTF-16 and error codes. The DLL cannot choose its host's code page, so it
// calls only the wide functions.
#pragma once

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "base/os.h"

int last_errno(void);
// Absolute, and in the form that may be longer than 260 characters. To be freed.
int wide_path(const char *path, wchar_t **wide);
