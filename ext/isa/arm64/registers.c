#include "isa/arm64/arm64.h"

// clang-format off
const char *const arm64_family_names[FAMILY_COUNT] = {
  "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14", "x15",
  "x16", "x17", "x18", "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28", "x29", "x30", "sp",
  [FIRST_VECTOR] = "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10", "v11", "v12", "v13", "v14", "v15",
  "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23", "v24", "v25", "v26", "v27", "v28", "v29", "v30", "v31",
  [FIRST_MASK] = "p0", "p1", "p2", "p3", "p4", "p5", "p6", "p7", "p8", "p9", "p10", "p11", "p12", "p13", "p14", "p15",
  [FAMILY_FLAGS] = "flags", [FIRST_FAULT_REGISTER] = "ffr",
};
// clang-format on

// By first letter. Of the floating-point registers only `q` is a vector by itself; `v` has its arrangement.
static const struct {
  RegisterClass class;
  uint8_t first, count;
} numbered[] = {
    {{TEXT_INIT("xN"), ROLE_GENERAL, 64}, FIRST_GENERAL, 31},
    {{TEXT_INIT("wN"), ROLE_GENERAL, 32}, FIRST_GENERAL, 31},
    {{TEXT_INIT("vN"), ROLE_VECTOR, UNKNOWN}, FIRST_VECTOR, 32},
    {{TEXT_INIT("dN"), ROLE_GENERAL, 64}, FIRST_VECTOR, 32},
    {{TEXT_INIT("sN"), ROLE_GENERAL, 32}, FIRST_VECTOR, 32},
    {{TEXT_INIT("qN"), ROLE_VECTOR, 128}, FIRST_VECTOR, 32},
    {{TEXT_INIT("hN"), ROLE_GENERAL, 16}, FIRST_VECTOR, 32},
    {{TEXT_INIT("bN"), ROLE_GENERAL, 8}, FIRST_VECTOR, 32},
    {{TEXT_INIT("zN"), ROLE_VECTOR, UNKNOWN}, FIRST_VECTOR, 32},
    {{TEXT_INIT("pN"), ROLE_MASK, UNKNOWN}, FIRST_MASK, 16},
};

// RyuJIT calls x16 and x17 xip0 and xip1, and x18 xpr. A predicate that holds a count is pn8 and not p8.
static int64_t number_in(Text word) {
  Text rest = text_from(word, 1);
  if ((word.data[0] == 'x' || word.data[0] == 'w') && !is_digit(rest.data[0])) {
    if (text_equal(rest, LITERAL("ip0"))) return 16;
    if (text_equal(rest, LITERAL("ip1"))) return 17;
    return text_equal(rest, LITERAL("pr")) ? 18 : UNKNOWN;
  }
  if (word.data[0] == 'p') text_take(&rest, LITERAL("n"));
  int64_t number = text_take_integer(&rest);
  return rest.length ? UNKNOWN : number;
}

Register arm64_find_register(Text word) {
  static const RegisterClass stack_pointer = {TEXT_INIT("sp"), ROLE_STACK_POINTER, 64};
  static const RegisterClass low_stack_pointer = {TEXT_INIT("wsp"), ROLE_STACK_POINTER, 32};
  static const RegisterClass frame_pointer = {TEXT_INIT("fp"), ROLE_FRAME_POINTER, 64};
  static const RegisterClass zeros[] = {{TEXT_INIT("xzr"), ROLE_SPECIAL, 64}, {TEXT_INIT("wzr"), ROLE_SPECIAL, 32}};
  if (word.length < 2 || word.length > 4) return NO_REGISTER;
  if (text_equal(word, LITERAL("sp"))) return (Register){&stack_pointer, STACK_REGISTER};
  if (text_equal(word, LITERAL("wsp"))) return (Register){&low_stack_pointer, STACK_REGISTER};
  if (text_equal(word, LITERAL("fp")) || text_equal(word, LITERAL("x29")))
    return (Register){&frame_pointer, FRAME_REGISTER};
  if (text_equal(word, LITERAL("lr"))) return (Register){&numbered[0].class, LINK_REGISTER};
  if (text_equal(word, LITERAL("xzr")) || text_equal(word, LITERAL("wzr")))
    return (Register){&zeros[word.data[0] == 'w'], NO_FAMILY};
  int64_t number = number_in(word);
  for (size_t i = 0; number != UNKNOWN && i < COUNT_OF(numbered); i++) {
    if (numbered[i].class.name.data[0] == word.data[0] && number < numbered[i].count)
      return (Register){&numbered[i].class, (uint8_t)(numbered[i].first + number)};
  }
  return NO_REGISTER;
}
