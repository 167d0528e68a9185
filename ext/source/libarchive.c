#include "source/libarchive.h"

#if defined _WIN32
#define LIBRARY_NAME "archive.dll"
#elif defined __APPLE__
#define LIBRARY_NAME "libarchive.13.dylib"
#else
#define LIBRARY_NAME "libarchive.so.13"
#endif

bool libarchive_load(Libarchive *lib, const char *for_path, Error *error) {
  *lib = (Libarchive){.library = os_load_library(LIBRARY_NAME)};
  bool ok = lib->library != NULL;
#define FIND(name) ok = ok && (lib->name = (__typeof__(lib->name))os_find_function(lib->library, "archive_" #name));
  LIBARCHIVE_FUNCTIONS(FIND)
  return ok || fail(error, "cannot read '%s': archives need libarchive (" LIBRARY_NAME "), which could not be loaded",
                    for_path);
}

void libarchive_unload(Libarchive *lib) {
  if (lib->library) os_unload_library(lib->library);
}
