/* SPDX-License-Identifier: MIT */
/* Writing a file whole or not at all. Both calls exit on failure. */
#ifndef PTRTAG_CLI_SAVE_H
#define PTRTAG_CLI_SAVE_H

#include <stddef.h>

/* For before a long job, so that a wrong path does not waste it. */
void require_savable(const char *path);

void save(const char *path, const char *text, size_t length);

#endif
