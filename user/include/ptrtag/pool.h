/* SPDX-License-Identifier: MIT */
/*
 * An allocator over one reserved range of addresses. Its objects can therefore
 * be named by 32-bit references, as from ptrtag_ref_alloc().
 *
 * One thread uses a pool at a time. Threads that share objects each take a pool
 * on the same range, and any of them may free any object into its own pool.
 */
#ifndef PTRTAG_POOL_H
#define PTRTAG_POOL_H

#include "base.h"

enum ptrtag_pages {
	PTRTAG_PAGES_AUTO, /* transparent huge pages, once the pool is large */
	PTRTAG_PAGES_SMALL,
	PTRTAG_PAGES_HUGETLB, /* from the pages that vm.nr_hugepages sets aside */
};

/* All zero is a pool with 8-byte granules, of 32 GiB if the host has room. */
struct ptrtag_pool_options {
	uint64_t size; /* to reserve; 0 for what references reach and the host allows */
	unsigned int granularity; /* a power of two up to 65536; 0 for 8 */
	enum ptrtag_pages pages;
	unsigned int prefault; /* commit and touch all of @size now */
	unsigned int lock; /* the same, and keep it in memory */
	unsigned int wide; /* @size may be more than references reach */
	unsigned int debug; /* catch bad frees; -DPTRTAG_DEBUG sets it */
};

/* Where a pool lies: all that is needed to follow a reference. */
struct ptrtag_space {
	char *base;
	uintptr_t size;
	unsigned int shift; /* log2 of the granularity */
};

#define PTRTAG_POOL_SMALL_ 1024U /* larger objects are not handled inline */
#define PTRTAG_SMALL_LISTS_ (PTRTAG_POOL_SMALL_ / 4 + 1)
#define PTRTAG_LARGE_LISTS_ 80

/* A pool's objects of one size. While it is all zero, every call goes to the library. */
struct ptrtag_list_ {
	void *free; /* linked through the objects */
	uintptr_t next, end; /* a run of objects that are not linked */
	int32_t room; /* for so many more on @free */
	uint32_t stride;
};

/* What only the library knows of a list. */
struct ptrtag_reserve_ {
	void *free; /* a full list, set aside */
	uint16_t count; /* of that */
	uint16_t limit; /* the objects on the list itself, plus its room */
	uint16_t next_run; /* how many objects to ask for */
};

/*
 * It must not be moved or copied while in use. @space is a struct ptrtag_space, and
 * @error says why the last call that failed did. The other members are private.
 */
struct ptrtag_pool {
	struct ptrtag_space space;
	uintptr_t granule_mask;
	struct ptrtag_list_ lists[PTRTAG_SMALL_LISTS_];
	char error[200];

	struct ptrtag_debug_ *debug; /* set if every call is to be checked */
	struct ptrtag_range_ *range;
	struct ptrtag_pool *sibling, **link;
	struct ptrtag_reserve_ reserves[PTRTAG_SMALL_LISTS_];
	void *large[PTRTAG_LARGE_LISTS_];
	size_t in_large_lists, growth; /* in bytes */
	unsigned int nr_lists_in_use;
	bool shares_strides, saw_draining, large_lists_overflowed;
};

PTRTAG_API int ptrtag_pool_init_(struct ptrtag_pool *pool,
				 const struct ptrtag_pool_options *options,
				 size_t options_size, bool debug);
PTRTAG_API void *ptrtag_pool_alloc_(struct ptrtag_pool *pool, size_t size)
	__attribute__((cold));
PTRTAG_API void ptrtag_pool_free_(struct ptrtag_pool *pool, void *p,
				  size_t size) __attribute__((cold));
PTRTAG_API bool ptrtag_pool_resize_in_place_(struct ptrtag_pool *pool, void *p,
					     size_t old_size, size_t size);

/*
 * Reserves the range. @options may be NULL.
 *
 * Return: 0, or a negative errno, with the cause in pool->error.
 * -EINVAL: an option is wrong.
 * -ENOMEM: a limit of the system stands in the way.
 * -E2BIG: an option is set that this library is too old to know.
 */
PTRTAG_INLINE int ptrtag_pool_init(struct ptrtag_pool *pool,
				   const struct ptrtag_pool_options *options)
{
#ifdef PTRTAG_DEBUG
	return ptrtag_pool_init_(pool, options, sizeof(*options), true);
#else
	return ptrtag_pool_init_(pool, options, sizeof(*options), false);
#endif
}

/*
 * Starts @pool on the range of @other, which its thread may go on using.
 *
 * Return: 0, or a negative errno, with the cause in pool->error.
 * -EINVAL: @other is not in use.
 * -ENOMEM: memory ran out.
 */
PTRTAG_API int ptrtag_pool_share(struct ptrtag_pool *pool,
				 const struct ptrtag_pool *other);

/*
 * Ends @pool. Its objects stay valid, and its free memory passes to the other
 * pools on the range; the last one to end unmaps it all.
 */
PTRTAG_API void ptrtag_pool_destroy(struct ptrtag_pool *pool);

/* Passes on the little that this pool keeps to itself, for a thread that goes idle. */
PTRTAG_API void ptrtag_pool_flush(struct ptrtag_pool *pool);

/* Frees every object in the range at once. No pool on it may be in use. */
PTRTAG_API void ptrtag_pool_reset(struct ptrtag_pool *pool);

/*
 * Gives the system back every free page now, and what a reset freed. A pre-faulted
 * pool keeps them.
 */
PTRTAG_API void ptrtag_pool_trim(struct ptrtag_pool *pool);

/* Small objects have a list for each multiple of 4 bytes, and room for a link. */
PTRTAG_HELPER_ size_t ptrtag_small_list_(size_t size)
{
	return size < 8 ? 2 : (size + 3) / 4;
}

PTRTAG_HELPER_ void ptrtag_push_(void **list, void *p)
{
	__builtin_memcpy(p, list, sizeof(*list));
	*list = p;
}

/* NULL if the list is empty. */
PTRTAG_HELPER_ void *ptrtag_take_(struct ptrtag_list_ *list)
{
	void *p = list->free;
	uintptr_t start = list->next;

	if (p) {
		__builtin_memcpy(&list->free, p, sizeof(p));
		list->room++;
		return p;
	}
	if (PTRTAG_RARELY_(start == list->end))
		return NULL;
	list->next = start + list->stride;
	PTRTAG_ASSUME_(start);
	return (void *)start;
}

/* False if the list is full. */
PTRTAG_HELPER_ bool ptrtag_give_(struct ptrtag_list_ *list, void *p)
{
	if (PTRTAG_RARELY_(!list->room))
		return false;
	list->room--;
	ptrtag_push_(&list->free, p);
	return true;
}

/*
 * The memory is not initialised. It is aligned to the granularity, and for any
 * type of that size up to 16.
 *
 * Return: the object; or NULL, with errno set and the cause in pool->error.
 * ENOSPC: the pool is full.
 * ENOMEM: the system refuses more memory.
 */
PTRTAG_INLINE void *ptrtag_pool_alloc(struct ptrtag_pool *pool, size_t size)
{
	void *p = size <= PTRTAG_POOL_SMALL_ ?
			  ptrtag_take_(&pool->lists[ptrtag_small_list_(size)]) :
			  NULL;

	return p ? p : ptrtag_pool_alloc_(pool, size);
}

PTRTAG_HELPER_ void ptrtag_release_(struct ptrtag_pool *pool, void *p,
				    size_t size)
{
	if (size > PTRTAG_POOL_SMALL_ ||
	    !ptrtag_give_(&pool->lists[ptrtag_small_list_(size)], p))
		ptrtag_pool_free_(pool, p, size);
}

/* Frees @p, which was allocated with that @size. NULL is ignored. */
PTRTAG_INLINE void ptrtag_pool_free(struct ptrtag_pool *pool, void *p,
				    size_t size)
{
	if (p)
		ptrtag_release_(pool, p, size);
}

/* Copies what fits of @from, which may be NULL, to a new object, and frees it. */
PTRTAG_HELPER_ void ptrtag_move_object_(struct ptrtag_pool *pool, void *to,
					size_t size, void *from,
					size_t old_size)
{
	if (!from)
		return;
	__builtin_memcpy(to, from, old_size < size ? old_size : size);
	ptrtag_release_(pool, from, old_size);
}

/*
 * Gives the object another size, and keeps what fits of its contents. It may
 * move. NULL is allocated.
 *
 * Return: the object; or NULL as from ptrtag_pool_alloc(), and the object stays
 * as it was.
 * ENOSPC: the pool is full.
 * ENOMEM: the system refuses more memory.
 */
PTRTAG_INLINE void *ptrtag_pool_resize(struct ptrtag_pool *pool, void *p,
				       size_t old_size, size_t size)
{
	void *moved;

	if (p && ptrtag_pool_resize_in_place_(pool, p, old_size, size))
		return p;
	moved = ptrtag_pool_alloc(pool, size);
	if (moved)
		ptrtag_move_object_(pool, moved, size, p, old_size);
	return moved;
}

#endif
