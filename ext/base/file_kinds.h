// How the SQLite files that jitsql writes are known: PRAGMA application_id, and their format in PRAGMA user_version.
#pragma once

enum {
  EXPORT_APPLICATION_ID = 0x4A495445, // "JITE"
  EXPORT_FORMAT = 2,
  HISTORY_APPLICATION_ID = 0x4A495448, // "JITH"; history_schema.sql sets these two
  HISTORY_FORMAT = 1,
};
