// Takes a listing of hex apart into its bytes, their comments, and all other lines.
#include "formats/hotspot/hex.h"

// Reads `8984 2400 | c0fe ff55`, and returns the number of bytes; 0 if anything else is there.
static size_t take_bytes(Text words, uint8_t *bytes, char *digits) {
  enum { DIGIT = 16, GAP = 32 }; // a digit's value is in the low bits
  // clang-format off
  static const uint8_t kinds[256] = {
    ['0'] = 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, ['a'] = 26, 27, 28, 29, 30, 31, ['A'] = 26, 27, 28, 29, 30, 31,
    [' '] = GAP, ['|'] = GAP, ['\t'] = GAP, ['\r'] = GAP};
  // clang-format on
  size_t count = 0;
  for (const char *at = words.data, *end = text_end(words); at != end; at++) {
    unsigned high = kinds[(uint8_t)*at];
    if (high == GAP) continue;
    unsigned low = ++at == end ? 0 : kinds[(uint8_t)*at];
    if (!(high & low & DIGIT)) return 0;
    memcpy(digits + 2 * count, at - 1, 2);
    bytes[count++] = (uint8_t)(high << 4 | (low & 15));
  }
  return count;
}

static Text words_of(const JvmLine *line) {
  return line->encoding.data ? text_between(line->encoding.data, text_end(line->text)) : line->text;
}

// `last` holds the last four bytes, the latest highest. Every method has some of these, most of them in its prolog.
static bool shows_x86(uint32_t last) {
  return last == 0x00248489 || // mov [rsp-0x14000], eax: the stack is probed
         last == 0xEC834855 || last == 0xEC814855 || last == 0xEC8B4855 || // push rbp; sub rsp or mov rbp
         last == 0x246C8948 ||                                             // mov [rsp+N], rbp
         last == 0x0FDB8548 ||                                             // test rbx, rbx: a method handle's intrinsic
         last == 0xF4F4F4F4;                                               // hlt, as filling
}

static bool shows_arm64(uint32_t word) {
  return word == 0xD503201F ||                // nop
         word == 0xD65F03C0 ||                // ret
         (word & 0xFFFFFC1F) == 0xD61F0000 || // br
         (word & 0xFE407FFF) == 0xA8007BFD;   // stp x29, x30, [sp]
}

Arch hex_find_arch(Text text) {
  enum { NARROW_ADDRESS = 8, LONGEST_LINE = 256 };
  uint32_t last = 0;
  while (text.length) {
    JvmLine line;
    jvm_read_line(text_take_line(&text), &line);
    char digits[LONGEST_LINE];
    uint8_t bytes[LONGEST_LINE / 2];
    size_t count = line.kind == JVM_HEX ? take_bytes(text_head(words_of(&line), sizeof digits), bytes, digits) : 0;
    for (size_t i = 0; i < count; i++) {
      last = last >> 8 | (uint32_t)bytes[i] << 24;
      if (i % HEX_WORD == HEX_WORD - 1 && shows_arm64(last)) return ARCH_ARM64;
      if (shows_x86(last)) return line.address.length == NARROW_ADDRESS && !line.is_offset ? ARCH_X86 : ARCH_X64;
    }
  }
  return ARCH_UNKNOWN;
}

typedef struct {
  HexCode *code;
  int64_t code_start; // the address that printed offsets count from, or UNKNOWN
  uint32_t line;
  bool is_in_comment;
  bool has_lost_step; // nothing tells where the instructions start after a gap, so the rest stays hex
} Splitter;

// Whether the line starts where the bytes so far end.
static bool keeps_step(Splitter *splitter, const JvmLine *line) {
  HexCode *code = splitter->code;
  if (splitter->has_lost_step || !line->address.data) return false;
  uint64_t address = (uint64_t)jvm_address(line, splitter->code_start);
  if (!code->size) code->address = address;
  uint64_t expected = code->address + code->size;
  if (address == expected) return true;
  splitter->has_lost_step = true;
  Body *body = code->body;
  if (body->listing->extent != EXTENT_WHOLE) return false;
  body->garbled = address - expected > body->listing->length;
  body_add_problem(body, splitter->line, body->garbled ? PROBLEM_INTERLEAVED : PROBLEM_CUT_OFF,
                   "0x%llx stands where 0x%llx is due: %s, and the rest is not decoded" JVM_OUTPUT_HINT,
                   (unsigned long long)address, (unsigned long long)expected,
                   body->garbled ? "the code of another method is mixed in" : "lines are missing");
  return false;
}

static void add_note(Splitter *splitter, Text text) {
  HexCode *code = splitter->code;
  NoteKind kind = text_at(text_trim_start(text_from(text, 1)), 0) == '{' ? NOTE_RELOCATION
                  : text_starts(text, LITERAL("; implicit exception"))   ? NOTE_EXCEPTION
                                                                         : NOTE_STATE;
  arena_push(code->body->arena, &code->notes, (Note){text_trim_end(text), splitter->line, code->size, kind});
}

static bool add_bytes(Splitter *splitter, Text words) {
  HexCode *code = splitter->code;
  size_t count = take_bytes(words, code->bytes + code->size, code->digits + 2 * (size_t)code->size);
  if (!count) return false;
  arena_push(code->body->arena, &code->hex_lines, (PlacedLine){words, splitter->line, code->size});
  code->size += (uint32_t)count;
  return true;
}

static void split_line(Splitter *splitter, Text text) {
  HexCode *code = splitter->code;
  JvmLine line;
  jvm_read_line(text, &line);
  bool is_hex = line.kind == JVM_HEX && keeps_step(splitter, &line);
  splitter->is_in_comment = is_hex ? text_at(line.text, 0) == ';' : splitter->is_in_comment && line.kind == JVM_COMMENT;
  if (splitter->is_in_comment) {
    add_note(splitter, line.text);
  } else if (!(is_hex && add_bytes(splitter, words_of(&line))) && text_trim(text).length) {
    arena_push(code->body->arena, &code->other_lines, (PlacedLine){text, splitter->line, code->size});
  }
}

void hex_read_lines(HexCode *code) {
  Body *body = code->body;
  Text rest = body_code(body);
  Splitter splitter = {code, jvm_range_start(text_after(body_head(body), MAIN_CODE)),
                       .line = (uint32_t)text_count_char(body_head(body), '\n')};
  code->digits = arena_array(body->arena, char, rest.length);
  code->bytes = arena_array(body->arena, uint8_t, rest.length / 2 + HEX_PADDING);
  enum { USUAL_BYTES = 80 }; // of text for a line of either kind; a guess that spares copying
  if (!arena_reserve(body->arena, &code->notes, rest.length / USUAL_BYTES) ||
      !arena_reserve(body->arena, &code->hex_lines, rest.length / USUAL_BYTES))
    return;
  for (; rest.length && !body->arena->failed; splitter.line++) split_line(&splitter, text_take_line(&rest));
  if (code->bytes) memset(code->bytes + code->size, 0, HEX_PADDING);
}
