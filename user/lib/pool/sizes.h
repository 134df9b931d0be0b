/* SPDX-License-Identifier: MIT */
/* Which free list serves a size. Above the inline ones, there are 8 to a doubling. */
#ifndef PTRTAG_LIB_POOL_SIZES_H
#define PTRTAG_LIB_POOL_SIZES_H

#include "../util.h"

#define FIRST_LIST 2
#define LOG2_SMALL 10
#define LARGEST_NODE 32
#define LARGEST_SHARED_STRIDE (128U << 10)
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

/*
 * What an object of @list takes in a pool. Objects never move, so with exact sizes a hole
 * between live ones is lost to an object that is a little larger. A pool with no size to
 * fit into has four strides to a doubling instead, except for nodes and for whole pages.
 */
static inline size_t stride_of(const struct ptrtag_pool *pool, size_t list)
{
	size_t bytes = bytes_in(list), mask = pool->granule_mask;

	if (pool->shares_strides && bytes > LARGEST_NODE &&
	    bytes <= LARGEST_SHARED_STRIDE)
		mask |= 15 | (BIT(ptrtag_width_(bytes - 1) - 3) - 1);
	return (bytes + mask) & ~mask;
}

static inline void *next_free(const void *p)
{
	void *next;

	__builtin_memcpy(&next, p, sizeof(next));
	return next;
}

#endif
