// SPDX-License-Identifier: MIT
#include <sys/param.h>

#include "blocks.h"
#include "refusals.h"
#include "sizes.h"

#define CHUNK (64U << 10)
#define FEWEST_CHUNKS \
	64 /* so that one pool does not take all of a small range */

static size_t block_align(const struct ptrtag_pool *pool)
{
	return MAX(16, pool->granule_mask + 1);
}

/* Puts what is left of the fresh memory on the free lists. */
static void retire_fresh(struct ptrtag_pool *pool)
{
	uintptr_t start = roundup(pool->next, block_align(pool));

	/* A debug pool's memory is out of bounds until it is handed out. */
	while (start + bytes_in(FIRST_LIST) <= pool->end &&
	       !pool->range->debug) {
		size_t list = list_for(pool->end - start);

		if (bytes_in(list) > pool->end - start)
			list--;
		ptrtag_push_(&pool->free[list], (void *)start);
		start = roundup(start + bytes_in(list), block_align(pool));
	}
	pool->next = pool->end = 0;
}

static void use_fresh(struct ptrtag_pool *pool, uintptr_t start, size_t bytes)
{
	if (start != pool->end) {
		retire_fresh(pool);
		pool->next = start;
	}
	pool->end = start + bytes;
}

static bool has_free(struct ptrtag_pool *pool, size_t list)
{
	void *_Atomic *spare = &pool->range->spare[list];

	if (!pool->free[list] &&
	    atomic_load_explicit(spare, memory_order_relaxed))
		pool->free[list] = atomic_exchange(spare, NULL);
	return pool->free[list];
}

static void *take(struct ptrtag_pool *pool, size_t list)
{
	/* Checked here, since a large object's end could wrap a 32-bit word. */
	if (!pool->free[list] && bytes_in(list) > pool->end - pool->next)
		return NULL;
	return ptrtag_take_(pool, list, bytes_in(list));
}

static bool grow(struct ptrtag_pool *pool, size_t least)
{
	size_t bytes = MIN(CHUNK, pool->space.size / FEWEST_CHUNKS);
	uintptr_t start;

	bytes = roundup(MAX(bytes, least), block_align(pool));
	/* The rest of a nearly full range is worth having only for small objects. */
	start = ptrtag_range_take(pool->range, least > CHUNK ? least : 1,
				  &bytes, pool->error);
	if (start)
		use_fresh(pool, start, bytes);
	return start;
}

/* The last resort, as nothing ever joins the pieces again. */
static void *split_larger(struct ptrtag_pool *pool, size_t list)
{
	if (pool->range->debug)
		return NULL;
	for (size_t larger = list + 1; larger < PTRTAG_POOL_LISTS_; larger++) {
		void *block = has_free(pool, larger) ? pool->free[larger] :
						       NULL;

		/* It may be aligned less than the smaller size asks. */
		if (!block ||
		    (-(uintptr_t)block & ptrtag_size_mask_(bytes_in(list))) +
				    bytes_in(list) >
			    bytes_in(larger))
			continue;
		pool->free[larger] = next_free(block);
		use_fresh(pool, (uintptr_t)block, bytes_in(larger));
		return take(pool, list);
	}
	return NULL;
}

void *ptrtag_block_alloc(struct ptrtag_pool *pool, size_t size)
{
	int saved = errno;
	void *p = NULL;

	errno = ENOSPC;
	if (size < pool->space.size && size <= LARGEST_OBJECT) {
		size_t list = list_for(size);

		has_free(pool, list);
		do
			p = take(pool, list);
		while (!p && grow(pool, bytes_in(list)));
		p = p ?: split_larger(pool, list);
	}

	if (p)
		errno = saved;
	else if (errno == ENOSPC)
		ptrtag_pool_refuse(
			pool->error, ENOSPC,
			"the pool of %llu KiB has no room for %zu bytes",
			(unsigned long long)pool->space.size >> 10, size);
	return p;
}

void ptrtag_block_free(struct ptrtag_pool *pool, void *p, size_t size)
{
	ptrtag_push_(&pool->free[list_for(size)], p);
}

void ptrtag_blocks_pass_on(struct ptrtag_pool *pool)
{
	retire_fresh(pool);
	for (size_t list = FIRST_LIST; list < PTRTAG_POOL_LISTS_; list++) {
		void *_Atomic *spare = &pool->range->spare[list];
		void *first = pool->free[list], *last = first, *rest;

		if (!first)
			continue;
		while (next_free(last))
			last = next_free(last);
		/*
		 * Other threads take the whole list at once, never one node, so
		 * this has no ABA problem.
		 */
		rest = *spare;
		do
			__builtin_memcpy(last, &rest, sizeof(rest));
		while (!atomic_compare_exchange_weak(spare, &rest, first));
		pool->free[list] = NULL;
	}
}

void ptrtag_blocks_trim(struct ptrtag_pool *pool)
{
	for (size_t list = list_for(pool->range->page) + 1;
	     list < PTRTAG_POOL_LISTS_; list++)
		for (char *p = pool->free[list]; p; p = next_free(p))
			ptrtag_range_discard(pool->range,
					     (uintptr_t)p +
						     2 * sizeof(uint64_t),
					     (uintptr_t)p + bytes_in(list));
}
