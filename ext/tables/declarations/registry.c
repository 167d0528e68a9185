// Everything that jitsql adds to a connection, in the order of the reference.
#include "tables/driver/functions.h"

extern const Table methods_table, methods_text_table, blocks_table, instructions_table, operands_table, uses_table,
    mnemonic_counts_table, matches_table, edges_table, locals_table, files_table, dumps_table, dump_traits_table,
    problems_table, diff_table, edits_table, edit_calls_table, pair_counts_table, pair_calls_table, pair_checks_table,
    pair_locals_table, pair_mnemonics_table, helper_kinds_table, diff_pair_table, diff_lines_table, diff_blocks_table,
    samples_table, inline_frames_table, scores_table, profiled_blocks_table, report_totals_table, report_entries_table,
    collections_table, contexts_table, jit_open_table, jit_compare_table, jit_close_table, jit_export_table,
    jit_help_table;

const Table *const tables[] = {
    &methods_table,       &methods_text_table,    &blocks_table,        &instructions_table, &operands_table,
    &uses_table,          &mnemonic_counts_table, &matches_table,       &edges_table,        &locals_table,
    &files_table,         &dumps_table,           &dump_traits_table,   &problems_table,     &diff_table,
    &edits_table,         &edit_calls_table,      &pair_counts_table,   &pair_calls_table,   &pair_checks_table,
    &pair_locals_table,   &pair_mnemonics_table,  &helper_kinds_table,  &diff_pair_table,    &diff_lines_table,
    &diff_blocks_table,   &samples_table,         &inline_frames_table, &scores_table,       &profiled_blocks_table,
    &report_totals_table, &report_entries_table,  &collections_table,   &contexts_table,     &jit_open_table,
    &jit_compare_table,   &jit_close_table,       &jit_export_table,    &jit_help_table,     NULL};

extern const Function diff_text_function, jit_plural_function, jit_bytes_function, jit_percent_function,
    jit_title_function, jit_color_function, jit_like_function, jit_lines_function, jit_backticks_function,
    jit_version_function;

const Function *const functions[] = {&diff_text_function,
                                     &jit_plural_function,
                                     &jit_bytes_function,
                                     &jit_percent_function,
                                     &jit_title_function,
                                     &jit_color_function,
                                     &jit_like_function,
                                     &jit_lines_function,
                                     &jit_backticks_function,
                                     &jit_version_function,
                                     NULL};
