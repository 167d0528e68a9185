// BenchmarkDotNet's disassembly report: under a heading for each case, the benchmark and then what it calls.
#include "formats/format.h"
#include "formats/native_code.h"
#include "isa/operands.h"

#define FOOTER LITERAL("; Total bytes of code ")

extern const Format benchmarkdotnet_format;

typedef struct {
  Batch *batch;
  int64_t line;
  Traits traits;     // of the case
  bool starts_fence; // no method has begun since the last fence
  Text excuse;       // why the methods listed next could not be disassembled
  // The method being read.
  const char *start, *code, *end;
  int64_t first_line;
  Text name;
  bool is_benchmark;
} Reader;

// Markdown may indent or quote the whole report.
static Text content_of(Text line) {
  while (text_at(line = text_trim_start(line), 0) == '>') line = text_from(line, 1);
  return text_trim_end(line);
}

// `; Namespace.Class.Method(System.String, Int32)`
static bool is_name_line(Text content) {
  if (!text_take(&content, LITERAL("; ")) || text_last(content) != ')') return false;
  Text word = text_take_word(&content);
  return word.length && word.data[0] != '(' &&
         (text_matches(word, LITERAL("*.*(*")) || text_matches(word, LITERAL("*.*[[*")));
}

// `M01_L02:` is the third label of the case's second method.
static bool is_label(Text content) {
  return text_last(content) == ':' && is_digit(text_at(content, 1)) && text_matches(content, LITERAL("M*_L*"));
}

static bool is_heading(Text content) {
  return text_at(content, 0) == '#' &&
         (text_contains(content, LITERAL("JIT")) || text_contains(content, LITERAL("(Job: ")) ||
          text_is_one_of(content, "#*.NET* #*Mono* #*NativeAOT*"));
}

// `## .NET 8.0.0 (8.0.23.53103), Arm64 RyuJIT AdvSIMD (Job: Short)`. Without a job's name, the runtime stands for it.
static void read_heading(Reader *reader, Text heading) {
  text_take_word(&heading);
  Traits *traits = &reader->traits;
  *traits = (Traits){.format = &benchmarkdotnet_format, .optimized = UNKNOWN};
  Text job = text_after(heading, LITERAL("(Job: "));
  traits->tags[TAG_JOB] = job.data ? text_head(job, job.length - (text_last(job) == ')')) : text_trim(heading);
  for (Text word; traits->arch == ARCH_UNKNOWN && (word = text_take_word(&heading)).length;) {
    if (text_is_one_of(word, "X64 64bit")) traits->arch = ARCH_X64;
    if (text_is_one_of(word, "X86 32bit")) traits->arch = ARCH_X86;
    if (text_is_one_of(word, "Arm64")) traits->arch = ARCH_ARM64;
  }
}

// `footer` is where that line starts, or NULL.
static void finish_method(Reader *reader, const char *footer, int32_t size) {
  if (!reader->start) return;
  Batch *batch = reader->batch;
  if (reader->is_benchmark) reader->traits.tags[TAG_BENCHMARK] = reader->name;
  Listing listing = BLANK_LISTING;
  listing.traits = batch_traits(batch, &reader->traits);
  listing.line = reader->first_line <= UINT32_MAX ? (uint32_t)reader->first_line : 0;
  listing.code_end = (uint32_t)((footer ? footer : reader->end) - reader->start);
  listing.code_start = reader->code ? (uint32_t)(reader->code - reader->start) : listing.code_end;
  listing.size = size;
  listing.extent = footer ? EXTENT_WHOLE : EXTENT_DAMAGED;
  const Listing *added = batch_add_listing(batch, &listing, reader->name, text_between(reader->start, reader->end));
  if (added && !footer) {
    batch_add_problem(batch, added, reader->first_line, PROBLEM_CUT_OFF, "%.*s stops before its `Total bytes of code`",
                      TEXT_ARGS(reader->name));
  }
  reader->start = NULL;
}

static void begin_method(Reader *reader, Text line, Text content) {
  reader->start = line.data;
  reader->code = NULL;
  reader->end = text_end(line);
  reader->first_line = reader->line;
  reader->name = text_trim_start(text_from(content, 1));
  // A callee has a fence of its own. Several methods in one were gathered by hand, from several cases.
  reader->is_benchmark = !reader->starts_fence || !reader->traits.tags[TAG_BENCHMARK].data;
  reader->starts_fence = false;
}

static void continue_method(Reader *reader, Text line, Text content) {
  reader->end = text_end(line);
  if (text_take(&content, FOOTER)) {
    finish_method(reader, line.data, text_take_int32(&content));
  } else if (content.data[0] != ';') {
    if (!reader->code) reader->code = line.data;
    if (is_label(content))
      reader->is_benchmark = text_starts(content, LITERAL("M00_")) || !reader->traits.tags[TAG_BENCHMARK].data;
    if (reader->traits.arch == ARCH_UNKNOWN && is_lower(content.data[0])) reader->traits.arch = native_arch_of(content);
  }
}

static void read_line(Reader *reader, Text line) {
  Text content = content_of(line);
  bool is_fence = text_starts(content, LITERAL("```"));
  if (!content.length || is_fence || is_heading(content)) {
    reader->excuse = NO_TEXT;
    if (!content.length) return;
    finish_method(reader, NULL, UNKNOWN);
    reader->starts_fence = true;
    if (!is_fence) read_heading(reader, content);
  } else if (reader->start) {
    continue_method(reader, line, content);
  } else if (is_name_line(content)) {
    begin_method(reader, line, content);
  } else if (text_starts(content, FOOTER)) {
    batch_add_problem(reader->batch, NULL, reader->line, PROBLEM_CUT_OFF,
                      "the method that ends here has no name line, and was not read");
  } else if (text_take(&content, LITERAL("**"))) {
    reader->excuse = text_take_until(&content, '*');
  } else if (reader->excuse.length && text_matches(content, LITERAL("*.*(*)"))) {
    batch_add_problem(reader->batch, NULL, reader->line, PROBLEM_NO_CODE,
                      "BenchmarkDotNet did not disassemble %.*s: %.*s", TEXT_ARGS(content), TEXT_ARGS(reader->excuse));
  }
}

static void index_file(Batch *batch, Text text) {
  Reader reader = {.batch = batch, .traits = {.format = &benchmarkdotnet_format, .optimized = UNKNOWN}};
  for (reader.line = 1; text.length && !batch->error.kind; reader.line++) read_line(&reader, text_take_line(&text));
  finish_method(&reader, NULL, UNKNOWN);
}

// RyuJIT's listings end with the same footer, but have other labels and headers.
static bool recognises(Text text) {
  if (text_contains(text, LITERAL("G_M")) || text_contains(text, LITERAL("Assembly listing for method"))) return false;
  if (!text_contains(text, FOOTER) && !text_contains(text, LITERAL("M00_L")) &&
      !text_contains(text, LITERAL("```assembly")))
    return false;
  while (text.length) {
    if (is_name_line(content_of(text_take_line(&text)))) return true;
  }
  return false;
}

// Addresses and code bytes are printed on request, in upper case.
static Text take_hex_word(Text *text) {
  Text rest = *text;
  Text word = text_take_word(&rest);
  for (size_t i = 0; i < word.length; i++) {
    if (hex_digit(word.data[i]) == UNKNOWN || is_lower(word.data[i])) return NO_TEXT;
  }
  *text = rest;
  return word.length ? word : NO_TEXT;
}

static bool read_instruction(Body *body, uint32_t line, Text text) {
  Text address = take_hex_word(&text);
  Text encoding = take_hex_word(&text);
  Instruction *instruction = native_add_instruction(body, line, text);
  if (!instruction) return false;
  instruction->address = take_address(&address);
  instruction->encoding = encoding;
  if (encoding.data) instruction->size = (int32_t)(encoding.length / 2);
  return true;
}

static void read_code(Body *body, Decoder *decoder) {
  uint32_t line = (uint32_t)text_count_char(body_head(body), '\n');
  for (Text rest = body_code(body); rest.length && !body->arena->failed; line++) {
    Text content = content_of(text_take_line(&rest));
    if (!content.length || content.data[0] == ';') continue;
    if (is_label(content)) {
      body_add_block(body, text_head(content, content.length - 1), (int32_t)line);
    } else if (!read_instruction(body, line, content)) {
      body_add_problem(body, line, PROBLEM_FOREIGN_TEXT,
                       text_starts(content, LITERAL("???")) ? "BenchmarkDotNet could not decode the bytes here: %.*s"
                                                            : "not an instruction: %.*s",
                       TEXT_ARGS(content));
    }
  }
  body->syntax = SYNTAX_INTEL_BARE_HEX;
  native_make_blocks(body, decoder);
}

const Format benchmarkdotnet_format = {
    .name = "benchmarkdotnet",
    .recognises = recognises,
    .index = index_file,
    .read_code = read_code,
    .work_out_layout = native_work_out_layout,
    .uses_frame_pointer = native_uses_frame_pointer,
    .link = native_link,
};
