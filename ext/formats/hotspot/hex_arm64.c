// Each word of arm64 code is a row. Those that the code itself shows to be data are not decoded.
#include "formats/hotspot/hex.h"

typedef enum { WORD_CODE, WORD_ADDRESS, WORD_ADDRESS_END, WORD_NUMBER } WordUse;

static uint32_t word_at(const HexCode *code, size_t index) {
  const uint8_t *bytes = code->bytes + HEX_WORD * index;
  return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static void mark_address(uint8_t *uses, size_t count, size_t index) {
  if (index + 1 >= count || uses[index] || uses[index + 1]) return;
  uses[index] = WORD_ADDRESS;
  uses[index + 1] = WORD_ADDRESS_END;
}

// A far call goes through `ldr x8, .+8; br x8` and an address. The trap of a failed check is followed by the address of
// its message. An entry barrier loads its guard from behind the code.
static void find_data(const HexCode *code, uint8_t *uses, size_t count) {
  for (size_t i = 0; i < count; i++) {
    uint32_t word = uses[i] == WORD_CODE ? word_at(code, i) : 0;
    bool is_trampoline =
        (word & ~0x1FU) == 0x58000040 && i + 1 < count && word_at(code, i + 1) == (0xD61F0000 | (word & 0x1F) << 5);
    size_t ahead = word >> 5 & 0x7FFFF; // one that points back comes out too large
    if (is_trampoline) {
      mark_address(uses, count, i + 2);
    } else if (word == 0xD4BBD5C1) { // dcps1 #0xdeae
      mark_address(uses, count, i + 1);
    } else if (word >> 24 == 0x18 && ahead && ahead >> 18 == 0 && i + ahead < count && !uses[i + ahead]) {
      uses[i + ahead] = WORD_NUMBER;
    }
  }
}

// The distance in these is from the instruction. Capstone prints the address, but marks it as it does a number.
static bool names_address(uint32_t word) {
  return (word & 0x7C000000) == 0x14000000 || // b, bl
         (word & 0x7C000000) == 0x34000000 || // cbz, tbz
         (word & 0xFF000000) == 0x54000000 || // b.cond
         (word & 0x1F000000) == 0x10000000 || // adr, adrp
         (word & 0x3B000000) == 0x18000000;   // ldr of a literal
}

static Text lay_out(Arena *arena, Text operands, bool ends_in_address) {
  Text mnemonic = text_take_word(&operands);
  operands = text_trim_start(operands);
  size_t last = operands.length;
  while (last && operands.data[last - 1] != ' ') last--;
  Text ending = text_from(operands, last);
  if (ends_in_address) text_take(&ending, LITERAL("#"));
  return arena_format(arena, "%-*.*s%s%.*s%.*s", operands.length ? JVM_MNEMONIC_WIDTH - 1 : 0, TEXT_ARGS(mnemonic),
                      operands.length ? " " : "", TEXT_ARGS(text_head(operands, last)), TEXT_ARGS(ending));
}

static Row print_word(const HexCode *code, size_t handle, size_t index, WordUse use) {
  Arena *arena = code->body->arena;
  uint32_t word = word_at(code, index);
  Row row = {.offset = (uint32_t)index * HEX_WORD, .size = HEX_WORD};
  char text[256];
  if (use == WORD_ADDRESS) {
    row.text = arena_format(arena, ".addr   0x%llx", (unsigned long long)word_at(code, index + 1) << 32 | word);
  } else if (use == WORD_ADDRESS_END) {
    row.text = LITERAL(".addr.hi");
  } else if (use == WORD_NUMBER) {
    row.text = arena_format(arena, ".word   0x%x", word);
  } else if (word >> 16 == 0) { // Capstone 4 does not know the filling
    row.text = arena_format(arena, "udf     #%u", word);
  } else if (capstone_print(&code->disassembler->capstone, handle, code->bytes + row.offset, code->address + row.offset,
                            text, sizeof text)) {
    row.text = lay_out(arena, text_of(text), names_address(word));
  } else {
    row.text = arena_format(arena, ".inst   0x%08x", word);
    row.kind = ROW_UNKNOWN;
  }
  return row;
}

void hex_decode_arm64(HexCode *code) {
  Arena *arena = code->body->arena;
  const Capstone *capstone = &code->disassembler->capstone;
  size_t count = code->size / HEX_WORD;
  uint8_t *uses = arena_zeros(arena, uint8_t, count);
  size_t handle = 0;
  if (!uses || !arena_reserve(arena, &code->rows, count + HEX_WORD) || !capstone_open(capstone, &handle)) {
    arena->failed = true;
    return;
  }
  find_data(code, uses, count);
  for (size_t i = 0; i < count; i++) code->rows.items[code->rows.count++] = print_word(code, handle, i, uses[i]);
  capstone->close(&handle);
  // A line that was cut may end in part of a word.
  for (uint32_t offset = (uint32_t)count * HEX_WORD; offset < code->size; offset++) {
    Text text = arena_format(arena, ".byte   0x%02x", code->bytes[offset]);
    code->rows.items[code->rows.count++] = (Row){text, offset, 1, ROW_UNKNOWN, CATEGORY_OTHER};
  }
}
