// SPDX-License-Identifier: MIT
/*
 * A small list holds a batch of free objects, and one more in reserve, so that a
 * pool that goes to and fro takes no lock. Its fresh objects come in runs of that
 * one size, so what is made together, and dies together, leaves one hole.
 */
#include <string.h>
#include <sys/param.h>

#include "lists.h"
#include "refusals.h"
#include "sizes.h"

/* The lists in use share this, within the two bounds for a batch. */
#define BYTES_FOR_BATCHES (512U << 10)
#define LEAST_BATCH (4U << 10)
#define MOST_BATCH (32U << 10)
#define OBJECTS_WHILE_DRAINING 48 /* they share this too */
/* So that one pool does not hold all of a small range. */
#define FEWEST_BATCHES 128
#define MOST_IN_LARGE_LISTS (1U << 20)
/* Each time the range grows by this, what lies in lists is joined and tried first. */
#define GROWTH_BETWEEN_JOINS (1U << 20)

static size_t objects_in_a_batch(const struct ptrtag_pool *pool, size_t stride)
{
	size_t bytes =
		MIN(MAX(BYTES_FOR_BATCHES / pool->nr_lists_in_use, LEAST_BATCH),
		    MOST_BATCH);

	return MAX(MIN(bytes, pool->space.size / FEWEST_BATCHES) / stride, 1);
}

/* The list may grow to @limit objects, and at least to what it has. */
static void set_objects(struct ptrtag_pool *pool, size_t index, void *head,
			size_t count, size_t limit)
{
	limit = MAX(limit, count);
	pool->lists[index].free = head;
	pool->lists[index].room = (int32_t)(limit - count);
	pool->reserves[index].limit = (uint16_t)limit;
}

static size_t start_using(struct ptrtag_pool *pool, size_t index)
{
	struct ptrtag_list_ *list = &pool->lists[index];

	if (!list->stride) {
		list->stride = (uint32_t)stride_of(pool, index);
		pool->nr_lists_in_use++;
	}
	return list->stride;
}

static void empty_large_lists(struct ptrtag_pool *pool)
{
	for (size_t i = 0; pool->in_large_lists && i < PTRTAG_LARGE_LISTS_;
	     i++) {
		ptrtag_stock_list(pool->range, pool->large[i],
				  stride_of(pool, PTRTAG_SMALL_LISTS_ + i));
		pool->large[i] = NULL;
	}
	pool->in_large_lists = 0;
}

static void empty_free_lists(struct ptrtag_pool *pool)
{
	for (size_t i = FIRST_LIST; i < PTRTAG_SMALL_LISTS_; i++) {
		struct ptrtag_reserve_ *reserve = &pool->reserves[i];

		if (!pool->lists[i].stride)
			continue;
		ptrtag_stock_list(pool->range, pool->lists[i].free,
				  pool->lists[i].stride);
		ptrtag_stock_list(pool->range, reserve->free,
				  pool->lists[i].stride);
		reserve->free = NULL;
		set_objects(pool, i, NULL, 0, 0);
	}
	empty_large_lists(pool);
}

void ptrtag_lists_empty(struct ptrtag_pool *pool)
{
	empty_free_lists(pool);
	for_each(list, pool->lists) {
		if (list->next != list->end)
			ptrtag_stock_put(pool->range, list->next,
					 list->end - list->next);
		list->next = list->end = 0;
	}
}

void ptrtag_lists_reset(struct ptrtag_pool *pool)
{
	for (size_t i = FIRST_LIST; i < PTRTAG_SMALL_LISTS_; i++) {
		if (!pool->lists[i].stride)
			continue;
		pool->lists[i].next = pool->lists[i].end = 0;
		pool->reserves[i].free = NULL;
		set_objects(pool, i, NULL, 0, 0);
	}
	memset(pool->large, 0, sizeof(pool->large));
	pool->in_large_lists = 0;
}

/* Under the lock. On failure errno is ENOSPC, or else pool->error says why. */
static bool fill_order(struct ptrtag_pool *pool, const struct order *order)
{
	struct ptrtag_range_ *range = pool->range;
	int refusal;

	if (ptrtag_stock_take(range, order))
		return true;
	pool->growth += order->most_bytes;
	if (pool->growth >= GROWTH_BETWEEN_JOINS) {
		pool->growth = 0;
		empty_free_lists(pool);
		ptrtag_depot_empty(range);
		if (ptrtag_stock_take(range, order))
			return true;
	}
	if (ptrtag_stock_grow(range, order, pool->error))
		return true;

	/* The last resort. A refusal by the system is not asked twice. */
	refusal = errno;
	ptrtag_lists_empty(pool);
	ptrtag_depot_empty(range);
	if (ptrtag_stock_take(range, order))
		return true;
	errno = refusal;
	return refusal == ENOSPC &&
	       ptrtag_stock_grow(range, order, pool->error);
}

static void *refuse_size(struct ptrtag_pool *pool, size_t size)
{
	if (errno == ENOSPC)
		ptrtag_pool_refuse(
			pool->error, ENOSPC,
			"the pool of %llu KiB has no room for %zu bytes",
			(unsigned long long)pool->space.size >> 10, size);
	return NULL;
}

static void deliver_block(void *context, size_t from, size_t to)
{
	(void)to;
	*(void **)context = (void *)from;
}

void *ptrtag_block_alloc(struct ptrtag_pool *pool, size_t size)
{
	int saved = errno;
	void *p = NULL;

	errno = ENOSPC;
	if (size < pool->space.size && size <= LARGEST_OBJECT) {
		size_t stride = stride_of(pool, list_for(size));

		ptrtag_range_lock(pool->range);
		fill_order(pool, &(struct order){ stride, stride, deliver_block,
						  &p });
		ptrtag_range_unlock(pool->range);
	}
	if (!p)
		return refuse_size(pool, size);
	errno = saved;
	return p;
}

void ptrtag_block_free(struct ptrtag_pool *pool, void *p, size_t size)
{
	ptrtag_range_lock(pool->range);
	ptrtag_stock_put(pool->range, (uintptr_t)p,
			 stride_of(pool, list_for(size)));
	ptrtag_range_unlock(pool->range);
}

bool ptrtag_block_resize(struct ptrtag_pool *pool, void *p, size_t old_size,
			 size_t size)
{
	size_t old_bytes = stride_of(pool, list_for(old_size)), bytes;
	bool is_done = true;
	int saved = errno;

	if (size >= pool->space.size || size > LARGEST_OBJECT)
		return false;
	bytes = stride_of(pool, list_for(size));
	/* A small object moves sooner than it would take the lock. */
	if (bytes == old_bytes || MIN(old_size, size) <= PTRTAG_POOL_SMALL_)
		return bytes == old_bytes;

	ptrtag_range_lock(pool->range);
	if (bytes < old_bytes)
		ptrtag_stock_put(pool->range, (uintptr_t)p + bytes,
				 old_bytes - bytes);
	else
		is_done = ptrtag_stock_take_at(pool->range,
					       (uintptr_t)p + old_bytes,
					       bytes - old_bytes);
	ptrtag_range_unlock(pool->range);
	errno = saved;
	return is_done;
}

/* The first run is handed out as it lies. Any others go on the list. */
static void deliver_run(void *context, size_t from, size_t to)
{
	struct ptrtag_list_ *list = context;

	if (list->next == list->end) {
		list->next = from;
		list->end = to;
		return;
	}
	for (; to > from; list->room--) {
		to -= list->stride;
		ptrtag_push_(&list->free, (void *)to);
	}
}

/* Runs grow with what the list has had, so a size that is seldom used holds little. */
static bool refill_from_stock(struct ptrtag_pool *pool, size_t index,
			      size_t limit)
{
	struct ptrtag_reserve_ *reserve = &pool->reserves[index];
	struct ptrtag_list_ *list = &pool->lists[index];
	size_t count = MIN(reserve->next_run + 1U, limit);

	reserve->next_run = (uint16_t)(count + count / 4);
	set_objects(pool, index, NULL, 0, 0);
	if (!fill_order(pool,
			&(struct order){ list->stride, count * list->stride,
					 deliver_run, list }))
		return false;
	set_objects(pool, index, list->free, (size_t)-list->room, limit);
	return true;
}

static void *alloc_small(struct ptrtag_pool *pool, size_t size)
{
	const size_t index = ptrtag_small_list_(size),
		     stride = start_using(pool, index);
	struct ptrtag_reserve_ *reserve = &pool->reserves[index];
	size_t limit = objects_in_a_batch(pool, stride);
	struct batch batch = { reserve->free, reserve->count, 0 };
	bool is_filled = true;
	int saved = errno;

	reserve->free = NULL;
	if (!batch.head) {
		ptrtag_range_lock(pool->range);
		batch = ptrtag_depot_take(pool->range, stride);
		if (!batch.head)
			is_filled = refill_from_stock(pool, index, limit);
		ptrtag_range_unlock(pool->range);
	}
	if (!is_filled)
		return refuse_size(pool, size);
	if (batch.head)
		set_objects(pool, index, batch.head, batch.count, limit);
	errno = saved;
	return ptrtag_take_(&pool->lists[index]);
}

/* The list is full, or has yet to be given a limit. */
static void free_small(struct ptrtag_pool *pool, void *p, size_t index)
{
	const uint32_t stride = (uint32_t)start_using(pool, index);
	struct ptrtag_reserve_ *reserve = &pool->reserves[index];
	struct batch full = { pool->lists[index].free, reserve->limit, stride };
	size_t limit = objects_in_a_batch(pool, stride);
	struct ptrtag_range_ *range = pool->range;

	if (full.head && (reserve->free || pool->saw_draining)) {
		ptrtag_range_lock(range);
		if (reserve->free)
			ptrtag_depot_put(range, (struct batch){ reserve->free,
								reserve->count,
								stride });
		reserve->free = NULL;
		/* The other lists may never fill again, so they go at once. */
		if (range->depot.is_draining && !pool->saw_draining)
			empty_free_lists(pool);
		else if (range->depot.is_draining)
			ptrtag_stock_list(range, full.head, stride);
		pool->saw_draining = range->depot.is_draining;
		ptrtag_range_unlock(range);
		if (pool->saw_draining)
			full.head = NULL;
	}
	if (full.head) {
		reserve->free = full.head;
		reserve->count = (uint16_t)full.count;
	}
	if (pool->saw_draining)
		limit = MIN(limit,
			    OBJECTS_WHILE_DRAINING / pool->nr_lists_in_use + 2);
	set_objects(pool, index, NULL, 0, limit);
	ptrtag_give_(&pool->lists[index], p);
}

/* NULL if objects of that size go straight to the stock. */
static void **large_list(struct ptrtag_pool *pool, size_t size)
{
	return size <= MOST_IN_LARGE_LISTS ?
		       &pool->large[list_for(size) - PTRTAG_SMALL_LISTS_] :
		       NULL;
}

void *ptrtag_lists_alloc(struct ptrtag_pool *pool, size_t size)
{
	void **list, *p;

	pool->saw_draining = false;
	if (size <= PTRTAG_POOL_SMALL_)
		return alloc_small(pool, size);
	pool->large_lists_overflowed = false;
	list = large_list(pool, size);
	if (!list || !*list)
		return ptrtag_block_alloc(pool, size);
	p = *list;
	*list = next_free(p);
	pool->in_large_lists -= stride_of(pool, list_for(size));
	return p;
}

void ptrtag_lists_free(struct ptrtag_pool *pool, void *p, size_t size)
{
	const size_t most = MIN(MOST_IN_LARGE_LISTS, pool->space.size / 32);
	const size_t index = list_for(size), bytes = stride_of(pool, index);

	if (size <= PTRTAG_POOL_SMALL_) {
		free_small(pool, p, index);
	} else if (bytes > most || pool->large_lists_overflowed) {
		ptrtag_block_free(pool, p, size);
	} else if (pool->in_large_lists + bytes > most) {
		/* As in the depot, nothing is then kept until the next allocation. */
		pool->large_lists_overflowed = true;
		ptrtag_range_lock(pool->range);
		empty_large_lists(pool);
		ptrtag_stock_put(pool->range, (uintptr_t)p, bytes);
		ptrtag_range_unlock(pool->range);
	} else {
		ptrtag_push_(large_list(pool, size), p);
		pool->in_large_lists += bytes;
	}
}

_Static_assert((size_t)PTRTAG_POOL_SMALL_ << PTRTAG_LARGE_LISTS_ / 8 ==
		       MOST_IN_LARGE_LISTS,
	       "each size up to that needs a list");
