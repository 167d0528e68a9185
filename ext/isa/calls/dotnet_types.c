// What the types in RyuJIT's name of a method say of the registers that it takes and returns.
#include "isa/calls/calls.h"

static bool is_integer_or_reference(Text type) {
  return text_is_one_of(type, "int uint long ulong bool byte ubyte sbyte short ushort char nint nuint ref byref ptr "
                              "System.String System.Object System.__Canon *[]");
}

// Empty for none, and unknown if the name does not say.
static Text result_type(const Body *body, Text name) {
  if (body->syntax != SYNTAX_RYUJIT) return NO_TEXT;
  size_t end = name.length;
  while (end && name.data[end - 1] != ')') end--;
  if (!end) return NO_TEXT;
  Text type = text_from(name, end);
  if (text_ends(type, LITERAL(":this"))) type.length -= LITERAL(":this").length;
  return !type.length || text_take(&type, LITERAL(":")) ? type : NO_TEXT;
}

// RyuJIT's name of a method ends with the type of its result. Most types may be structs, which take any registers.
Families results_by_type(const Body *body, Text name, Families results) {
  Text type = result_type(body, name);
  Families others = families_without(results, SET(RANGE(0, 2) | VECTORS(0, 3)));
  if (is_integer_or_reference(type)) return families_union(others, first_result(body));
  if (text_is_one_of(type, "float double")) return families_union(others, SET(VECTORS(0, 0)));
  return results;
}

bool returns_nothing(const Body *body, Text name) {
  Text type = result_type(body, name);
  return type.data && !type.length;
}

bool takes_only_integers(const Body *body, Text callee) {
  if (text_take(&callee, LITERAL(HELPER))) return !text_is_one_of(callee, FLOAT_HELPERS " *_CALL*");
  Text parameters = text_after(callee, LITERAL("("));
  if (body->syntax != SYNTAX_RYUJIT || !text_find_char(parameters, ')')) return false;
  parameters = text_take_until(&parameters, ')');
  while (parameters.length) {
    if (!is_integer_or_reference(text_take_until(&parameters, ','))) return false;
  }
  return true;
}
