/* SPDX-License-Identifier: MIT */
/* Writing a file whole or not at all. These exit on failure. */
#ifndef PTRTAG_CLI_SAVE_H
#define PTRTAG_CLI_SAVE_H

#include <limits.h>
#include <signal.h>
#include <stdio.h>

/* For before a long job, so that a wrong path does not waste it. */
void require_savable(const char *path);

/* Standard output, or a file that appears when it is closed. */
struct output {
	FILE *stream;
	const char *path;
	char target[PATH_MAX];
	sigset_t signals;
};

/* One at a time. @path may be NULL. */
void open_output(struct output *output, const char *path);
void close_output(struct output *output);

/* For a log that grows line by line, once a write to it has failed. */
void drop_half_line(const char *path);

#endif
