/* SPDX-License-Identifier: MIT */
/* Separate debug files, which distributions keep by build id. No server is asked. */
#ifndef PTRTAG_PROGRAM_DWARF_DEBUG_FILE_H
#define PTRTAG_PROGRAM_DWARF_DEBUG_FILE_H

#include <sys/types.h>

/* Under @root, which is empty for this machine. -1 if there is none. */
int open_debug_file(const char *root, const unsigned char *build_id,
		    ssize_t size);

#endif
