// What pipes, and the file that keeps their copies, ask of the operating system. The conventions are those of os.h.
#pragma once

#include "base/os.h"

// If it is one, sets a stamp that is not 0, and that another pipe at the same path would not have.
bool os_is_pipe(const char *path, uint64_t *stamp);
int os_open_standard_input(File *file); // closing it leaves the host's own open
// Gives what has come, which is nothing only at the end. EAGAIN after a short wait in vain.
int os_read_stream(File file, char *into, size_t wanted, size_t *got);

// Gives back the disk space of bytes that will not be read again, where the file system can.
void os_discard(File file, uint64_t offset, uint64_t length);
