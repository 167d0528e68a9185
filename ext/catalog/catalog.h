// The dumps of one connection. Only the connection's own thread uses it.
#pragma once

#include "catalog/body_cache.h"
#include "catalog/dump.h"

// Ids are never given out twice, so that one from before a change is an error, not another method.
typedef struct {
  int64_t first_id;
  Dump *dump; // NULL once it is retired
  Text path;
} IdRange;

typedef struct {
  Engine engine;
  VECTOR(IdRange) ranges; // by first_id
  int64_t next_id;
  uint64_t next_serial;
  Arena arena;
  size_t users;   // open cursors
  uint64_t epoch; // rises whenever the first of them opens
  Store store;
  Pipes pipes;
  Members *last_unpacked;
  Loader loader;
  BodyCache cache;
} Catalog;

void catalog_init(Catalog *catalog, Interrupt interrupt);
void catalog_free(Catalog *catalog);

// Paths are checked for changes once between the first `enter` and the last `leave`, so a query sees one state.
void catalog_enter(Catalog *catalog);
void catalog_leave(Catalog *catalog);

// The dump of that name, else the one for that path. The catalog keeps the reference. NULL after an error.
Dump *catalog_resolve(Catalog *catalog, Text name_or_path, Error *error);
Dump *catalog_find_named(const Catalog *catalog, Text name);

// Opening by name takes two steps, so that two dumps can be opened together or not at all. spec->path may be a name.
// `companion` is the one prepared just before, whose index may serve again, or NULL.
Dump *catalog_prepare(Catalog *catalog, const DumpSpec *spec, const Dump *companion, Error *error);
// Takes over the reference. Returns the dump that now has the name, which is the old one if nothing differs.
Dump *catalog_install(Catalog *catalog, Dump *dump, Error *error);
Dump *catalog_close(Catalog *catalog, Text name_or_path, Error *error); // hands over its reference

// Sets `dump` to the one whose range holds the id, or to NULL if no dump ever had it. A stale id is an error.
bool catalog_find_id(const Catalog *catalog, int64_t id, Dump **dump, Error *error);
