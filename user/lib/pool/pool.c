// SPDX-License-Identifier: MIT
/* The public calls: a pool's life, and the ways out of the inline paths. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "lists.h"
#include "refusals.h"
#include "debug.h"

#define DEFAULT_GRANULARITY 8
#define MAX_GRANULARITY 65536
#define DEFAULT_SIZE_32 BIT(30)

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

static int join(struct ptrtag_pool *pool, struct ptrtag_range_ *range)
{
	if (range->debug) {
		pool->debug = calloc(1, sizeof(*pool->debug));
		if (!pool->debug)
			return ptrtag_pool_refuse(pool->error, ENOMEM,
						  "out of memory");
	}
	pool->range = range;
	pool->space = range->space;
	pool->granule_mask = BIT(range->space.shift) - 1;
	pool->shares_strides = range->has_default_size;

	ptrtag_range_lock(range);
	pool->sibling = range->pools;
	pool->link = &range->pools;
	if (pool->sibling)
		pool->sibling->link = &pool->sibling;
	range->pools = pool;
	ptrtag_range_unlock(range);
	return 0;
}

int ptrtag_pool_init_(struct ptrtag_pool *pool,
		      const struct ptrtag_pool_options *given,
		      size_t options_size, bool debug)
{
	struct ptrtag_pool_options options = { 0 };
	struct ptrtag_range_ *range;
	bool has_default_size;
	int err;

	memset(pool, 0, sizeof(*pool));
	if (given &&
	    !copy_extensible(&options, sizeof(options), given, options_size))
		return ptrtag_pool_refuse(
			pool->error, E2BIG,
			"an option is set that this library is too old to know");
	has_default_size = !options.size;
	err = settle_options(&options, pool->error);
	if (err)
		return err;

	range = calloc(1, sizeof(*range));
	if (!range)
		return ptrtag_pool_refuse(pool->error, ENOMEM, "out of memory");
	range->debug = debug || options.debug || ptrtag_under_memory_checker();
	range->has_default_size = has_default_size;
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
		ptrtag_end_quarantine(pool);
	ptrtag_range_lock(pool->range);
	ptrtag_lists_empty(pool);
	ptrtag_range_unlock(pool->range);
}

/* Returns whether it was the last. */
static bool leave(struct ptrtag_pool *pool)
{
	struct ptrtag_range_ *range = pool->range;
	bool last;

	if (pool->debug)
		ptrtag_end_quarantine(pool);
	ptrtag_range_lock(range);
	*pool->link = pool->sibling;
	if (pool->sibling)
		pool->sibling->link = pool->link;
	last = !range->pools;
	if (!last)
		ptrtag_lists_empty(pool);
	ptrtag_range_unlock(range);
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

	ptrtag_range_lock(range);
	for (struct ptrtag_pool *each = range->pools; each;
	     each = each->sibling) {
		ptrtag_lists_reset(each);
		if (each->debug)
			memset(each->debug, 0, sizeof(*each->debug));
	}
	if (range->depot.highest)
		memset(&range->depot, 0, sizeof(range->depot));
	if (range->debug)
		ptrtag_forget_objects(range, true);
	ptrtag_stock_reset(range);
	ptrtag_range_unlock(range);
}

void ptrtag_pool_trim(struct ptrtag_pool *pool)
{
	struct ptrtag_range_ *range = pool->range;

	ptrtag_range_lock(range);
	ptrtag_lists_empty(pool);
	ptrtag_depot_empty(range);
	ptrtag_stock_trim(range);
	ptrtag_range_trim(range);
	ptrtag_range_unlock(range);
}

void *ptrtag_pool_alloc_(struct ptrtag_pool *pool, size_t size)
{
	return pool->debug ? ptrtag_debug_alloc(pool, size) :
			     ptrtag_lists_alloc(pool, size);
}

void ptrtag_pool_free_(struct ptrtag_pool *pool, void *p, size_t size)
{
	if (pool->debug)
		ptrtag_debug_free(pool, p, size);
	else
		ptrtag_lists_free(pool, p, size);
}

/* In a debug pool an object always moves, so that a use of the old one is found. */
bool ptrtag_pool_resize_in_place_(struct ptrtag_pool *pool, void *p,
				  size_t old_size, size_t size)
{
	return !pool->debug && ptrtag_block_resize(pool, p, old_size, size);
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
