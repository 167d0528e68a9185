#include "formats/hotspot/zydis.h"

#include "base/os.h"

static bool succeeds(uint32_t status) {
  return !(status >> 31);
}

bool zydis_set_up(Zydis *zydis, void *library, Arch arch) {
  // As objdump has it: `mov dword ptr [rip+0x1c], 0x3`.
  static const struct {
    int property;
    uintptr_t value;
  } style[] = {{ZY_PROP_FORCE_SIZE, true},         {ZY_PROP_FORCE_RELATIVE_RIPREL, true},
               {ZY_PROP_ADDR_PADDING_ABSOLUTE, 0}, {ZY_PROP_ADDR_PADDING_RELATIVE, 0},
               {ZY_PROP_DISP_PADDING, 0},          {ZY_PROP_IMM_PADDING, 0},
               {ZY_PROP_HEX_UPPERCASE, false}};
  uint64_t (*version)(void) = (__typeof__(version))os_find_function(library, "ZydisGetVersion");
  uint32_t (*init_decoder)(void *, int, int) = (__typeof__(init_decoder))os_find_function(library, "ZydisDecoderInit");
  uint32_t (*init_formatter)(void *, int) = (__typeof__(init_formatter))os_find_function(library, "ZydisFormatterInit");
  uint32_t (*set)(void *, int, uintptr_t) = (__typeof__(set))os_find_function(library, "ZydisFormatterSetProperty");
  zydis->decode = (__typeof__(zydis->decode))os_find_function(library, "ZydisDecoderDecodeFull");
  zydis->format = (__typeof__(zydis->format))os_find_function(library, "ZydisFormatterFormatInstruction");
  if (!version || !init_decoder || !init_formatter || !set || !zydis->decode || !zydis->format) return false;
  bool is_64 = arch == ARCH_X64;
  bool ok = version() >> 48 == 4 &&
            succeeds(init_decoder(&zydis->decoder, is_64 ? ZY_LONG_64 : ZY_LEGACY_32,
                                  is_64 ? ZY_STACK_WIDTH_64 : ZY_STACK_WIDTH_32)) &&
            succeeds(init_formatter(&zydis->formatter, ZY_STYLE_INTEL));
  for (size_t i = 0; ok && i < COUNT_OF(style); i++)
    ok = succeeds(set(&zydis->formatter, style[i].property, style[i].value));
  return ok;
}

size_t zydis_print(const Zydis *zydis, const uint8_t *code, size_t length, uint64_t address, char *text, size_t room) {
  ZydisRoom instruction;
  ZydisRoom operands;
  const uint8_t *fields = (const uint8_t *)&instruction;
  bool ok = succeeds(zydis->decode(&zydis->decoder, code, length, &instruction, &operands)) &&
            succeeds(zydis->format(&zydis->formatter, &instruction, &operands, fields[ZY_VISIBLE_OPERANDS_AT], text,
                                   room, address, NULL));
  return ok ? fields[ZY_LENGTH_AT] : 0;
}
