/* SPDX-License-Identifier: MIT */
/* The programs that some paths hold: as files, in directories and in archives. */
#ifndef PTRTAG_PROGRAM_FILES_FILES_H
#define PTRTAG_PROGRAM_FILES_FILES_H

#include "program/program.h"

struct linked_file {
	const char *name; /* to show; a member is "ARCHIVE!/PATH" */
	const char *real_name; /* the same, with no link in it */
	const struct program *program; /* NULL for a library that was not read */
	const char *why_unread; /* NULL also if it was not found */
};

/* A file, with all that the loader would bring in for it. */
struct linked_program {
	struct linked_file *files; /* itself, and then its libraries */
	size_t nr_files;
	const char *path_in_root; /* NULL unless it is under the root */
	bool is_named; /* by the user, rather than found */
	bool is_on_this_machine; /* not in an archive, or under a root */
	bool is_in_own_system; /* an image or a root, where its libraries should be */
	/* Those of all the programs in its archive. */
	const struct abi *packed_abis;
	size_t nr_packed_abis;
};

enum skip {
	SKIP_NO_CODE, /* an object, a debug file or the like */
	SKIP_UNREAD, /* a link or an archive, which may hide a program */
};

struct program_visitor {
	/* What it is given lasts only for the call. */
	void (*visit)(const struct linked_program *program, void *context);
	void (*fail)(const char *name, const char *why, void *context);
	void (*skip)(const char *name, const char *why, enum skip kind,
		     void *context);
	void *context;

	const char *root; /* of another system's tree; NULL for this machine's */
	struct ptrtag_needs promises; /* for every program */
};

/* It shows progress on a terminal. It exits if the root is no directory, or memory runs out. */
void visit_programs(char *const *paths, size_t nr_paths,
		    const struct program_visitor *visitor);

#endif
