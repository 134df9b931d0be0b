/* SPDX-License-Identifier: MIT */
/* The reserved addresses that pools share. Failures are explained in @error. */
#ifndef PTRTAG_LIB_POOL_RANGE_H
#define PTRTAG_LIB_POOL_RANGE_H

#include <pthread.h>
#include <stdatomic.h>

#include "../util.h"

struct ptrtag_range_ {
	struct ptrtag_space space;
	enum ptrtag_pages pages;
	bool resident; /* all committed for good, so taking needs no lock */
	bool debug;
	size_t page;
	size_t first; /* the offset of the first object, after the guard */
	_Atomic size_t used;
	void *_Atomic spare[PTRTAG_POOL_LISTS_]; /* lists that pools passed on */

	pthread_mutex_t mutex; /* for the rest */
	size_t committed;
	size_t most_used; /* before any reset, in a debug pool */
	struct ptrtag_pool *pools;
};

/* @options are valid, and have their size and granularity filled in. */
int ptrtag_range_open(struct ptrtag_range_ *range,
		      const struct ptrtag_pool_options *options, char *error);
void ptrtag_range_close(struct ptrtag_range_ *range);

/*
 * Hands out the next *@bytes, or all that is left if that is at least @least.
 * Returns their address, or 0.
 */
uintptr_t ptrtag_range_take(struct ptrtag_range_ *range, size_t least,
			    size_t *bytes, char *error);

/* Gives back what is committed but not handed out. */
void ptrtag_range_trim(struct ptrtag_range_ *range);

/* Gives back the whole pages between two addresses; they stay usable. */
void ptrtag_range_discard(struct ptrtag_range_ *range, uintptr_t start,
			  uintptr_t end);

#endif
