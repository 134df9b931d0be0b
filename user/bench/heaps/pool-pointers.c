// SPDX-License-Identifier: MIT
#include "pool.h"

typedef void *link_t;

PTRTAG_BODY link_t heap_new(size_t size)
{
	void *p = ptrtag_pool_alloc(&pool, size);

	if (!p)
		abort();
	return p;
}

#define heap_delete(at, size) ptrtag_pool_free(&pool, at, size)
#define heap_at(at) (at)

#include "structures.h"

uint64_t on_pool_pointers(const void *input)
{
	const struct job_input *in = input;

	open_pool(in);
	run_structure(in->job, in->items);
	return 0;
}
