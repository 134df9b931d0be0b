// SPDX-License-Identifier: MIT
#include "pool.h"

typedef uint32_t link_t;

/* What ptrtag_space_of() gives, without checking again in every call. */
#define SPACE                                                     \
	((struct ptrtag_space){ pool.space.base, pool.space.size, \
				__builtin_ctz(GRANULARITY) })

PTRTAG_BODY link_t heap_new(size_t size)
{
	ptrtag_ref ref = ptrtag_ref_alloc(&pool, size);

	if (ptrtag_ref_is_null(ref))
		abort();
	return ref.bits;
}

#define heap_delete(at, size) ptrtag_ref_free(&pool, (ptrtag_ref){ at }, size)
#define heap_at(at) ptrtag_ref_ptr(SPACE, (ptrtag_ref){ at })

#include "structures.h"

uint64_t on_pool_references(const void *input)
{
	const struct job_input *in = input;

	open_pool(in);
	run_structure(in->job, in->items);
	return 0;
}
