/* SPDX-License-Identifier: MIT */
/* Which free list serves a size. Above the inline ones, there are 8 to a doubling. */
#ifndef PTRTAG_LIB_POOL_SIZES_H
#define PTRTAG_LIB_POOL_SIZES_H

#include "../util.h"

#define LAST_SMALL_LIST (PTRTAG_POOL_SMALL_ / 4)
#define LOG2_SMALL 10
#define FIRST_LIST 2
#define LARGEST_OBJECT (PTRTAG_WORD_BITS == 64 ? BIT(48) : BIT(31))

static inline size_t list_for(size_t size)
{
	unsigned int top;

	if (size <= PTRTAG_POOL_SMALL_)
		return ptrtag_small_list_(size);
	top = ptrtag_width_(size - 1) - 1;
	return LAST_SMALL_LIST + 1 + (top - LOG2_SMALL) * 8 +
	       ((size - 1) >> (top - 3) & 7);
}

static inline size_t bytes_in(size_t list)
{
	size_t step = list - LAST_SMALL_LIST - 1;

	if (list <= LAST_SMALL_LIST)
		return list * 4;
	return (size_t)(9 + step % 8)
	       << (step / 8 + LOG2_SMALL - 3) % PTRTAG_WORD_BITS;
}

static inline void *next_free(const void *p)
{
	void *next;

	__builtin_memcpy(&next, p, sizeof(next));
	return next;
}

#endif
