/* SPDX-License-Identifier: MIT */
/* Which free list serves a size. Above the inline ones, there are 8 to a doubling. */
#ifndef PTRTAG_LIB_POOL_SIZES_H
#define PTRTAG_LIB_POOL_SIZES_H

#include "../util.h"

#define FIRST_LIST 2
#define LOG2_SMALL 10
#define LARGEST_OBJECT (PTRTAG_WORD_BITS == 64 ? BIT(48) : BIT(31))

static inline size_t list_for(size_t size)
{
	unsigned int top;

	if (size <= PTRTAG_POOL_SMALL_)
		return ptrtag_small_list_(size);
	top = ptrtag_width_(size - 1) - 1;
	return PTRTAG_SMALL_LISTS_ + (top - LOG2_SMALL) * 8 +
	       ((size - 1) >> (top - 3) & 7);
}

static inline size_t bytes_in(size_t list)
{
	size_t step = list - PTRTAG_SMALL_LISTS_;

	if (list < PTRTAG_SMALL_LISTS_)
		return list * 4;
	return (size_t)(9 + step % 8)
	       << (step / 8 + LOG2_SMALL - 3) % PTRTAG_WORD_BITS;
}

/* What an object of @list takes in a pool. */
static inline size_t stride_of(const struct ptrtag_pool *pool, size_t list)
{
	return (bytes_in(list) + pool->granule_mask) & ~pool->granule_mask;
}

static inline void *next_free(const void *p)
{
	void *next;

	__builtin_memcpy(&next, p, sizeof(next));
	return next;
}

#endif
