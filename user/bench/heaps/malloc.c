// SPDX-License-Identifier: MIT
#include <stdlib.h>

typedef void *link_t;

static inline void *checked(void *p)
{
	if (!p)
		abort();
	return p;
}

#define heap_new(size) checked(malloc(size))
#define heap_zeroed(size) checked(calloc(1, size))
#define heap_delete(at, size) free(at)
#define heap_at(at) (at)

#include "structures.h"

uint64_t on_malloc(const void *input)
{
	const struct job_input *in = input;

	checkpoint(0);
	run_structure(in->job, in->items);
	return 0;
}
