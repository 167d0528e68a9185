// What one line of objdump's is.
#include "formats/native_code.h"
#include "formats/objdump/objdump.h"

#define FILE_OFFSET LITERAL(" (File Offset: 0x")

static bool is_hex(char c) {
  return ((unsigned)(c - '0') < 10) | ((unsigned)(c - 'a') < 6);
}

Text objdump_without_file_offset(Text text) {
  const char *offset = text_last(text) == ')' ? text_find(text, FILE_OFFSET) : NULL;
  return offset ? text_between(text.data, offset) : text;
}

// Takes `<name+0x10>` from before the code of a line of --prefix-addresses. The name may hold brackets, even odd ones.
static Text take_prefixed_symbol(Text *text) {
  int64_t depth = 0;
  size_t end = 0;
  for (size_t i = 0; i + 2 < text->length; i++) {
    depth += (text->data[i] == '<') - (text->data[i] == '>');
    if (text->data[i] != '>' || !is_blank(text->data[i + 1]) || text->data[i + 2] == '>') continue;
    if (!end || depth <= 0) end = i;
    if (depth <= 0) break;
  }
  Text symbol = end ? text_from(text_head(*text, end), 1) : NO_TEXT;
  if (end) *text = text_trim_start(text_from(*text, end + 1));
  return symbol;
}

static size_t count_hex(Text text) {
  size_t digits = 0;
  while (is_hex(text_at(text, digits))) digits++;
  return digits;
}

bool objdump_read_header(Text text, ObjdumpHeader *header) {
  size_t digits = count_hex(text);
  if (digits ? (digits != 8 && digits != 16) || !is_blank(text_at(text, digits)) : text_at(text, 0) != '<')
    return false;
  *header = (ObjdumpHeader){.address = digits ? text_take_address(&text) : UNKNOWN};
  text = text_trim(text);
  if (text_at(text, 0) != '<') return false;
  if (text_last(text) != ':') {
    header->has_code = true;
    header->symbol = take_prefixed_symbol(&text);
    return digits && header->symbol.length && (native_is_instruction(text) || native_code_bytes(text));
  }
  text = objdump_without_file_offset(text_head(text, text.length - 1));
  header->symbol = text_from(text_head(text, text.length - 1), 1);
  return text_last(text) == '>' && header->symbol.length;
}

// LLVM prints the marks of arm's code and data as symbols, and with --symbolize-operands the targets of branches.
bool objdump_is_inner_label(Text symbol) {
  if (text_take(&symbol, LITERAL("L"))) return text_take_integer(&symbol) != UNKNOWN && !symbol.length;
  return text_at(symbol, 0) == '$' && text_is_one_of(symbol, "$x $d $x.* $d.*");
}

Text objdump_file_format(Text text, Text *file) {
  const Text words = LITERAL("file format ");
  const char *found = text_find(text, words);
  if (!found) return NO_TEXT;
  Text name = text_trim_end(text_between(text.data, found));
  Text format = text_trim(text_between(found + words.length, text_end(text)));
  bool is_known_kind = text_is_one_of(format, "elf* ELF* pe-* pei-* coff-* COFF-* mach-o* Mach-O* binary wasm");
  if (text_last(name) != ':' || text_end(name) == found || !is_known_kind) return NO_TEXT;
  *file = text_head(name, name.length - 1);
  return format;
}

Text objdump_section(Text text) {
  text = text_trim_end(text);
  bool is_heading = text_take(&text, LITERAL("Disassembly of section ")) && text_last(text) == ':';
  return is_heading ? text_head(text, text.length - 1) : NO_TEXT;
}

// The arrows of --visualize-jumps.
static Text skip_arrows(Text text) {
  size_t length = 0;
  while (length < text.length && text.data[length] && strchr("|/\\->+X,' ", text.data[length])) length++;
  return text_from(text, length);
}

// Thumb and RISC-V have units of two bytes, which on other targets could be a mnemonic such as `fadd`.
static void take_half_words(Text *text, ObjdumpLine *line) {
  const char *start = text->data;
  while (count_hex(*text) == 4 && text_at(*text, 4) == ' ' && line->size < 8) {
    line->encoding = text_between(start, text->data + 4);
    line->size += 2;
    *text = text_trim_start(text_from(*text, 4));
  }
}

static void read_bytes_and_text(Text text, Arch arch, ObjdumpLine *line) {
  if (!is_word(text_at(text, 0))) text = skip_arrows(text);
  line->encoding = native_take_code_bytes(&text, &line->size);
  if (!line->size && (arch == ARCH_ARM || arch == ARCH_RISCV64)) take_half_words(&text, line);
  line->text = objdump_without_file_offset(text_trim_end(text));
  if (native_is_instruction(line->text)) {
    line->kind = OBJDUMP_INSTRUCTION;
  } else if (!line->text.length && line->size) {
    line->kind = OBJDUMP_MORE_BYTES;
  } else if (!line->size && objdump_is_relocation_type(line->text)) {
    line->kind = OBJDUMP_RELOCATION;
  }
}

// Source has labels too, as in `add: return a + b;`.
bool objdump_looks_like_source(Text text) {
  char last = text_last(text);
  return last == ';' || last == '{' || last == ',' || text_contains(text, LITERAL(" = "));
}

static void read_line_without_address(Text text, Arch arch, ObjdumpLine *line) {
  Text content = text_trim_start(text);
  if (content.length == text.length) return;
  read_bytes_and_text(content, arch, line);
  if (line->kind == OBJDUMP_INSTRUCTION && !line->size && objdump_looks_like_source(line->text))
    line->kind = OBJDUMP_OTHER;
}

void objdump_read_line(Text text, const Traits *traits, ObjdumpLine *line) {
  *line = (ObjdumpLine){.address = UNKNOWN};
  Text rest = text_trim_start(text);
  if (text_at(rest, 0) == '.' && text_equal(text_trim_end(rest), LITERAL("..."))) {
    line->kind = OBJDUMP_SKIP;
    return;
  }
  if (text_at(rest, 0) == '#' && rest.length != text.length && text_starts(rest, LITERAL("# ")) &&
      (traits->dialect & OBJDUMP_BY_LLVM || !(traits->dialect & OBJDUMP_HAS_SOURCE))) {
    line->kind = OBJDUMP_MORE_COMMENT;
    line->text = text_trim(text_from(rest, 1));
    return;
  }
  if (traits->dialect & OBJDUMP_NO_ADDRESSES) {
    read_line_without_address(text, traits->arch, line);
    return;
  }
  const char *start = rest.data;
  int64_t address = text_take_address(&rest);
  if (rest.data == start || !is_blank(text_at(rest, rest.length && rest.data[0] == ':'))) return;
  if (!text_take(&rest, LITERAL(":"))) {
    rest = text_trim_start(rest);
    if (start != text.data || text_at(rest, 0) != '<' || !take_prefixed_symbol(&rest).data) return;
  }
  line->address = address;
  read_bytes_and_text(text_trim_start(rest), traits->arch, line);
  bool may_be_source = (traits->dialect & OBJDUMP_HAS_SOURCE) && line->kind == OBJDUMP_INSTRUCTION && !line->size;
  if (may_be_source && objdump_looks_like_source(line->text)) line->kind = OBJDUMP_OTHER;
}

// Something else has been put before an address of the function, or the code after one cannot be read.
bool objdump_hides_code(Text text, int64_t start) {
  enum { LARGEST_FUNCTION = 1 << 24 };
  for (Text word, previous = NO_TEXT; (word = text_take_word(&text)).length; previous = word) {
    if (text_last(word) != ':' || text_equal(previous, LITERAL("case"))) continue;
    size_t first = word.length - 1;
    while (first && is_hex(word.data[first - 1])) first--;
    Text digits = text_from(word, first);
    if (digits.length == 1 || (first && is_word(word.data[first - 1]))) continue;
    bool is_near = (uint64_t)text_take_address(&digits) - (uint64_t)start < LARGEST_FUNCTION;
    if (is_near && (text_at(text, 0) == '\t' || native_code_bytes(text_trim_start(text)))) return true;
  }
  return false;
}
