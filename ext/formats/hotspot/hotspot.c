// The methods that -XX:+PrintAssembly prints, on standard output or in the XML of a compilation log.
#include "formats/hotspot/log.h"
#include "formats/hotspot/placement.h"
#include "formats/native_code.h"
#include "isa/tokens.h"

#define COMPILED_METHOD LITERAL("Compiled method (")
#define DECODING_METHOD LITERAL("Decoding compiled method ")
#define METHOD_LINE LITERAL("# {method}")

static Draft *begin_method(Log *log, Text text) {
  method_finish(log);
  log->method = (Method){.address = UNKNOWN,
                         .first_address = UNKNOWN,
                         .last_address = UNKNOWN,
                         .code_start = UNKNOWN,
                         .stubs_end = UNKNOWN};
  log->printed.count = 0;
  draft_begin(log, &log->method.draft, &hotspot_format, text);
  return &log->method.draft;
}

// For a line that only ever starts a compiled method or a stub.
static Draft *begin_with_header(Log *log, Text text) {
  Draft *draft = begin_method(log, text);
  log->stray.last_line = 0;
  log->method.indent = text.length - text_trim_start(text).length;
  return draft;
}

// JMH's saveLog puts columns of figures before every line of the log, and they are blank before a header.
bool method_is_in_saved_log(const Log *log) {
  enum { NARROWEST_COLUMN = 8 };
  return log->method.draft.is_open && log->method.indent >= NARROWEST_COLUMN;
}

// `c2) 208  164 %  4  pkg.Class::decode @ 62 (131 bytes)`: time, id, flags, level and name. Not all are always there.
static void read_compiled_method(Log *log, Draft *draft, Text rest) {
  Text compiler = text_take_until(&rest, ')');
  int64_t numbers[3] = {UNKNOWN, UNKNOWN, UNKNOWN};
  size_t count = 0;
  for (Text word; !draft->name.data && (word = text_take_word(&rest)).length;) {
    if (text_contains(word, LITERAL("::"))) {
      draft->name = log_keep(log, text_take_until(&word, '('));
    } else if (is_digit(word.data[0]) && count < COUNT_OF(numbers)) {
      numbers[count++] = text_take_integer(&word);
    }
  }
  draft->extras.compile_id = numbers[count > 1];
  bool is_native = text_is_one_of(compiler, "n/a nm");
  draft_set_tier(log, draft, is_native ? LITERAL("native") : compiler, numbers[2]);
  if (text_take(&rest, LITERAL(" @ "))) draft->osr_entry = text_take_int32(&rest);
  if (text_take(&rest, LITERAL(" ("))) draft->extras.bytecode_size = text_take_int32(&rest);
}

static Text take_quoted(Text *text) {
  text_take_until(text, '\'');
  return text_take_until(text, '\'');
}

// `# {method} {0x0000000800320f60} 'hashCode' '([B)I' in 'java/lang/StringLatin1'`
static void read_method_line(Log *log, Draft *draft, Text rest) {
  Arena *scratch = log->batch->scratch;
  rest = jvm_unescaped(scratch, rest);
  Text member = take_quoted(&rest);
  draft->traits.tags[TAG_DESCRIPTOR] = log_keep(log, take_quoted(&rest));
  Text holder = take_quoted(&rest);
  if (draft->name.data || !holder.length) return;
  size_t length = holder.length + 2 + member.length;
  char *name = arena_array(scratch, char, length);
  if (!name) return;
  for (size_t i = 0; i < holder.length; i++) name[i] = (char)(holder.data[i] == '/' ? '.' : holder.data[i]);
  name[holder.length] = name[holder.length + 1] = ':';
  memcpy(name + holder.length + 2, member.data, member.length);
  draft->name = (Text){name, length};
}

static int64_t number_after(Text text, Text key) {
  Text value = text_after(text, key);
  return text_starts(value, LITERAL("0x")) ? text_take_address(&value) : text_take_int32(&value);
}

// Up to JDK 8, only the compilation log tells who compiled a method, in a tag after its code.
static void read_nmethod_tag(Log *log, Text tag) {
  Draft *draft = &log->method.draft;
  if (!draft->is_open || log->method.address == UNKNOWN ||
      number_after(tag, LITERAL(" address='")) != log->method.address)
    return;
  Text compiler = text_after(tag, LITERAL(" compiler='"));
  compiler = text_contains(tag, LITERAL("kind='c2n'")) ? LITERAL("native") : text_take_until(&compiler, '\'');
  if (compiler.length) draft_set_tier(log, draft, compiler, number_after(tag, LITERAL(" level='")));
  draft->extras.compile_id = number_after(tag, LITERAL(" compile_id='"));
  int64_t code = number_after(tag, LITERAL(" insts_offset='"));
  int64_t stubs = number_after(tag, LITERAL(" stub_offset='"));
  if (code >= 0 && stubs >= code && stubs <= INT32_MAX) draft->size = (int32_t)(stubs - code);
  for (size_t i = text_contains(tag, LITERAL("kind='osr'")) ? log->osr_tasks.count : 0; i--;) {
    if (log->osr_tasks.items[i].compile_id != draft->extras.compile_id) continue;
    draft->osr_entry = log->osr_tasks.items[i].bci;
    break;
  }
}

static void read_tag(Log *log, Text tag) {
  if (text_starts(tag, LITERAL("<nmethod "))) read_nmethod_tag(log, tag);
  Text bci = text_starts(tag, LITERAL("<task_queued ")) ? text_after(tag, LITERAL(" osr_bci='")) : NO_TEXT;
  if (!bci.data) return;
  OsrTask task = {number_after(tag, LITERAL(" compile_id='")), text_take_int32(&bci)};
  arena_push(log->batch->scratch, &log->osr_tasks, task);
}

static void read_code_line(Log *log, Text text, const JvmLine *line) {
  Method *method = &log->method;
  Draft *draft = &method->draft;
  bool has_figures = line->figure_count && line->kind == JVM_INSTRUCTION && method_is_in_saved_log(log);
  if (!draft->is_open || method_ends_before(method, line)) begin_method(log, text);
  if (has_figures && !draft->figures)
    draft_give_figures(log, draft, text_last(line->figures[0]) == '%' ? method->indent : 0);
  draft_add_code(log, draft, text, line);
  if (!line->address.data || line->kind == JVM_CONSTANT) return;
  method->last_address = jvm_address(line, method->code_start);
  method->ends_in_hex = line->kind == JVM_HEX;
  if (method->first_address == UNKNOWN) method->first_address = stray_adopt(log, draft, method->last_address);
  Text rest = line->text;
  method->ends_in_padding = !method->ends_in_hex && text_is_one_of(text_take_word(&rest), "hlt .inst udf");
  if (!method->stubs_follow || method->has_stubs) return;
  method->has_stubs = true;
  if (draft->size == UNKNOWN && draft->name.data) draft->size = method_printed_bytes(method);
}

static void read_marker(Log *log, Text marker) {
  Method *method = &log->method;
  bool closes = text_take(&marker, LITERAL("[/"));
  text_take(&marker, LITERAL("["));
  if (text_equal(marker, LITERAL("Stub Code]")) || text_equal(marker, LITERAL("Exception Handler]")) ||
      text_starts(marker, LITERAL("Deopt "))) {
    method->stubs_follow = true;
  }
  if (!text_equal(marker, LITERAL("Disassembly]")) && !text_equal(marker, LITERAL("MachCode]"))) return;
  if (!closes) method->is_bracketed = true;
  if (!closes || !method->draft.is_open) return;
  method->is_closed = true;
  method_finish(log);
}

// The runtime's own code:
//     StubRoutines::jlong_arraycopy [0x..., 0x...] (131 bytes)
//     invokehandle  233 invokehandle  [0x..., 0x...]  704 bytes
//     Decoding RuntimeStub - name 0x...
//     Decoding VtableStub vtbl[5]@12
static Text stub_name(Text content) {
  bool has_size = text_ends(content, LITERAL(" bytes)")) || text_ends(content, LITERAL(" bytes"));
  const char *end = has_size ? text_find(content, LITERAL(" [0x")) : NULL;
  if (!end && text_take(&content, LITERAL("Decoding "))) {
    end = text_starts(content, LITERAL("VtableStub ")) ? text_end(content) : text_find(content, LITERAL(" 0x"));
  }
  return end ? text_trim_end(text_between(content.data, end)) : NO_TEXT;
}

bool hotspot_is_header(Text content) {
  return text_starts(content, COMPILED_METHOD) || text_starts(content, DECODING_METHOD);
}

static int32_t stated_size(Text row) {
  return (int32_t)MIN_OF(number_after(row, LITERAL("] = ")), INT32_MAX);
}

// The program, or JMH, may have left a line unfinished before it.
static Text from_header_on(Text content) {
  if (content.length <= COMPILED_METHOD.length) return content;
  const char *header = text_find(content, COMPILED_METHOD);
  if (!header) header = text_find(content, DECODING_METHOD);
  return header ? text_between(header, text_end(content)) : content;
}

static bool read_header(Log *log, Text text, Text content) {
  Draft *draft = &log->method.draft;
  bool awaits_code = draft->is_open && !draft->has_code;
  Text name;
  if (text_take(&content, COMPILED_METHOD)) {
    read_compiled_method(log, begin_with_header(log, text), content);
    draft->splits.count = text_last(content) != ')';
  } else if (text_take(&content, DECODING_METHOD)) {
    if (!awaits_code || log->method.address != UNKNOWN) begin_with_header(log, text);
    log->method.address = text_take_address(&content);
  } else if (text_take(&content, METHOD_LINE)) {
    bool is_anonymous = draft->has_code && !draft->name.data && log->method.address == UNKNOWN;
    if (!draft->is_open || is_anonymous || draft->traits.tags[TAG_DESCRIPTOR].data) begin_method(log, text);
    read_method_line(log, draft, content);
  } else if (awaits_code && text_take(&content, MAIN_CODE)) {
    draft->size = stated_size(content);
    log->method.code_start = jvm_range_start(content);
  } else if (awaits_code && text_take(&content, LITERAL("stub code"))) {
    log->method.stubs_end = number_after(content, LITERAL(","));
  } else if ((name = stub_name(content)).length) {
    if (awaits_code) return true;
    begin_with_header(log, text)->name = log_keep(log, name);
    log->method.is_closed = true; // a stub has no marks by which to tell
  } else {
    return false;
  }
  draft_extend(log, draft, text);
  return true;
}

// What follows the address is no instruction that we know. It stays in the code, so that a diff sees it.
static void read_unknown_code(Log *log, Text text, const JvmLine *line) {
  if (!text_starts(line->text, LITERAL("Fatal error"))) {
    read_code_line(log, text, line);
    return;
  }
  log->method.failure_line = log->line;
  const char *tag = text_find_char(line->text, '<');
  if (tag) read_tag(log, text_between(tag, text_end(line->text)));
}

// Returns whether the line is code that runs on from the method's.
static bool read_stray_code(Log *log, Text text, const JvmLine *line) {
  const Method *method = &log->method;
  JvmLine code;
  if (!jvm_find_stray_code(line, &code)) return false;
  int64_t address = jvm_address(&code, method->draft.is_open ? method->code_start : UNKNOWN);
  if (!method->draft.is_open || !stray_runs_on(method->last_address, address)) {
    stray_remember(log, log_offset(log, text.data), address);
    return false;
  }
  read_code_line(log, text, &code);
  return true;
}

bool method_read_line(Log *log, Text text, const JvmLine *line) {
  Draft *draft = &log->method.draft;
  if (line->kind == JVM_COMMENT) {
    if (draft->is_open && draft->has_code) draft_extend(log, draft, text);
    return true;
  }
  if (line->kind != JVM_OTHER) {
    if (draft->is_open || line->kind == JVM_INSTRUCTION) read_code_line(log, text, line);
    return true;
  }
  Text content = text_trim_end(line->text);
  if (line->address.data || line->label.data) {
    if (draft->is_open) read_unknown_code(log, text, line);
  } else if (read_stray_code(log, text, line)) {
    return true;
  } else if (text_at(content, 0) == '<') {
    read_tag(log, content);
  } else if (text_at(content, 0) == '[') {
    read_marker(log, content);
  } else {
    return content.length && read_header(log, text, from_header_on(content));
  }
  return true;
}

static bool is_method_line(const JvmLine *line) {
  return text_starts(line->text, METHOD_LINE);
}

static bool is_header(const JvmLine *line) {
  return text_matches(line->text, LITERAL("*Compiled method (*)*::*")) ||
         text_matches(line->text, LITERAL("*Decoding compiled method 0x*"));
}

static bool is_instruction(const JvmLine *line) {
  return line->kind == JVM_INSTRUCTION;
}

// Other disassemblers print addresses alike, but not HotSpot's comments.
static bool is_commented_code(Text text) {
  return (text_contains(text, LITERAL("{runtime_call")) || text_contains(text, LITERAL(";*"))) &&
         jvm_has_line(text, LITERAL("0x"), is_instruction);
}

bool hotspot_has_code(Text text) {
  return jvm_has_line(text, LITERAL("{method}"), is_method_line) || jvm_has_line(text, COMPILED_METHOD, is_header) ||
         jvm_has_line(text, DECODING_METHOD, is_header) || is_commented_code(text) ||
         text_contains(text_head(text, 200), LITERAL("<hotspot_log "));
}

const Format hotspot_format = {
    .name = "hotspot",
    .runtime = RUNTIME_JVM,
    .recognises = hotspot_has_code,
    .index = jvm_index,
    .index_runs = jvm_index_runs,
    .find_placement = jvm_find_placement,
    .read_text = jvm_decode_hex,
    .read_code = jvm_read_code,
    .is_remark = jvm_is_remark,
    .read_source = jvm_read_frames,
    .work_out_layout = native_work_out_layout,
    .uses_frame_pointer = native_uses_frame_pointer,
    .link = jvm_link,
};
