#include "formats/hotspot/capstone.h"

#include <stdio.h>

#include "base/os.h"

bool capstone_set_up(Capstone *capstone, void *library) {
  unsigned (*get_version)(int *, int *) = (__typeof__(get_version))os_find_function(library, "cs_version");
  bool (*supports)(int) = (__typeof__(supports))os_find_function(library, "cs_support");
  capstone->open = (__typeof__(capstone->open))os_find_function(library, "cs_open");
  capstone->close = (__typeof__(capstone->close))os_find_function(library, "cs_close");
  capstone->decode = (__typeof__(capstone->decode))os_find_function(library, "cs_disasm_iter");
  if (!get_version || !supports || !capstone->open || !capstone->close || !capstone->decode) return false;
  size_t version = get_version(NULL, NULL) >> 8;
  capstone->mnemonic_at = CAP_MNEMONIC_AT(version);
  return version >= 4 && version <= 6 && supports(CAP_ARCH_ARM64);
}

bool capstone_open(const Capstone *capstone, size_t *handle) {
  return capstone->open(CAP_ARCH_ARM64, CAP_MODE_LITTLE_ENDIAN, handle) == CAP_OK;
}

bool capstone_print(const Capstone *capstone, size_t handle, const uint8_t *code, uint64_t address, char *text,
                    size_t room) {
  uint64_t instruction[CAP_INSTRUCTION_ROOM / 8] = {0};
  if (!capstone->decode(handle, &code, &(size_t){4}, &address, instruction)) return false;
  const char *mnemonic = (const char *)instruction + capstone->mnemonic_at;
  const char *operands = mnemonic + CAP_MNEMONIC_SIZE;
  return (size_t)snprintf(text, room, *operands ? "%s %s" : "%s%s", mnemonic, operands) < room;
}
