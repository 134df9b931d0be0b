/* SPDX-License-Identifier: MIT */
/* The reserved addresses that pools share. Failures are explained in @error. */
#ifndef PTRTAG_LIB_POOL_RANGE_H
#define PTRTAG_LIB_POOL_RANGE_H

#include <pthread.h>

#include "depot.h"
#include "stock.h"

struct ptrtag_range_ {
	struct ptrtag_space space;
	char *mapping; /* it holds the space, and for hugetlb pages a little more */
	size_t mapped;
	enum ptrtag_pages pages;
	bool resident; /* all committed for good */
	bool debug;
	bool has_default_size; /* which gives way to one that the host has room for */
	size_t page, huge_page;
	size_t first; /* the offset of the first object, after the guard */
	struct ptrtag_range_ *next, **link; /* among the process's ranges */

	pthread_mutex_t mutex; /* for the rest */
	size_t committed;
	size_t most_used; /* before any reset, in a debug pool */
	struct ptrtag_pool *pools;
	struct stock stock;
	struct depot depot;
};

/* @options are valid, and have their size and granularity filled in. */
int ptrtag_range_open(struct ptrtag_range_ *range,
		      const struct ptrtag_pool_options *options, char *error);
void ptrtag_range_close(struct ptrtag_range_ *range);

/* The rest of these need the lock. This makes the first @needed bytes usable. */
int ptrtag_range_commit(struct ptrtag_range_ *range, size_t needed,
			char *error);

/* Gives back what is committed above the top. */
void ptrtag_range_trim(struct ptrtag_range_ *range);

/* Gives back the whole pages between two offsets; they stay usable. */
void ptrtag_range_discard(struct ptrtag_range_ *range, size_t from, size_t to);

/* lock.c. Opening fails only for lack of memory. */
bool ptrtag_lock_open(struct ptrtag_range_ *range);
void ptrtag_lock_close(struct ptrtag_range_ *range);
void ptrtag_range_lock(struct ptrtag_range_ *range);
void ptrtag_range_unlock(struct ptrtag_range_ *range);

#endif
