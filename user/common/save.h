/* SPDX-License-Identifier: MIT */
/*
 * Where --output goes. A file is written whole or not at all, and stays the same
 * in all but its content. A stream ("-", /dev/stdout, a pipe or a device) is
 * written as it is. These exit on failure.
 */
#ifndef PTRTAG_COMMON_SAVE_H
#define PTRTAG_COMMON_SAVE_H

#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>

/* For before a long job, so that a wrong path does not waste it. */
void require_savable(const char *path);

/* Exits if writing to @path would damage the file @input. Either may be NULL. */
void require_other_file(const char *path, const char *input);

struct output {
	FILE *stream;
	const char *path;
	char target[PATH_MAX]; /* the file behind any links; empty for a stream */
	bool is_new; /* a log that did not exist */
	bool in_place; /* a new file could not take the old one's place */
	sigset_t signals;
};

/* One at a time. @path may be NULL, for standard output. */
void open_output(struct output *output, const char *path);
void close_output(struct output *output);

/* A log grows line by line. Its old content stays until start_log(). */
void open_log(struct output *output, const char *path);
void start_log(struct output *output);
void abandon_log(struct output *output);

/* For a log, once a write to it has failed. */
void drop_half_line(const struct output *output);

#endif
