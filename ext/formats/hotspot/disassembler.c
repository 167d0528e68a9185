#include "formats/hotspot/disassembler.h"

#include "base/os.h"

// Each release has a file name of its own.
#if defined _WIN32
static const char *const zydis_files[] = {"Zydis.dll", NULL};
static const char *const capstone_files[] = {"capstone.dll", NULL};
#elif defined __APPLE__
static const char *const zydis_files[] = {"libZydis.4.1.dylib", "libZydis.4.0.dylib", NULL};
static const char *const capstone_files[] = {"libcapstone.6.dylib", "libcapstone.5.dylib", "libcapstone.4.dylib", NULL};
#else
static const char *const zydis_files[] = {"libZydis.so.4.1", "libZydis.so.4.0", NULL};
static const char *const capstone_files[] = {"libcapstone.so.6", "libcapstone.so.5", "libcapstone.so.4", NULL};
#endif

const Disassembler *disassembler_load(Arena *arena, Arch arch) {
  Disassembler *disassembler = arena_zeros(arena, Disassembler, 1);
  void *library = NULL;
  for (const char *const *file = arch == ARCH_ARM64 ? capstone_files : zydis_files; disassembler && *file && !library;
       file++) {
    library = os_load_library(*file);
  }
  if (!library || !arena_hold(arena, library, os_unload_library)) return NULL;
  disassembler->arch = arch;
  bool is_ready = arch == ARCH_ARM64 ? capstone_set_up(&disassembler->capstone, library)
                                     : zydis_set_up(&disassembler->zydis, library, arch);
  return is_ready ? disassembler : NULL;
}

const char *disassembler_package(Arch arch) {
  return arch == ARCH_ARM64 ? "Capstone 4 or later (Debian's libcapstone-dev)" : "Zydis 4 (Debian's libzydis-dev)";
}
