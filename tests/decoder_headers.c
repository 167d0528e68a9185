// Compiles only if what formats/hotspot/zydis.h and capstone.h declare agrees with the libraries' own headers.
#include <Zydis/Zydis.h>
#include <assert.h>
#include <capstone/capstone.h>

#include "formats/hotspot/capstone.h"
#include "formats/hotspot/zydis.h"

#define SAME(ours, theirs) static_assert((long)(ours) == (long)(theirs), #ours)
#define FITS(type, room) static_assert(sizeof(type) <= (room) && _Alignof(type) <= _Alignof(uint64_t), #type)

FITS(ZydisDecoder, sizeof(ZydisRoom));
FITS(ZydisFormatter, sizeof(ZydisRoom));
FITS(ZydisDecodedInstruction, sizeof(ZydisRoom));
FITS(ZydisDecodedOperand[ZYDIS_MAX_OPERAND_COUNT], sizeof(ZydisRoom));
SAME(ZY_LENGTH_AT, offsetof(ZydisDecodedInstruction, length));
SAME(ZY_VISIBLE_OPERANDS_AT, offsetof(ZydisDecodedInstruction, operand_count_visible));
SAME(ZY_LONG_64, ZYDIS_MACHINE_MODE_LONG_64);
SAME(ZY_LEGACY_32, ZYDIS_MACHINE_MODE_LEGACY_32);
SAME(ZY_STACK_WIDTH_32, ZYDIS_STACK_WIDTH_32);
SAME(ZY_STACK_WIDTH_64, ZYDIS_STACK_WIDTH_64);
SAME(ZY_STYLE_INTEL, ZYDIS_FORMATTER_STYLE_INTEL);

#define SAME_PROPERTY(name) SAME(ZY_PROP_##name, ZYDIS_FORMATTER_PROP_##name)
SAME_PROPERTY(FORCE_SIZE);
SAME_PROPERTY(FORCE_RELATIVE_RIPREL);
SAME_PROPERTY(ADDR_PADDING_ABSOLUTE);
SAME_PROPERTY(ADDR_PADDING_RELATIVE);
SAME_PROPERTY(DISP_PADDING);
SAME_PROPERTY(IMM_PADDING);
SAME_PROPERTY(HEX_UPPERCASE);

FITS(cs_insn, CAP_INSTRUCTION_ROOM);
SAME(CAP_MNEMONIC_AT(CS_API_MAJOR), offsetof(cs_insn, mnemonic));
SAME(CAP_MNEMONIC_AT(CS_API_MAJOR) + CAP_MNEMONIC_SIZE, offsetof(cs_insn, op_str));
SAME(CAP_ARCH_ARM64, CS_ARCH_ARM64);
SAME(CAP_MODE_LITTLE_ENDIAN, CS_MODE_LITTLE_ENDIAN);
SAME(CAP_OK, CS_ERR_OK);
