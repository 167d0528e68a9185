// Scalar functions. All return text, and none opens a path.
#pragma once

#include "tables/driver/table.h"

typedef struct {
  const char *name;
  const char *doc;
  // Returning false without an error gives NULL.
  bool (*write)(Connection *connection, int count, sqlite3_value **values, Buffer *text, Error *error);
  Argument arguments[MOST_ARGUMENTS];
  bool is_pure; // it only rearranges its arguments, and never uses the connection
} Function;

extern const Function *const functions[]; // ends in NULL

int function_register(Connection *connection, const Function *function);
