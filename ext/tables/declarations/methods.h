// What `methods` and the tables that compare both say of a listing.
#pragma once

#include "tables/driver/table.h"

// These read cursor->listing.
Value get_file(Cursor *cursor, const Column *column);
Value get_name(Cursor *cursor, const Column *column);
Value get_class(Cursor *cursor, const Column *column);
Value get_method_key(Cursor *cursor, const Column *column);
Value get_tag(Cursor *cursor, const Column *column); // the field is a Tag
Value get_fork(Cursor *cursor, const Column *column);

// clang-format off
#define TAG_COLUMNS \
  {"target", TYPE_TEXT, get_tag, TAG_TARGET, .doc = "In a SuperPMI report, the platform, such as `linux x64`."}, \
  {"collection", TYPE_TEXT, get_tag, TAG_COLLECTION, .doc = "In a SuperPMI report, the collection."}, \
  {"entry_file", TYPE_TEXT, get_tag, TAG_ENTRY_FILE, .doc = "In a posted diff, the file that it says the listing is from."}, \
  {"benchmark", TYPE_TEXT, get_tag, TAG_BENCHMARK, .doc = "The benchmark that the listing was printed for."}, \
  {"params", TYPE_TEXT, get_tag, TAG_PARAMS, .doc = "The benchmark's parameters."}, \
  {"job", TYPE_TEXT, get_tag, TAG_JOB, .doc = "The BenchmarkDotNet job."}, \
  {"fork", TYPE_INTEGER, get_fork, 0, .doc = "The JMH fork."}
// clang-format on
