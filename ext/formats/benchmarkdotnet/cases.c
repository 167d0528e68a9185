// The line that describes a case: `.NET 9.0.0 (9.0.24.52809), X64 RyuJIT AVX2 (Job: Old(Runtime=.NET 9.0))`.
#include "formats/benchmarkdotnet/benchmarkdotnet.h"

#define JOB LITERAL("(Job: ")

enum { MOST_JOBS = 1024 };

// `text` starts at the job and runs to the end of its line, or further.
static Text printed_job(Text text) {
  Text job = text_trim_end(text_take_line(&text));
  while (text_last(job) == '*') job.length--;
  return text_head(job, job.length - (text_last(job) == ')'));
}

// The settings that follow a job's id are all that is not the default.
static Text id_of(Text job) {
  const char *setting = text_last(job) == ')' ? text_find_char(job, '=') : NULL;
  Text id = setting ? text_between(job.data, setting) : NO_TEXT;
  while (id.length && text_last(id) != '(') id.length--;
  return id.length > 1 ? text_head(id, id.length - 1) : job;
}

void bdn_find_jobs(Document *document) {
  for (Text rest = document->text; document->jobs.count < MOST_JOBS && (rest = text_after(rest, JOB)).data;) {
    Text job = printed_job(rest);
    size_t at = 0;
    while (at < document->jobs.count && !text_equal(document->jobs.items[at], job)) at++;
    if (at == document->jobs.count) arena_push(document->batch->scratch, &document->jobs, job);
    rest = text_from(rest, job.length);
  }
}

// Jobs that share an id keep their settings, which alone tell them apart.
static Text name_of(const Document *document, Text job) {
  Text id = id_of(job);
  for (size_t i = 0; i < document->jobs.count; i++) {
    Text other = document->jobs.items[i];
    if (text_equal(id_of(other), id) && !text_equal(other, job)) return job;
  }
  return id;
}

Traits bdn_read_case(const Document *document, Text description) {
  Traits traits = {.format = &benchmarkdotnet_format, .optimized = UNKNOWN};
  Text job = text_after(description, JOB);
  // Without a job's name, the runtime stands for it.
  traits.tags[TAG_JOB] = job.data ? name_of(document, printed_job(job)) : text_trim(description);
  for (Text word; traits.arch == ARCH_UNKNOWN && (word = text_take_word(&description)).length;) {
    if (text_is_one_of(word, "X64 64bit")) traits.arch = ARCH_X64;
    if (text_is_one_of(word, "X86 32bit")) traits.arch = ARCH_X86;
    if (text_is_one_of(word, "Arm64")) traits.arch = ARCH_ARM64;
  }
  return traits;
}
