/* SPDX-License-Identifier: MIT */
/* Finding a file's libraries, as the dynamic loader would. */
#ifndef PTRTAG_PROGRAM_FILES_LOADER_H
#define PTRTAG_PROGRAM_FILES_LOADER_H

#include "files.h"
#include "tree.h"

#define LOADER_CACHE "/etc/ld.so.cache"
#define LARGEST_LOADER_CACHE (16 << 20)

struct place {
	struct tree *tree;
	const char *path; /* with no link in it */
};

/*
 * Sets the files of @program, which are to be freed, starting with @file.
 * @system has the libraries that its own tree lacks, unless that is whole.
 */
void link_program(struct linked_program *program, struct linked_file file,
		  struct place place, struct tree *system);

/* The paths that the tree's ld.so.cache gives for @name, as an array; or NULL. */
const json_t *cached_library_paths(struct tree *tree, const char *name);

#endif
