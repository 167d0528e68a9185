#include "catalog/mnemonic_counts.h"

#include "tables/driver/dump_walk.h"

// The rows of one dump that are yet to be given.
typedef struct {
  Dump *dump;
  size_t next, end;
} Rest;

typedef struct {
  DumpWalk dumps;
  VECTOR(Rest) rests;
} Walk;

// clang-format off
static const Column columns[] = {
  DUMP_COLUMN,
  {"mnemonic", FIELD(MnemonicCount, mnemonic), .key = KEY_MNEMONIC, .doc = "As in `instructions`."},
  {"instructions", FIELD(MnemonicCount, instructions), .doc = "The instructions that have it."},
  {"methods", FIELD(MnemonicCount, methods), .doc = "The listings that hold any of them."},
};
// clang-format on

static Rest wanted_rows(const Cursor *cursor, Dump *dump) {
  size_t first = 0;
  while (first < dump->mnemonics && !key_allows(cursor, KEY_MNEMONIC, dump->mnemonic_counts[first].mnemonic)) first++;
  return (Rest){dump, first, cursor->keys[KEY_MNEMONIC].type ? MIN_OF(first + 1, dump->mnemonics) : dump->mnemonics};
}

static bool start(Cursor *cursor) {
  Walk *walk = cursor->state;
  if (!dump_walk_start(&walk->dumps, cursor)) return false;
  for (Dump *dump; (dump = dump_walk_next(&walk->dumps)) != NULL;) {
    if (!dump_count_mnemonics(dump, &cursor->connection->catalog.engine, &cursor->error)) return false;
    if (!vector_push(&walk->rests, wanted_rows(cursor, dump))) return fail_memory(&cursor->error);
  }
  return true;
}

static const MnemonicCount *first_of(const Rest *rest) {
  return &rest->dump->mnemonic_counts[rest->next];
}

static bool next(Cursor *cursor) {
  Walk *walk = cursor->state;
  Rest *largest = NULL;
  for (size_t i = 0; i < walk->rests.count; i++) {
    Rest *rest = &walk->rests.items[i];
    if (rest->next < rest->end && (!largest || first_of(rest)->instructions > first_of(largest)->instructions))
      largest = rest;
  }
  if (!largest) return false;
  cursor->dump = largest->dump;
  cursor->item = first_of(largest);
  cursor->rowid = (int64_t)((uint64_t)cursor->dump->first_id << 32 | largest->next++);
  return true;
}

static void stop(Cursor *cursor) {
  Walk *walk = cursor->state;
  vector_free(&walk->rests);
  dump_walk_stop(&walk->dumps, cursor);
}

const Table mnemonic_counts_table = {
    "mnemonic_counts",
    "A row for each mnemonic of a dump, the commonest first. It is much faster than grouping `instructions`.",
    COLUMNS(columns),
    .arguments = {DUMP_ARGUMENT},
    .state_size = sizeof(Walk),
    .start = start,
    .next = next,
    .stop = stop,
    .primary_key = "dump, mnemonic",
    .is_exported_with_code = true,
};
