/* SPDX-License-Identifier: MIT */
/* The files that a path names: itself, or all below it. */
#ifndef PTRTAG_COMMON_WALK_H
#define PTRTAG_COMMON_WALK_H

#include <stdbool.h>

struct walker {
	/* @named: it is the path itself. Below a directory, only regular files come. */
	void (*visit)(const char *path, bool named, void *context);
	void (*fail)(const char *path, const char *why, void *context);
	/* For a link that leads nowhere, or to a directory above the path. */
	void (*skip)(const char *path, const char *why, void *context);
	/* If set, for each directory that has nothing but dot files. */
	void (*empty)(const char *path, void *context);
	bool skips_dot_directories;
	bool visits_links; /* below the path, instead of following them */
	void *context;
};

/* In order of name. It follows links, and enters each directory once. */
void walk(const char *path, const struct walker *walker);

static inline bool is_dot_file(const char *name)
{
	return *name == '.';
}

#endif
