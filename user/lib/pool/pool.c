// SPDX-License-Identifier: MIT
/* The public calls: a pool's life, and the ways out of the inline paths. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "blocks.h"
#include "refusals.h"
#include "debug.h"

#define DEFAULT_GRANULARITY 8
#define MAX_GRANULARITY 65536
#define DEFAULT_SIZE_32 BIT(30)

/* The one that holds the free lists. */
static struct ptrtag_pool *working(struct ptrtag_pool *pool)
{
	return pool->debug ? &pool->debug->inner : pool;
}

static int settle_options(struct ptrtag_pool_options *options, char *error)
{
	unsigned int granularity = options->granularity ?: DEFAULT_GRANULARITY;
	uint64_t reach = (uint64_t)granularity << 32;

	if (granularity & (granularity - 1) || granularity > MAX_GRANULARITY)
		return ptrtag_pool_refuse(
			error, EINVAL,
			"granularity is %u, not a power of two up to %d",
			granularity, MAX_GRANULARITY);
	if ((unsigned int)options->pages > PTRTAG_PAGES_HUGETLB)
		return ptrtag_pool_refuse(
			error, EINVAL, "pages is %u, not a PTRTAG_PAGES_ value",
			options->pages);
	if (!options->size && (options->prefault || options->lock ||
			       options->pages == PTRTAG_PAGES_HUGETLB))
		return ptrtag_pool_refuse(
			error, EINVAL,
			"prefault, lock and hugetlb take all their memory at once, so they need a size");
	if (options->size > (options->wide ? BIT(63) : reach))
		return ptrtag_pool_refuse(
			error, EINVAL,
			"references with a granularity of %u reach %llu GiB: raise it, or set wide",
			granularity, (unsigned long long)reach >> 30);

	options->granularity = granularity;
	if (!options->size)
		options->size = PTRTAG_WORD_BITS == 64 ? reach :
							 DEFAULT_SIZE_32;
	return 0;
}

static void attach(struct ptrtag_pool *pool, struct ptrtag_range_ *range)
{
	pool->range = range;
	pool->space = range->space;
	pool->granule_mask = BIT(range->space.shift) - 1;
}

static int join(struct ptrtag_pool *pool, struct ptrtag_range_ *range)
{
	if (range->debug) {
		pool->debug = calloc(1, sizeof(*pool->debug));
		if (!pool->debug)
			return ptrtag_pool_refuse(pool->error, ENOMEM,
						  "out of memory");
		attach(&pool->debug->inner, range);
	}
	attach(pool, range);
	pthread_mutex_lock(&range->mutex);
	pool->sibling = range->pools;
	range->pools = pool;
	pthread_mutex_unlock(&range->mutex);
	return 0;
}

int ptrtag_pool_init_(struct ptrtag_pool *pool,
		      const struct ptrtag_pool_options *given,
		      size_t options_size, bool debug)
{
	struct ptrtag_pool_options options = { 0 };
	struct ptrtag_range_ *range;
	int err;

	memset(pool, 0, sizeof(*pool));
	if (given &&
	    !copy_extensible(&options, sizeof(options), given, options_size))
		return ptrtag_pool_refuse(
			pool->error, E2BIG,
			"an option is set that this library is too old to know");
	err = settle_options(&options, pool->error);
	if (err)
		return err;

	range = calloc(1, sizeof(*range));
	if (!range)
		return ptrtag_pool_refuse(pool->error, ENOMEM, "out of memory");
	range->debug = debug || options.debug || ptrtag_under_memory_checker();
	err = ptrtag_range_open(range, &options, pool->error);
	if (!err) {
		err = join(pool, range);
		if (err)
			ptrtag_range_close(range);
	}
	if (!err)
		return 0;
	free(range);
	return fail_with(-err);
}

int ptrtag_pool_share(struct ptrtag_pool *pool, const struct ptrtag_pool *other)
{
	memset(pool, 0, sizeof(*pool));
	if (!other->range)
		return ptrtag_pool_refuse(
			pool->error, EINVAL,
			"the pool to share with is not in use");
	return join(pool, other->range);
}

void ptrtag_pool_flush(struct ptrtag_pool *pool)
{
	if (pool->debug)
		ptrtag_end_quarantine(pool->debug);
	ptrtag_blocks_pass_on(working(pool));
}

/* Returns whether it was the last. */
static bool leave(struct ptrtag_pool *pool)
{
	struct ptrtag_range_ *range = pool->range;
	struct ptrtag_pool **link = &range->pools;
	bool last;

	pthread_mutex_lock(&range->mutex);
	while (*link != pool)
		link = &(*link)->sibling;
	*link = pool->sibling;
	last = !range->pools;
	/* Under the lock, or another pool could be the last and unmap it all. */
	if (!last)
		ptrtag_pool_flush(pool);
	pthread_mutex_unlock(&range->mutex);
	return last;
}

void ptrtag_pool_destroy(struct ptrtag_pool *pool)
{
	struct ptrtag_range_ *range = pool->range;

	if (range && leave(pool)) {
		if (range->debug)
			ptrtag_forget_objects(range, false);
		ptrtag_range_close(range);
		free(range);
	}
	free(pool->debug);
	memset(pool, 0, sizeof(*pool));
}

void ptrtag_pool_reset(struct ptrtag_pool *pool)
{
	struct ptrtag_range_ *range = pool->range;

	for (struct ptrtag_pool *each = range->pools; each;
	     each = each->sibling) {
		struct ptrtag_pool *lists = working(each);

		memset(lists->free, 0, sizeof(lists->free));
		lists->next = lists->end = 0;
		if (each->debug)
			memset(each->debug->freed, 0,
			       sizeof(each->debug->freed));
	}
	for_each(spare, range->spare)
		*spare = NULL;
	if (range->debug)
		ptrtag_forget_objects(range, true);
	range->used = range->first;
}

void ptrtag_pool_trim(struct ptrtag_pool *pool)
{
	ptrtag_blocks_trim(working(pool));
	ptrtag_range_trim(pool->range);
}

void *ptrtag_pool_alloc_(struct ptrtag_pool *pool, size_t size)
{
	return pool->debug ? ptrtag_debug_alloc(pool, size) :
			     ptrtag_block_alloc(pool, size);
}

void ptrtag_pool_free_(struct ptrtag_pool *pool, void *p, size_t size)
{
	if (pool->debug)
		ptrtag_debug_free(pool, p, size);
	else
		ptrtag_block_free(pool, p, size);
}

void ptrtag_ref_out_of_reach_(struct ptrtag_pool *pool, void *p, size_t size)
{
	if (!p)
		return;
	ptrtag_pool_free(pool, p, size);
	ptrtag_pool_refuse(
		pool->error, ENOSPC,
		"this wide pool has grown past what references reach");
}
