#include "cli/output.h"

#include <errno.h>
#include <stdio.h>

#include "cli/visible.h"

static int report_failure(const Output *output, int code) {
  return code ? complain("cannot write '%s': %s", output->path, os_reason(code).text) : 0;
}

static bool is_file(const Output *output) {
  return output->path && !output->is_stream;
}

static bool is_standard_output(const char *path) {
  return strcmp(path, "-") == 0 || descriptor_named(path) == 1;
}

// A pipe or device has nothing to keep, and a descriptor's file is the shell's to open and truncate.
static int check(Invocation *invocation, Output *output) {
  if (!*output->path) return complain("--%s needs the name of a file", output->kind->flag);
  output->is_stream = is_standard_output(output->path) || descriptor_named(output->path) >= 0;
  if (output->is_stream) return 0;
  Replacement *place = &output->place;
  int code = replacement_find(place, output->path, &invocation->arena);
  if (code) return report_failure(output, code);
  if (place->exists && place->status.kind == FILE_DIRECTORY) return report_failure(output, EISDIR);
  output->is_stream = !place->target.data;
  if (output->is_stream) return 0;
  int status = place->exists ? require_nothing_to_lose(invocation, output) : 0;
  return status ? status : report_failure(output, replacement_check_access(place, &invocation->arena));
}

static bool is_same_file(const Replacement *a, const Replacement *b) {
  return a->exists && b->exists ? a->status.identity == b->status.identity : text_equal(a->target, b->target);
}

int outputs_check(Invocation *invocation, Output *outputs, size_t count) {
  for (Output *output = outputs; output < outputs + count; output++) {
    int status = output->path ? check(invocation, output) : 0;
    if (status) return status;
    for (const Output *other = outputs; is_file(output) && other < output; other++) {
      if (is_file(other) && is_same_file(&output->place, &other->place))
        return complain("cannot write '%s': --%s and --%s name the same file", output->path, other->kind->flag,
                        output->kind->flag);
    }
  }
  return 0;
}

static int send_to_stream(const Output *output) {
  (void)fflush(stdout);
  FILE *stream = is_standard_output(output->path) ? stdout : open_stream(output->path);
  if (!stream) return report_failure(output, errno);
  Buffer visible = {0};
  Text text = buffer_text(&output->text);
  if (is_terminal(stream)) {
    append_visible_lines(&visible, text, &(Names){0});
    text = buffer_text(&visible);
  }
  int code = visible.failed ? ENOMEM : fwrite(text.data, 1, text.length, stream) == text.length ? 0 : errno;
  buffer_free(&visible);
  if (stream == stdout) return code == ENOMEM ? report_failure(output, code) : 0; // main reports any other failure
  if (fclose(stream) != 0 && !code) code = errno;
  return report_failure(output, code);
}

// The work takes time, in which something else may have been put there.
static int check_again(Invocation *invocation, Output *output) {
  const Replacement *place = &output->place;
  FileStatus now;
  if (os_status(place->target.data, &now) != 0) return 0;
  bool is_as_before = place->exists && now.identity == place->status.identity && now.size == place->status.size &&
                      now.changed_ns == place->status.changed_ns;
  return is_as_before ? 0 : check(invocation, output);
}

static int write_beside(Invocation *invocation, Output *output) {
  File file;
  int code = replacement_begin(&output->place, is_long_untouched, &invocation->arena, &file);
  if (!code) code = os_write(file, 0, buffer_text(&output->text));
  if (!code) code = os_flush(file);
  os_close(&file);
  return report_failure(output, code);
}

static int replace_files(Invocation *invocation, Output *outputs, size_t count) {
  int status = 0;
  catch_stop_signals(invocation->db);
  for (size_t i = 0; !status && i < count; i++) {
    if (is_file(&outputs[i])) status = write_beside(invocation, &outputs[i]);
  }
  if (!status && was_asked_to_stop()) status = complain("interrupted");
  for (size_t i = 0; i < count; i++) {
    if (!status && is_file(&outputs[i])) status = report_failure(&outputs[i], replacement_commit(&outputs[i].place));
    replacement_cancel(&outputs[i].place);
  }
  release_stop_signals();
  return status;
}

// Streams come first: one may wait for its reader, or end the process, and then no partial file must be lying about.
int outputs_write(Invocation *invocation, Output *outputs, size_t count) {
  for (Output *output = outputs; output < outputs + count; output++) {
    int status = output->text.failed ? complain("out of memory") : 0;
    if (!status && is_file(output)) status = check_again(invocation, output);
    if (!status && output->is_stream) status = send_to_stream(output);
    if (status) return status;
  }
  fail_writes_past_size_limit();
  return replace_files(invocation, outputs, count);
}
