// In an object file, objdump shows where a zero would lead: `call 57 <main+0x57>`. The relocation below says what is
// meant, and takes that placeholder's place in the instruction's text.
#include "formats/native_code.h"
#include "formats/objdump/objdump.h"
#include "isa/syntax/places.h"

#define PROBLEM_NO_RELOCATIONS "no-relocations"

bool objdump_is_relocation_type(Text text) {
  return is_upper(text_at(text, 0)) &&
         text_is_one_of(text_take_word(&text), "R_*_* IMAGE_REL_* X86_64_RELOC_* ARM64_RELOC_* DISP32 BRANCH32");
}

// x86 counts from the end of the instruction, and the addend from the place that is patched.
static int64_t distance_to_end(const Body *body, const Relocation *relocation) {
  enum { USUAL = 4, LONGEST_INSTRUCTION = 15 };
  const Instruction *instruction = &body->instructions.items[relocation->instruction];
  if (instruction->address == UNKNOWN) {
    Text after_place = text_after(instruction->encoding, LITERAL("00 00 00 00"));
    return USUAL + (int64_t)after_place.length / 3;
  }
  bool is_last = relocation->instruction + 1 == body->instructions.count;
  uint64_t end = instruction->size != UNKNOWN ? (uint64_t)instruction->address + (uint64_t)instruction->size
                 : is_last                    ? (uint64_t)relocation->address
                                              : (uint64_t)instruction[1].address;
  uint64_t distance = end - (uint64_t)relocation->address;
  return distance >= USUAL && distance <= LONGEST_INSTRUCTION ? (int64_t)distance : USUAL;
}

// An offset in a section follows from the layout, and is written as objdump writes those. One from a variable picks a
// member: written in decimal, it is a part of the name.
static Text spell_target(Arena *arena, Text name, int64_t offset, bool is_place) {
  bool is_section = text_at(name, 0) == '.' && text_at(name, 1) != 'L';
  char sign = offset < 0 ? '-' : '+';
  unsigned long long distance = offset < 0 ? 0 - (uint64_t)offset : (uint64_t)offset;
  int length = (int)name.length;
  // What starts gcc's section for rare code is no callee, but most often a part of the function that jumps there.
  if (is_section && (offset || !is_place || text_starts(name, LITERAL(".text.unlikely"))))
    return arena_format(arena, "<%.*s%c0x%llx>", length, name.data, sign, distance);
  return offset ? arena_format(arena, "<%.*s%c%llu>", length, name.data, sign, distance)
                : arena_format(arena, "<%.*s>", length, name.data);
}

static Text target_of(const Body *body, const Relocation *relocation, bool is_place) {
  Text symbol = relocation->text;
  Text type = text_take_word(&symbol);
  symbol = text_trim(symbol);
  Text name = symbol_without_offset(symbol);
  Text digits = text_from(symbol, name.length + 1);
  uint64_t offset = digits.length ? (uint64_t)text_take_address(&digits) : 0;
  if (text_at(symbol, name.length) == '-') offset = 0 - offset;
  if (text_is_one_of(type, "R_X86_64_*PC32* R_X86_64_PLT32 R_X86_64_*GOTPCREL* R_X86_64_TLS*D R_X86_64_*GOTTPOFF"))
    offset += (uint64_t)distance_to_end(body, relocation);
  return name.length ? spell_target(body->arena, name, (int64_t)offset, is_place) : NO_TEXT;
}

void objdump_apply_relocation(Body *body, const Relocation *relocation) {
  Instruction *instruction = &body->instructions.items[relocation->instruction];
  bool is_second = relocation->is_second;
  const char *place = is_second ? NULL : find_bracketed_place(instruction->operands, &(Text){0});
  Text target = target_of(body, relocation, place != NULL);
  if (!target.data) return;
  const char *end = place ? place : is_second ? text_end(instruction->text) : text_end(instruction->operands);
  Text kept = text_between(instruction->text.data, end);
  const char *joint = place                                      ? ""
                      : is_second && instruction->comment.length ? " "
                      : body->arch == ARCH_ARM64                 ? "  // "
                                                                 : "  # ";
  Text text = arena_format(body->arena, "%.*s%s%s", (int)kept.length, kept.data, joint, target.data);
  if (text.data) native_split_instruction(body, text, instruction);
}

// On x64 such a call or jump seems to go to the next instruction. 32-bit code may really call that.
static bool calls_placeholder(const Body *body, size_t index) {
  const Instruction *call = &body->instructions.items[index];
  bool is_far_jump = text_starts(call->encoding, LITERAL("e9 ")) || text_starts(call->encoding, LITERAL("0f 8"));
  if (body->arch == ARCH_X64 && is_far_jump) return text_ends(call->encoding, LITERAL(" 00 00 00 00"));
  if (body->arch == ARCH_ARM64)
    return text_equal(call->encoding, LITERAL("94000000")) || text_equal(call->encoding, LITERAL("00 00 00 94"));
  if (body->arch != ARCH_X64 || call->address == UNKNOWN || !text_starts(call->mnemonic, LITERAL("call"))) return false;
  enum { CALL_SIZE = 5 };
  return (uint64_t)read_place(call->operands).number - (uint64_t)call->address == CALL_SIZE;
}

void objdump_check_for_placeholders(Body *body) {
  if (!text_is_one_of(((const Placement *)body->listing->extras->context)->binary, "*.o *.obj *.ko *.lo")) return;
  for (size_t i = 0; i < body->instructions.count; i++) {
    if (!calls_placeholder(body, i)) continue;
    body_add_problem(body, body->instructions.items[i].line, PROBLEM_NO_RELOCATIONS,
                     "what this calls is not shown, so another callee would go unnoticed; give objdump -r too");
    return;
  }
}
