// Other programs. Their words end in NULL, and the first is looked for on the PATH.
#pragma once

#include <stdbool.h>

bool set_variable(const char *name, const char *value); // of the environment, for the programs that start from now on
int replace_process(const char *const *words);          // returns only on failure, after saying so
// Waits for it, and leaves a signal to stop to it. `output` is a new file for all that it prints, or NULL. Returns 0 or
// an errno. For a program that a signal ended, the status is 128 and the signal's number, as in a shell.
int run_process(const char *const *words, const char *output, int *exit_status);
