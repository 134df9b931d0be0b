/* SPDX-License-Identifier: MIT */
/*
 * Batches of small free objects, on their way from one pool to another, or back
 * to the same. They pass without being walked. What does not fit is joined into
 * the stock. The caller holds the range's lock.
 */
#ifndef PTRTAG_LIB_POOL_DEPOT_H
#define PTRTAG_LIB_POOL_DEPOT_H

#include "../util.h"

#define DEPOT_SLOTS 512

struct batch {
	void *head; /* linked through the objects */
	uint32_t count, stride;
};

/* All zero is empty. A slot's number starts at 1, so that 0 is none. */
struct depot {
	struct batch batches[DEPOT_SLOTS + 1];
	uint16_t next[DEPOT_SLOTS + 1];
	uint16_t first[PTRTAG_SMALL_LISTS_], first_unused, highest;
	size_t bytes;
	/*
	 * It overflowed, and nobody has allocated since. Nothing is then kept, since a
	 * few scattered objects would keep much from going back to the system.
	 */
	bool is_draining;
};

void ptrtag_depot_put(struct ptrtag_range_ *range, struct batch batch);

/* The count is 0 if it has none. */
struct batch ptrtag_depot_take(struct ptrtag_range_ *range, size_t stride);

/* Moves all that it holds to the stock. */
void ptrtag_depot_empty(struct ptrtag_range_ *range);

/* Moves a list of objects to the stock. */
void ptrtag_stock_list(struct ptrtag_range_ *range, void *head, size_t stride);

#endif
