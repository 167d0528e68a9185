#include "formats/hotspot/x86_text.h"

#include <stdio.h>

// Zydis names a condition by the flags, as in `jnbe`. All others say `ja`.
static Text usual_condition(Text condition) {
  static const char *const names[][2] = {{"z", "e"},   {"nz", "ne"}, {"nb", "ae"},
                                         {"nbe", "a"}, {"nl", "ge"}, {"nle", "g"}};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    if (text_equal(condition, text_of(names[i][0]))) return text_of(names[i][1]);
  }
  return condition;
}

Row x86_print(const HexCode *code, uint32_t offset, uint64_t *target) {
  char printed[256];
  uint64_t address = code->address + offset;
  size_t size = zydis_print(&code->disassembler->zydis, code->bytes + offset, code->size - offset, address, printed,
                            sizeof printed);
  *target = UINT64_MAX;
  if (!size) return (Row){0};
  Text operands = text_of(printed);
  Text mnemonic = text_take_word(&operands);
  while (operands.length && x86_is_prefix(mnemonic))
    mnemonic = text_between(printed, text_end(text_take_word(&operands)));
  operands = text_trim_start(operands);
  Category category = isa_mnemonic(code->memo, code->body, mnemonic)->category;
  if (is_transfer(category) && text_starts(operands, LITERAL("0x")))
    *target = (uint64_t)text_take_address(&(Text){operands.data, operands.length}) - code->address;
  // A long `nop` has a field for a register, which it does not use.
  if (category == CATEGORY_PADDING) operands = text_take_until(&operands, ',');
  Text condition = mnemonic;
  if (!text_take(&condition, LITERAL("j")) && !text_take(&condition, LITERAL("set")))
    text_take(&condition, LITERAL("cmov"));
  Text stem = text_between(mnemonic.data, condition.data);
  condition = usual_condition(condition);
  char text[sizeof printed + 64];
  int blanks = operands.length ? MAX_OF(1, JVM_MNEMONIC_WIDTH - (int)(stem.length + condition.length)) : 0;
  int length = snprintf(text, sizeof text, "%.*s%.*s%*s%.*s", TEXT_ARGS(stem), TEXT_ARGS(condition), blanks, "",
                        TEXT_ARGS(operands));
  Text relative = text_after(operands, LITERAL("[rip"));
  if (relative.data) {
    uint64_t distance =
        text_at(relative, 0) == ']' ? 0 : (uint64_t)text_take_address(&(Text){relative.data + 1, relative.length - 1});
    length += snprintf(text + length, sizeof text - (size_t)length, "  # 0x%llx",
                       (unsigned long long)(address + size + (relative.data[0] == '-' ? 0 - distance : distance)));
  }
  return (Row){arena_copy(code->body->arena, (Text){text, (size_t)length}), offset, (uint8_t)size, ROW_INSTRUCTION,
               (uint8_t)category};
}
