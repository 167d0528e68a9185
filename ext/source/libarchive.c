#include "source/libarchive.h"

#include "source/deflate.h"

#if defined _WIN32
#define LIBARCHIVE_FILE "archive.dll"
#elif defined __APPLE__
#define LIBARCHIVE_FILE "libarchive.13.dylib"
#else
#define LIBARCHIVE_FILE "libarchive.so.13"
#endif

static AnyFunction *find(void *library, const char *name, bool *has_all) {
  AnyFunction *function = library ? os_find_function(library, name) : NULL;
  if (!function) *has_all = false;
  return function;
}

bool libarchive_load(Libarchive *lib, const char *for_path, Error *error) {
  *lib = (Libarchive){.libarchive = os_load_library(LIBARCHIVE_FILE), .zlib = os_load_library(ZLIB_FILE)};
  bool has_all = true;
#define FIND(name, library, symbol) lib->name = (__typeof__(lib->name))find(lib->library, symbol, &has_all);
#define FIND_IN_LIBARCHIVE(result, name, ...) FIND(name, libarchive, "archive_" #name)
#define FIND_IN_ZLIB(result, name, ...) FIND(name, zlib, #name)
  LIBARCHIVE_FUNCTIONS(FIND_IN_LIBARCHIVE)
  ZLIB_FUNCTIONS(FIND_IN_ZLIB)
  return has_all || fail(error, "cannot read '%s': archives need libarchive and zlib (%s, %s); is each installed?",
                         for_path, LIBARCHIVE_FILE, ZLIB_FILE);
}

void libarchive_unload(Libarchive *lib) {
  if (lib->libarchive) os_unload_library(lib->libarchive);
  if (lib->zlib) os_unload_library(lib->zlib);
}
