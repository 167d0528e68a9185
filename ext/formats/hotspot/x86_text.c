#include "formats/hotspot/x86_text.h"

#include "base/hash.h"

typedef struct {
  char text[320]; // Zydis's, with room for what is added to it
  size_t length;
  uint8_t size;
  Category category;
  uint64_t target; // as x86_print gives it
  bool depends_on_place;
} Printed;

static void put(Printed *printed, Text text) {
  memcpy(printed->text + printed->length, text.data, text.length);
  printed->length += text.length;
}

static char *write_number(char *at, uint64_t value) {
  size_t digits = (size_t)(67 - __builtin_clzll(value | 1)) / 4;
  at[0] = '0';
  at[1] = 'x';
  hex_write_sixteen(at + 2, value << (64 - 4 * digits));
  return at + 2 + digits;
}

// Zydis names a condition by the flags, as in `jnbe`. All others say `ja`.
static void put_mnemonic(Printed *printed, Text mnemonic) {
  static const Text names[][2] = {{TEXT_INIT("z"), TEXT_INIT("e")},   {TEXT_INIT("nz"), TEXT_INIT("ne")},
                                  {TEXT_INIT("nb"), TEXT_INIT("ae")}, {TEXT_INIT("nbe"), TEXT_INIT("a")},
                                  {TEXT_INIT("nl"), TEXT_INIT("ge")}, {TEXT_INIT("nle"), TEXT_INIT("g")}};
  Text condition = mnemonic;
  bool has_condition = text_take(&condition, LITERAL("j")) || text_take(&condition, LITERAL("set")) ||
                       text_take(&condition, LITERAL("cmov"));
  put(printed, text_between(mnemonic.data, condition.data));
  for (size_t i = 0; has_condition && i < COUNT_OF(names); i++) {
    if (text_equal(condition, names[i][0])) condition = names[i][1];
  }
  put(printed, condition);
}

// objdump follows `[rip+0x1c]` with the address that this comes to.
static void put_relative_address(Printed *printed, Text operands, uint64_t next) {
  Text rest = text_after(operands, LITERAL("[rip"));
  if (!rest.data) return;
  bool is_back = text_take(&rest, LITERAL("-"));
  uint64_t distance = is_back || text_take(&rest, LITERAL("+")) ? (uint64_t)text_take_address(&rest) : 0;
  put(printed, LITERAL("  # "));
  char *end = write_number(printed->text + printed->length, is_back ? next - distance : next + distance);
  printed->length = (size_t)(end - printed->text);
  printed->depends_on_place = true;
}

static bool ask_zydis(const HexCode *code, uint32_t offset, Printed *printed) {
  char text[256];
  uint64_t address = code->address + offset;
  printed->size = (uint8_t)zydis_print(&code->disassembler->zydis, code->bytes + offset, code->size - offset, address,
                                       text, sizeof text);
  if (!printed->size) return false;
  Text operands = text_of(text);
  Text mnemonic = text_take_word(&operands);
  while (operands.length && x86_is_prefix(mnemonic)) mnemonic = text_between(text, text_end(text_take_word(&operands)));
  operands = text_trim_start(operands);
  printed->category = isa_mnemonic(code->memo, code->body, mnemonic)->category;
  printed->length = 0;
  put_mnemonic(printed, mnemonic);
  // A long `nop` has a field for a register, which it does not use.
  if (printed->category == CATEGORY_PADDING) operands = text_take_until(&operands, ',');
  while (operands.length && printed->length < JVM_MNEMONIC_WIDTH - 1) put(printed, LITERAL(" "));
  if (operands.length) put(printed, LITERAL(" "));
  put(printed, operands);
  printed->depends_on_place = text_starts(operands, LITERAL("0x")) && is_transfer(printed->category);
  printed->target = printed->depends_on_place
                        ? (uint64_t)text_take_address(&(Text){operands.data, operands.length}) - code->address
                        : UINT64_MAX;
  printed->depends_on_place |= text_equal(mnemonic, LITERAL("xbegin"));
  put_relative_address(printed, operands, address + printed->size);
  return true;
}

// Most instructions come again and again, and are remembered by their bytes. Those that seldom do end in an address,
// or in the distance to one. They are remembered without that number, which is the end of their text too.
typedef struct {
  uint8_t head, number; // bytes
} Form;

static Form form_with_number(const uint8_t *bytes) {
  if (bytes[0] == 0xE8 || bytes[0] == 0xE9) return (Form){1, 4};                   // call, jmp
  if (bytes[0] == 0xEB || (bytes[0] & 0xF0) == 0x70) return (Form){1, 1};          // short jumps
  if (bytes[0] == 0x0F && (bytes[1] & 0xF0) == 0x80) return (Form){2, 4};          // jcc
  if ((bytes[0] & 0xFE) == 0x48 && (bytes[1] & 0xF8) == 0xB8) return (Form){2, 8}; // mov r64, imm64
  return (Form){0, 0};
}

static uint64_t load_bytes(const uint8_t *bytes, size_t count) {
  uint64_t value;
  memcpy(&value, bytes, sizeof value);
  if (__BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__) value = __builtin_bswap64(value);
  return count >= sizeof value ? value : value & ((UINT64_C(1) << 8 * count) - 1);
}

// No instruction is the start of another, so bytes that match an entry's are that instruction.
static KnownCode *entry_for(MeaningMemo *memo, const uint8_t *bytes, size_t size, uint64_t key[2]) {
  key[0] = load_bytes(bytes, size);
  key[1] = load_bytes(bytes + 8, size > 8 ? size - 8 : 0) | (uint64_t)size << 56;
  return &memo->code[hash_mix(hash_mix(0, key[0]), key[1]) % COUNT_OF(memo->code)];
}

static uint8_t *likely_size(MeaningMemo *memo, const uint8_t *bytes) {
  return &memo->code_sizes[hash_mix(0, load_bytes(bytes, 3)) % COUNT_OF(memo->code_sizes)];
}

static bool recall(const HexCode *code, Row *row, uint64_t *target) {
  const uint8_t *bytes = code->bytes + row->offset;
  Form form = form_with_number(bytes);
  if (!form.number) form.head = *likely_size(code->memo, bytes);
  uint64_t key[2];
  const KnownCode *known = entry_for(code->memo, bytes, form.head, key);
  uint32_t size = (uint32_t)form.head + form.number;
  if (!size || known->key[0] != key[0] || known->key[1] != key[1] || size > code->size - row->offset) return false;
  char *text = arena_array(code->body->arena, char, sizeof known->text);
  if (!text) return false;
  memcpy(text, known->text, sizeof known->text);
  char *end = text + known->length;
  uint64_t number = load_bytes(bytes + form.head, form.number);
  if (form.number && form.number < sizeof number) {
    uint64_t sign = UINT64_C(1) << (8 * form.number - 1);
    *target = row->offset + size + ((number ^ sign) - sign);
    number = code->address + *target;
  }
  if (form.number) end = write_number(end, number);
  *row = (Row){text_between(text, end), row->offset, (uint8_t)size, ROW_INSTRUCTION, known->category};
  return true;
}

static void remember(const HexCode *code, uint32_t offset, const Printed *printed) {
  const uint8_t *bytes = code->bytes + offset;
  Form form = form_with_number(bytes);
  size_t length = printed->length;
  while (form.number && printed->text[length - 1] != ' ') length--;
  if (!form.number) form.head = *likely_size(code->memo, bytes) = printed->size;
  uint64_t key[2];
  KnownCode *known = entry_for(code->memo, bytes, form.head, key);
  if (length > sizeof known->text || (printed->depends_on_place && !form.number)) return;
  *known = (KnownCode){{key[0], key[1]}, .length = (uint8_t)length, .category = (uint8_t)printed->category};
  memcpy(known->text, printed->text, length);
}

Row x86_print(const HexCode *code, uint32_t offset, uint64_t *target) {
  bool remembers = code->body->takes_shortcuts && code->body->arch == ARCH_X64;
  Row row = {.offset = offset};
  *target = UINT64_MAX;
  Printed printed;
  if ((remembers && recall(code, &row, target)) || !ask_zydis(code, offset, &printed)) return row;
  if (remembers) remember(code, offset, &printed);
  *target = printed.target;
  Text text = arena_copy(code->body->arena, (Text){printed.text, printed.length});
  return (Row){text, offset, printed.size, ROW_INSTRUCTION, (uint8_t)printed.category};
}
