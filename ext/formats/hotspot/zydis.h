// Zydis 4, which decodes x86. What we call is declared here, so that building needs no copy of it, on any platform.
// tests/decoder_headers.c holds these declarations to the library's own.
#pragma once

#include "model/listing.h"

// Its structures grow from version to version. We read two bytes of one, and leave ample room for each.
typedef struct {
  uint64_t words[256];
} ZydisRoom;

enum { ZY_LENGTH_AT = 8, ZY_VISIBLE_OPERANDS_AT = 25 }; // in a decoded instruction

enum { ZY_LONG_64 = 0, ZY_LEGACY_32 = 3, ZY_STACK_WIDTH_32 = 1, ZY_STACK_WIDTH_64 = 2, ZY_STYLE_INTEL = 1 };

enum {
  ZY_PROP_FORCE_SIZE = 0,
  ZY_PROP_FORCE_RELATIVE_RIPREL = 4,
  ZY_PROP_ADDR_PADDING_ABSOLUTE = 9,
  ZY_PROP_ADDR_PADDING_RELATIVE = 10,
  ZY_PROP_DISP_PADDING = 13,
  ZY_PROP_IMM_PADDING = 16,
  ZY_PROP_HEX_UPPERCASE = 24,
};

// Threads share it: nothing in it changes once it is set up.
typedef struct {
  uint32_t (*decode)(const void *decoder, const void *code, size_t length, void *instruction, void *operands);
  uint32_t (*format)(const void *formatter, const void *instruction, const void *operands, uint8_t operand_count,
                     char *text, size_t room, uint64_t address, void *context);
  ZydisRoom decoder, formatter;
} Zydis;

bool zydis_set_up(Zydis *zydis, void *library, Arch arch);
// Returns the instruction's length, or 0 if the code starts with none.
size_t zydis_print(const Zydis *zydis, const uint8_t *code, size_t length, uint64_t address, char *text, size_t room);
