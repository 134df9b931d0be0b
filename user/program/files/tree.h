/* SPDX-License-Identifier: MIT */
/* Files by their paths: on this machine, under a root, or in an archive. */
#ifndef PTRTAG_PROGRAM_FILES_TREE_H
#define PTRTAG_PROGRAM_FILES_TREE_H

#include "program/program.h"

struct members;

/* What was learnt from a file. At most one of the pointers is set. */
struct content {
	enum read_result result;
	struct program *program; /* READ_WHOLE */
	char *why; /* READ_NO_CODE and READ_FAILED; an archive that cannot be opened */
	struct members *members; /* of an archive */
	char *bytes; /* of a small file that is needed later */
	size_t size;
};

/* Keeps what @reading gave: a copy of @program, or of @error. */
struct content content_of(enum read_result result,
			  const struct program *program,
			  const struct error *error);
void free_content(struct content *content);

struct node {
	char *name; /* the tree's prefix, and then the path */
	const char *path; /* from "/", with no link in it */
	char *link;
	const struct content *content;
	bool is_absent;
};

struct tree {
	const char *prefix;
	struct file_cache
		*cache; /* NULL for an archive, which is given its nodes */
	bool is_whole_system;
	void *nodes;
	size_t nr_nodes;
	json_t *cached_libraries; /* the loader's: from a name to its paths */
};

/* For an archive. False if the path is taken. */
bool add_node(struct tree *tree, const char *path, const char *link,
	      const struct content *content);
void clear_tree(struct tree *tree);

/* Follows links without leaving the tree. False if that leads nowhere. */
bool resolve_path(struct tree *tree, const char *path, char resolved[PATH_MAX]);

/* The file at @path, with its content; NULL if there is none. */
const struct node *find_file(struct tree *tree, const char *path);

/* The ELF files that were read from disk, so that each is read once. */
struct file_cache {
	void *files;
	size_t count;
	struct ptrtag_needs promises;
};

/* It opens only a regular file. */
const struct content *read_cached(struct file_cache *cache, const char *name);
void clear_file_cache(struct file_cache *cache);

#endif
