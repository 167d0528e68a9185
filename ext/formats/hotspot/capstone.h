// Capstone 4 to 6, which decodes arm64. What we call is declared here, so that building needs no copy of it, on any
// platform. tests/decoder_headers.c holds these declarations to the library's own.
#pragma once

#include "base/text.h"

enum { CAP_ARCH_ARM64 = 1, CAP_MODE_LITTLE_ENDIAN = 0, CAP_OK = 0, CAP_MNEMONIC_SIZE = 32, CAP_INSTRUCTION_ROOM = 512 };

// Where a decoded instruction has its mnemonic, which its operands follow. Versions 5 and 6 each put 8 bytes before it.
#define CAP_MNEMONIC_AT(version) (34 + 8 * ((version)-4))

// Threads share it, and each opens a handle of its own.
typedef struct {
  int (*open)(int arch, int mode, size_t *handle);
  int (*close)(size_t *handle);
  bool (*decode)(size_t handle, const uint8_t **code, size_t *length, uint64_t *address, void *instruction);
  size_t mnemonic_at;
} Capstone;

bool capstone_set_up(Capstone *capstone, void *library);
bool capstone_open(const Capstone *capstone, size_t *handle);
// False if the four bytes are no instruction that it knows.
bool capstone_print(const Capstone *capstone, size_t handle, const uint8_t *code, uint64_t address, char *text,
                    size_t room);
