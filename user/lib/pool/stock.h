/* SPDX-License-Identifier: MIT */
/*
 * A range's memory that no pool holds: its holes, and all above its top. This is
 * also where memory goes back to the system. The caller holds the range's lock.
 */
#ifndef PTRTAG_LIB_POOL_STOCK_H
#define PTRTAG_LIB_POOL_STOCK_H

#include "holes.h"

struct stock {
	struct holes holes; /* their end is the top */
	unsigned int unit_shift, tract_shift;
	/* In bytes. */
	size_t in_holes;
	size_t idle; /* in tracts that are all free, and still in memory */
	size_t returned; /* in tracts that the system has back */
	size_t most_resident;
	size_t top_at_reset, kept_at_reset; /* offsets, as of the last one */
	size_t retaken; /* after they were returned: so much more may stay idle */
};

/* Objects of one size, each aligned for any type of that size. */
struct order {
	size_t stride;
	size_t most_bytes; /* a multiple of the stride */
	/* Gets each run of objects, as two addresses. */
	piece_fn *deliver;
	void *context;
};

/* At least one object, from the holes. False if none is long enough. */
bool ptrtag_stock_take(struct ptrtag_range_ *range, const struct order *order);

/* The same from the top. On failure errno is ENOSPC, or else @error says why. */
bool ptrtag_stock_grow(struct ptrtag_range_ *range, const struct order *order,
		       char *error);

/* Takes the @bytes at @start, if they are free. */
bool ptrtag_stock_take_at(struct ptrtag_range_ *range, uintptr_t start,
			  size_t bytes);

void ptrtag_stock_put(struct ptrtag_range_ *range, uintptr_t start,
		      size_t bytes);

/* Gives the system back every whole page of every hole. */
void ptrtag_stock_trim(struct ptrtag_range_ *range);

void ptrtag_stock_open(struct ptrtag_range_ *range);
void ptrtag_stock_reset(struct ptrtag_range_ *range);

/* Makes the tables large enough for a top at @offset. On failure it sets errno. */
bool ptrtag_stock_make_room(struct ptrtag_range_ *range, size_t offset);

/* The offset of the first byte that was not handed out since the last reset. */
size_t ptrtag_stock_top(const struct ptrtag_range_ *range);

#endif
