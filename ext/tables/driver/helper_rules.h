// The rows of `helper_kinds`, as rules that threads can match callees with.
#pragma once

#include "tables/driver/connection.h"

// They are read once, and hold for as long as any cursor is open. NULL after an error.
const HelperRules *connection_helper_rules(Connection *connection, Error *error);
