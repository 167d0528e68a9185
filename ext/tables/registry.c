// Everything that jitsql adds to a connection, in the order of the reference.
#include "tables/functions.h"

extern const Table methods_table, blocks_table, instructions_table, edges_table, locals_table, files_table, dumps_table,
    problems_table, diff_table, edits_table, diff_pair_table, diff_lines_table, diff_blocks_table, jit_open_table,
    jit_compare_table, jit_close_table, jit_help_table;

extern const Table methods_text_table;
extern const Table samples_table;
extern const Table inline_frames_table;
extern const Table scores_table;
extern const Table profiled_blocks_table;
extern const Table report_totals_table;
extern const Table report_entries_table;
extern const Table collections_table;
extern const Table contexts_table;
extern const Table jit_export_table;
extern const Table jit_history_table;

const Table *const tables[] = {&methods_table,
                               &methods_text_table,
                               &blocks_table,
                               &instructions_table,
                               &edges_table,
                               &locals_table,
                               &files_table,
                               &dumps_table,
                               &problems_table,
                               &diff_table,
                               &edits_table,
                               &diff_pair_table,
                               &diff_lines_table,
                               &diff_blocks_table,
                               &jit_open_table,
                               &jit_compare_table,
                               &jit_close_table,
                               &jit_help_table,
#if __has_include("tables/samples.c")
                               &samples_table,
#endif
#if __has_include("tables/inline_frames.c")
                               &inline_frames_table,
#endif
#if __has_include("tables/scores.c")
                               &scores_table,
#endif
#if __has_include("tables/profiled_blocks.c")
                               &profiled_blocks_table,
#endif
#if __has_include("tables/report_totals.c")
                               &report_totals_table,
#endif
#if __has_include("tables/report_entries.c")
                               &report_entries_table,
#endif
#if __has_include("tables/collections.c")
                               &collections_table,
#endif
#if __has_include("tables/contexts.c")
                               &contexts_table,
#endif
#if __has_include("tables/export.c")
                               &jit_export_table,
#endif
#if __has_include("tables/history.c")
                               &jit_history_table,
#endif
                               NULL};

extern const Function diff_text_function, jit_version_function;

const Function *const functions[] = {&diff_text_function, &jit_version_function, NULL};
