/* SPDX-License-Identifier: MIT */
/* Archives. They are read in one pass, and only what was learnt is kept. */
#ifndef PTRTAG_PROGRAM_FILES_ARCHIVE_H
#define PTRTAG_PROGRAM_FILES_ARCHIVE_H

#include "files.h"
#include "tree.h"

#define MAX_NESTING 8
#define MAX_MEMBERS 4000000
#define LARGEST_MEMBER (UINT64_C(4) << 30)
/* An archive may expand to this, and so many times its own size. */
#define FREE_EXPANSION (UINT64_C(1) << 30)
#define MAX_EXPANSION 100

/* Enough of a file's start to tell what it is. */
#define HEAD_SIZE 512

struct member {
	char *path; /* from "/"; empty for what a compressed file holds */
	char *link; /* a hard link's starts with "/" too */
	bool is_hard_link;
	struct content content;
};

struct members {
	struct member *all; /* but for directories */
	size_t count;
	struct error damage; /* why the list ends early; empty if it is whole */
};

enum packing {
	NOT_PACKED,
	PACKED,
	PACKED_OTHERWISE, /* in a form that is not opened */
};

/* @why is set for the last. */
enum packing find_packing(const char *head, size_t size, const char **why);

/* @name is only for showing progress. Each program gets the @promises. */
struct content read_archive(int fd, const char *name,
			    const struct ptrtag_needs *promises);

/* One container image's layers, the lowest first. */
struct image {
	char *name; /* its tag, or else its manifest's path */
	const struct members **layers;
	size_t nr_layers;
	struct error damage; /* empty if it has all its layers */
};

/* The images that "docker save" or an OCI tool put in @tree. To be freed. */
size_t find_images(struct tree *tree, struct image **images);
void free_images(struct image *images, size_t count);

typedef void member_fn(const char *path, const struct content *content,
		       void *context);

/*
 * Gives @tree the files that are left when the layers are unpacked in turn, and
 * calls @each for every one, from the last to the first.
 */
void stack_layers(struct tree *tree, const struct members *const *layers,
		  size_t nr_layers, member_fn *each, void *context);

#endif
