#include "isa/tokens.h"

bool token_number(Text token, uint64_t *value) {
  uint64_t base = 10;
  if (text_take(&token, LITERAL("0x"))) {
    base = 16;
  } else if (text_last(token) == 'H' || (text_last(token) == 'h' && is_digit(token.data[0]))) {
    token.length--;
    base = 16;
  }
  *value = 0;
  for (size_t i = 0; i < token.length; i++) {
    int digit = hex_digit(token.data[i]);
    if (digit < 0 || (uint64_t)digit >= base || __builtin_mul_overflow(*value, base, value)) return false;
    if (__builtin_add_overflow(*value, (uint64_t)digit, value)) return false;
  }
  return token.length > 0;
}
