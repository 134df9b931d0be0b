// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>

#include "round-trip.h"

static bool survives(struct ptrtag_scheme s, uint64_t *object)
{
	uintptr_t tag = (uintptr_t)ptrtag_low_mask_(s.tag_bits);
	ptrtag_word w;

	*object = tag + 7;
	if (ptrtag_pack(s, object, tag, &w) && ptrtag_tag(s, w) == tag &&
	    ptrtag_ptr(s, w) == object &&
	    *(volatile uint64_t *)ptrtag_ptr(s, w) == tag + 7)
		return true;
	printf("# %s with %u tag bits lost %p\n", ptrtag_name(s), s.tag_bits,
	       (void *)object);
	return false;
}

bool real_pointers_survive(struct ptrtag_scheme s, void *high)
{
	_Alignas(8) uint64_t local;
	bool ok = survives(s, high) && survives(s, &local);

	/* A tagging allocator gives each block another tag. */
	for (int i = 0; ok && i < 32; i++) {
		uint64_t *block = malloc(sizeof(*block));

		ok = !block || survives(s, block);
		free(block);
	}
	return ok;
}

int widest_tag_that_round_trips(void *high)
{
	struct ptrtag_needs needs = { .align = 8 };
	struct ptrtag_scheme s;

	for (; !ptrtag_select(&needs, &s); needs.tag_bits++)
		if (!real_pointers_survive(s, high))
			return -1;
	return (int)needs.tag_bits - 1;
}
