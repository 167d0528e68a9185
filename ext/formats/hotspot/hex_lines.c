// Takes a listing of hex apart into its bytes, their comments, and all other lines.
#include "formats/hotspot/hex.h"

// Copies the digits of `8984 2400 | c0fe ff55`, and returns how many bytes they stand for; 0 if anything else is there.
static size_t take_digits(Text words, char *digits) {
  size_t count = 0;
  for (const char *at = words.data, *end = text_end(words); at != end; at++) {
    if (hex_digit(*at) != UNKNOWN) {
      digits[count++] = *at;
    } else if (count % 2 || (!is_blank(*at) && *at != '|')) {
      return 0;
    }
  }
  return count % 2 ? 0 : count / 2;
}

static uint8_t byte_of(const char *digits) {
  return (uint8_t)((unsigned)hex_digit(digits[0]) << 4 | (unsigned)hex_digit(digits[1]));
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
    size_t count = line.kind == JVM_HEX ? take_digits(text_head(words_of(&line), sizeof digits), digits) : 0;
    for (size_t i = 0; i < count; i++) {
      last = last >> 8 | (uint32_t)byte_of(digits + 2 * i) << 24;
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
                   "0x%llx stands where 0x%llx is due: %s, and the rest is not decoded", (unsigned long long)address,
                   (unsigned long long)expected,
                   body->garbled ? "the code of another method is mixed in" : "lines are missing");
  return false;
}

static void add_note(Splitter *splitter, Text text) {
  HexCode *code = splitter->code;
  NoteKind kind = text_starts(text, LITERAL(";   {"))                  ? NOTE_RELOCATION
                  : text_starts(text, LITERAL("; implicit exception")) ? NOTE_EXCEPTION
                                                                       : NOTE_STATE;
  arena_push(code->body->arena, &code->notes, (Note){text_trim_end(text), splitter->line, code->size, kind});
}

static bool add_bytes(Splitter *splitter, Text words) {
  HexCode *code = splitter->code;
  size_t count = take_digits(words, code->digits + 2 * (size_t)code->size);
  if (!count) return false;
  arena_push(code->body->arena, &code->hex_lines, (PlacedLine){words, splitter->line, code->size});
  for (; count--; code->size++) code->bytes[code->size] = byte_of(code->digits + 2 * (size_t)code->size);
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
  code->bytes = arena_array(body->arena, uint8_t, rest.length / 2);
  for (; rest.length && !body->arena->failed; splitter.line++) split_line(&splitter, text_take_line(&rest));
}
