/* SPDX-License-Identifier: MIT */
/* The files that a path names: itself, or all below it. */
#ifndef PTRTAG_CLI_WALK_H
#define PTRTAG_CLI_WALK_H

#include <stdbool.h>

struct walker {
	/* @named: it is the path itself. Below a directory, only regular files come. */
	void (*visit)(const char *path, bool named, void *context);
	void (*fail)(const char *path, const char *why, void *context);
	/* Follow links to directories too, and fail on a link that leads nowhere. */
	bool follow_all;
	void *context;
};

/* In order of name. */
void walk(const char *path, const struct walker *walker);

#endif
