// Where a function ends, and how large it is, from its last lines.
#include "formats/native_code.h"
#include "formats/objdump/objdump.h"

static Text take_last_line(Text *text) {
  if (text_last(*text) == '\n') text->length--;
  const char *end = text_end(*text);
  while (text->length && text_last(*text) != '\n') text->length--;
  return text_between(text_end(*text), end);
}

// How a function's text ends.
typedef struct {
  const char *end;
  ObjdumpLine last; // its last instruction
  int32_t size;     // of that instruction; 0 if its bytes are not printed
  bool is_unclear;  // a line after that instruction cannot be read, or stands for zeros
} Tail;

static Tail find_tail(Text code, const Traits *traits, int64_t start) {
  Tail tail = {0};
  while (code.length && tail.last.kind != OBJDUMP_INSTRUCTION) {
    Text text = take_last_line(&code);
    objdump_read_line(text, traits, &tail.last);
    bool is_other = tail.last.kind == OBJDUMP_OTHER;
    if (is_other && !objdump_hides_code(text, start)) continue;
    tail.is_unclear |= is_other;
    if (!tail.end && tail.last.kind != OBJDUMP_SKIP) tail.end = text_end(text_trim_end(text));
    if (!is_other && tail.size < INT16_MAX) tail.size += tail.last.size;
  }
  return tail;
}

static int32_t count_bytes(Text code, const Traits *traits) {
  int64_t size = 0;
  while (code.length && size <= INT32_MAX) {
    ObjdumpLine line;
    objdump_read_line(text_take_line(&code), traits, &line);
    if (line.kind == OBJDUMP_INSTRUCTION && !line.size && traits->arch == ARCH_ARM64) line.size = 4;
    if (line.kind == OBJDUMP_SKIP || (line.kind == OBJDUMP_INSTRUCTION && !line.size)) return UNKNOWN;
    if (line.kind != OBJDUMP_OTHER) size += line.size;
  }
  return size <= INT32_MAX ? (int32_t)size : UNKNOWN;
}

// Without bytes, the last instruction runs to the next function, unless functions were picked out.
static int32_t size_of(const Tail *tail, Arch arch, int64_t start, int64_t next_address) {
  enum { LONGEST_INSTRUCTION = 15 };
  if (tail->is_unclear || tail->last.address == UNKNOWN) return UNKNOWN;
  int64_t last_size = tail->size ? tail->size : native_evident_size(tail->last.text, arch);
  uint64_t to_next = (uint64_t)next_address - (uint64_t)tail->last.address;
  if (last_size == UNKNOWN && next_address != UNKNOWN && to_next - 1 < LONGEST_INSTRUCTION)
    last_size = (int64_t)to_next;
  uint64_t size = (uint64_t)tail->last.address - (uint64_t)start + (uint64_t)last_size;
  return last_size != UNKNOWN && size <= INT32_MAX ? (int32_t)size : UNKNOWN;
}

// objdump prints no end to a function, but none ends in an instruction that goes on to the next.
static bool runs_on(const Tail *tail, Arch arch) {
  if (arch != ARCH_X64 && arch != ARCH_X86 && arch != ARCH_ARM64 && arch != ARCH_UNKNOWN) return false;
  Text text = tail->last.text;
  Text word = text_take_word(&text);
  while (text.length && x86_is_prefix(word)) word = text_take_word(&text);
  return !text_is_one_of(word, "ret* lret* iret* sysret* eret* jmp* ljmp* call* b bl blr* br* ud* hlt int3 nop* xchg "
                               "syscall svc .* (bad) <unknown>");
}

ObjdumpExtent objdump_find_extent(Text code, const Traits *traits, int64_t start, int64_t next_start) {
  Tail tail = find_tail(code, traits, start);
  if (!tail.end) return (ObjdumpExtent){.size = UNKNOWN};
  int32_t size = start == UNKNOWN ? count_bytes(text_between(code.data, tail.end), traits)
                                  : size_of(&tail, traits->arch, start, next_start);
  return (ObjdumpExtent){tail.end, size, tail.last.kind == OBJDUMP_INSTRUCTION && runs_on(&tail, traits->arch)};
}
