/* SPDX-License-Identifier: MIT */
/*
 * Cutting a stream into reports, whether they are JSON Lines, an array, or
 * indented one after another. Each can then be parsed alone, on any core, and a
 * damaged one costs no other.
 */
#ifndef PTRTAG_SURVEY_SPLIT_H
#define PTRTAG_SURVEY_SPLIT_H

#include <stddef.h>

struct splitter_output {
	void (*piece)(const char *text, size_t length, size_t line,
		      void *context);
	/* @line is 0 for the file as a whole. */
	void (*fail)(const char *why, size_t line, void *context);
	void *context;
};

/* Reads @fd to its end. There is at least one piece or one failure. */
void split_reports(int fd, const struct splitter_output *output);

#endif
