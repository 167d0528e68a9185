// The stores as tables of the file, and the views that read them.
#pragma once

#include "tables/export/export.h"
#include "tables/export/stores.h"

// What the views must provide for, since the stored rows have it.
typedef struct {
  int64_t longest_run;
  bool has_blank_labels;
  bool holds_labels[STORE_COUNT][MOST_STORED_COLUMNS];
  bool has_unplaced_rows[STORE_COUNT]; // whose columns are all NULL, `seq` too
} StoredTraits;

// store_schema.c
bool export_create_stores(Export *export, const CodeStores *stores);

// store_views.c
bool export_create_store_views(Export *export, const CodeStores *stores, const StoredTraits *traits);
bool export_analyze(Export *export); // ANALYZE, with the statistics that those views need
