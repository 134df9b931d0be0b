/* SPDX-License-Identifier: MIT */
/*
 * Finding the reports in a file, however it was put together: JSON Lines, an
 * array, indented reports one after another, or lines that start with a host's
 * name. Memory does not grow with the file.
 */
#ifndef PTRTAG_HOST_STREAM_H
#define PTRTAG_HOST_STREAM_H

#include "report.h"

enum entry_kind {
	ENTRY_REPORT,
	ENTRY_BAD_REPORT, /* damaged, too new, or a stand-in for a failed host */
	ENTRY_STRAY, /* all else in the file, such as a banner; at most one */
	ENTRY_SURVEY, /* the whole file is what a survey printed */
};

struct entry {
	enum entry_kind kind;
	size_t line; /* 0 for the file as a whole */
	const char *label; /* the "host:" before it, less the colon; or "" */
	const struct report
		*report; /* of a bad one, only the host; may be NULL */
	const char
		*why; /* for all but a report; up to a colon, it is the cause */
};

typedef void entry_fn(const struct entry *entry, void *context);

/* Reads @fd to its end, and gives at least one entry. Not reentrant. */
void read_entries(int fd, entry_fn *take, void *context);

#endif
