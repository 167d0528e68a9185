// arm64.
#pragma once

#include "isa/isa.h"

enum { FRAME_REGISTER = 29, LINK_REGISTER = 30, STACK_REGISTER = 31, FIRST_FAULT_REGISTER = FIRST_SPECIAL };

// registers.c
Register arm64_find_register(Text word);
extern const char *const arm64_family_names[FAMILY_COUNT];

// mnemonics.c
const Mnemonic *arm64_find_mnemonic(Text printed);
