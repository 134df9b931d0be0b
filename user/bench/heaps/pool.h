/* SPDX-License-Identifier: MIT */
/* What the two ways of using the pool share. */
#include <ptrtag.h>
#include <stdlib.h>
#include <string.h>

#include "../checkpoint.h"
#include "heaps.h"

#define GRANULARITY 4

static struct ptrtag_pool pool;

static void open_pool(const struct job_input *in)
{
	const struct ptrtag_pool_options options = {
		.size = (1U << 20) + (uint64_t)in->items * 40,
		.granularity = GRANULARITY,
		.pages = in->small_pages ? PTRTAG_PAGES_SMALL :
					   PTRTAG_PAGES_AUTO,
	};

	checkpoint(0);
	if (ptrtag_pool_init(&pool, &options))
		abort();
}

static void *heap_zeroed(size_t size)
{
	void *p = ptrtag_pool_alloc(&pool, size);

	if (!p)
		abort();
	return memset(p, 0, size);
}
