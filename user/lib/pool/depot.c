// SPDX-License-Identifier: MIT
#include <string.h>

#include "range.h"
#include "sizes.h"

#define MOST_BYTES (2U << 20)

/* Objects are often freed in order, one way or the other, so runs go at once. */
void ptrtag_stock_list(struct ptrtag_range_ *range, void *head, size_t stride)
{
	while (head) {
		uintptr_t from = (uintptr_t)head, to = from + stride;

		for (head = next_free(head);; head = next_free(head)) {
			if ((uintptr_t)head == to)
				to += stride;
			else if ((uintptr_t)head + stride == from && head)
				from -= stride;
			else
				break;
		}
		ptrtag_stock_put(range, from, to - from);
	}
}

/* Only a small object's stride can pass the inline sizes, by its granularity. */
static uint16_t *first_slot(struct depot *depot, size_t stride)
{
	return &depot->first[stride <= PTRTAG_POOL_SMALL_ ? stride / 4 : 0];
}

static struct batch take_first(struct depot *depot, uint16_t *first)
{
	uint16_t slot = *first;

	*first = depot->next[slot];
	depot->next[slot] = depot->first_unused;
	depot->first_unused = slot;
	depot->bytes -= (size_t)depot->batches[slot].count *
			depot->batches[slot].stride;
	return depot->batches[slot];
}

struct batch ptrtag_depot_take(struct ptrtag_range_ *range, size_t stride)
{
	struct depot *depot = &range->depot;
	uint16_t *first = first_slot(depot, stride);

	depot->is_draining = false;
	return *first ? take_first(depot, first) : (struct batch){ 0 };
}

void ptrtag_depot_empty(struct ptrtag_range_ *range)
{
	struct depot *depot = &range->depot;

	for (uint16_t *first = depot->first; depot->bytes; first++) {
		while (*first) {
			struct batch batch = take_first(depot, first);

			ptrtag_stock_list(range, batch.head, batch.stride);
		}
	}
}

void ptrtag_depot_put(struct ptrtag_range_ *range, struct batch batch)
{
	struct depot *depot = &range->depot;
	uint16_t *first = first_slot(depot, batch.stride), slot;

	if (depot->bytes >= MOST_BYTES ||
	    (!depot->first_unused && depot->highest == DEPOT_SLOTS)) {
		depot->is_draining = true;
		ptrtag_depot_empty(range);
	}
	if (depot->is_draining) {
		ptrtag_stock_list(range, batch.head, batch.stride);
		return;
	}
	slot = depot->first_unused ?: ++depot->highest;
	depot->first_unused = depot->first_unused ? depot->next[slot] : 0;
	depot->batches[slot] = batch;
	depot->next[slot] = *first;
	*first = slot;
	depot->bytes += (size_t)batch.count * batch.stride;
}
